// What reviewers have left for a translator, and the versions of the sentence on show.
// Both are read in place of the sentence, so that its clock stops.

import { element } from "../../dom.js";
import { describe } from "../../keys.js";
import { Texts } from "./texts.js";

const isSentBack = ({ outcome }) => outcome === "returned";
const button = (label, onclick, className = "") =>
  element("button", { type: "button", className, onclick }, label);

export class Feedback {
  #banner = element("section", { className: "card review-banner", hidden: true, role: "status" });
  #page = element("section", { className: "card review-page", tabIndex: -1 });
  #trouble = element("p", { className: "notice", role: "alert" });
  #drawn = "";

  command = {
    key: "F3",
    shift: true,
    label: () => (this.#items.length ? `Feedback (${this.#items.length})` : "Versions"),
    offered: () => this.#items.length > 0 || this.#hasVersions,
    run: () => (this.editor.covered === this.#page ? this.editor.uncover() : this.#show()),
  };

  constructor(editor) {
    this.editor = editor;
    this.#banner.dataset.testid = "feedback-banner";
    this.#page.dataset.testid = "feedback";
    this.#page.onkeydown = (event) => this.#step(event);
    editor.view.slots.banner.append(this.#banner);
  }

  /** The feedback on other sentences than the one on show. */
  get #items() {
    const { desk, work } = this.editor;
    return (desk.facts?.feedback ?? []).filter((item) => item.segment !== work.visit?.claim.segment);
  }

  get #hasVersions() {
    return this.editor.work.visit?.claim.post_edit != null;
  }

  /** A correction is read once it is opened. What was sent back stays until it is submitted. */
  load(visit) {
    const { segment, version, kind, review, unread = [] } = visit?.claim ?? {};
    if (kind !== "correction") return;
    const shown = new Set([review, ...unread].map((each) => each?.version));
    const news = (this.editor.desk.facts?.feedback ?? []).filter(
      (item) => item.segment === segment && !isSentBack(item) && item.version <= version,
    );
    if (news.length && news.every((item) => shown.has(item.version))) this.#markRead(news);
  }

  /** Drop the send-backs that a claim showed, without waiting for the server. */
  forget({ segment, version }) {
    this.#drop((item) => isSentBack(item) && item.segment === segment && item.version <= version);
  }

  #drop(isGone) {
    const { facts } = this.editor.desk;
    if (facts?.feedback) facts.feedback = facts.feedback.filter((item) => !isGone(item));
  }

  draw() {
    const { api, work, covered } = this.editor;
    const items = this.#items;
    this.#banner.hidden = Boolean(!items.length || covered || api.denial || !work.mine || work.visit?.paused);
    const sentBack = items.filter(isSentBack);
    const counts = [
      sentBack.length && `${new Set(sentBack.map(({ segment }) => segment)).size} sent back`,
      items.length > sentBack.length && `${items.length - sentBack.length} to read`,
    ];
    const summary = `From review: ${counts.filter(Boolean).join(", ")}`;
    const comment = sentBack[0]?.comment ?? "";
    if (summary + comment === this.#drawn) return;
    this.#drawn = summary + comment;
    const read = button("Read", () => this.editor.run("feedback"));
    read.append(element("kbd", { ariaHidden: "true" }, describe("feedback").printed));
    const words = element("div", {}, element("p", {}, summary));
    words.append(element("p", { className: "context line", dir: "auto" }, comment));
    this.#banner.classList.toggle("urgent", sentBack.length > 0);
    this.#banner.replaceChildren(words, read);
  }

  #show() {
    const { editor } = this;
    const items = this.#items;
    const back = button("Back", () => editor.uncover());
    back.append(element("kbd", { ariaHidden: "true" }, "Esc"));
    this.#trouble.textContent = "";
    this.#page.replaceChildren(
      ...(items.length ? this.#list(items) : []),
      ...(this.#hasVersions ? this.#versions(editor.work.visit.claim) : []),
      this.#trouble,
      back,
    );
    editor.cover(this.#page);
    (this.#page.querySelector(".open") ?? this.#page).focus();
  }

  #list(items) {
    const texts = new Texts(this.editor.desk.facts);
    const rows = items.map((item) => {
      const note = texts.review(item);
      note.firstChild.after(texts.source(item.source));
      if (item.text === item.before) note.append(texts.changes(item.text, item.text));
      return element("li", {}, note, button("Open", () => this.#open(item), "open"));
    });
    const read = items.filter((item) => !isSentBack(item));
    const title = element("header", {}, element("h2", { className: "title" }, "Feedback"));
    if (read.length) title.append(button(`Mark ${read.length} as read`, () => this.#markRead(read)));
    return [title, element("ul", {}, ...rows)];
  }

  #versions({ segment, source, mt, tags }) {
    const { api, desk, outbox } = this.editor;
    const texts = new Texts(desk.facts, tags);
    const list = element("ol", {}, element("li", {}, texts.remark("Getting the versions…")));
    list.dataset.testid = "versions";
    (async () => {
      await outbox.sent;
      const reply = await api.call("GET", `${api.project}/segments/${segment}/versions`);
      const notes = reply.ok ? texts.versions(mt, reply.body.versions) : [texts.remark(reply.error)];
      list.replaceChildren(...notes.map((note) => element("li", {}, note)));
    })();
    return [element("h2", { className: "title" }, "Versions of this sentence"), texts.source(source), list];
  }

  async #open({ segment }) {
    const reply = await this.editor.open({ segment });
    if (!reply.body) this.#complain(reply);
  }

  async #markRead(items) {
    const { editor } = this;
    const segments = items.map(({ segment }) => segment);
    const version = Math.max(...items.map((item) => item.version));
    const reply = await editor.api.call("POST", `${editor.api.project}/feedback/read`, { segments, version });
    if (!reply.ok) return this.#complain(reply);
    this.#drop((item) => !isSentBack(item) && segments.includes(item.segment) && item.version <= version);
    editor.desk.refreshNow();
    if (editor.covered !== this.#page) return editor.draw();
    return this.#items.length ? this.#show() : editor.uncover();
  }

  #complain({ error }) {
    this.#trouble.textContent = error;
    this.#trouble.scrollIntoView({ block: "nearest" });
  }

  #step(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [...this.#page.querySelectorAll(".open")];
    const next = step && stops[stops.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  }
}
