// Questions to the manager: asking one, those on this sentence, and answers that have come.

import { newId } from "../api.js";
import { element, writing } from "../dom.js";
import { composing, describe } from "../keys.js";
import { withChips } from "../tagbar.js";

const DELAY_MS = 150;
const POLL_MS = 15_000;
const MAX_QUESTION = 2000;

const speaker = (who) => element("span", { className: "by" }, element("bdi", {}, who), ":");
const said = (who, text, className = "") =>
  element("p", { className, dir: "auto" }, speaker(who), " ", text);
const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);

export default class Questions {
  #asked = []; // on the sentence on show
  #drafts = new Map(); // by segment, a question that was not sent
  #timer = 0;
  #answers = "[]";
  #dialog = element("dialog", { className: "asking", ariaLabel: "Ask the manager" });
  #card = element("section", { className: "card questions", ariaLabel: "Questions", hidden: true });
  #banner = element("section", { className: "card answer", ariaLabel: "Answer", hidden: true });

  commands = {
    ask: {
      key: "F2",
      shift: true,
      label: "Ask a question",
      allowed: () => Boolean(this.editor.work.visit) && !this.editor.covered,
      run: () => this.#ask(this.editor.work.visit.claim),
    },
    answer: {
      key: "F2",
      mod: true,
      shift: true,
      label: "Go to the answer",
      offered: () => !this.#banner.hidden,
      allowed: () => !this.#banner.hidden && !this.editor.covered,
      run: () => this.#banner.querySelector("button").focus(),
    },
  };

  constructor(editor) {
    this.editor = editor;
    this.#dialog.onclose = () => editor.view.focus();
    this.#banner.ariaLive = "polite";
    editor.view.root.append(this.#dialog);
    editor.view.slots.side.append(this.#card);
    editor.view.slots.banner.append(this.#banner);
    const poll = () => {
      this.#fetchAnswers();
      if (this.#asked.length) this.#fetchAsked();
    };
    setTimeout(poll, DELAY_MS);
    setInterval(poll, POLL_MS);
    document.addEventListener("visibilitychange", () => setTimeout(poll, DELAY_MS));
  }

  load() {
    this.#showAsked([]);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchAsked(), DELAY_MS);
  }

  acknowledged({ action }) {
    if (action === "questions") this.#fetchAsked();
  }

  #ask(claim) {
    const { editor } = this;
    const field = element("textarea", { maxLength: MAX_QUESTION, dir: "auto", rows: 3 });
    field.value = this.#drafts.get(claim.segment) ?? "";
    field.oninput = () => this.#drafts.set(claim.segment, field.value);
    const send = () => {
      const [id, text] = [newId(), field.value.trim().toWellFormed()];
      if (!text || !this.#dialog.open) return;
      // `post_edit` is the text that the editor shows of a letter that is refused.
      editor.outbox.add(id, "questions", claim, { id, text, post_edit: text });
      this.#drafts.delete(claim.segment);
      this.#dialog.close();
      this.#showAsked(this.#asked);
      editor.bounce.start(); // a second press must not submit the sentence
    };
    field.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || composing(event)) return;
      event.preventDefault();
      send();
    };
    const cancel = button("Cancel", () => this.#dialog.close());
    const sender = button("Send", send, "primary");
    sender.append(element("kbd", { ariaHidden: "true" }, describe("submit").printed));
    this.#dialog.replaceChildren(
      element("p", { className: "title" }, "Ask the manager"),
      this.#quoted(claim.source),
      element("label", {}, "Your question", field),
      element("p", { className: "context" }, "Carry on meanwhile: the answer will appear here."),
      element("div", { className: "actions" }, sender, cancel),
    );
    this.#dialog.showModal();
    field.focus();
  }

  #quoted(source) {
    const language = writing(this.editor.desk.facts?.source_lang, source);
    const properties = { className: "context quoted", translate: false, ...language };
    return element("p", properties, ...withChips(source));
  }

  /** The reply's questions, or null if there is no reply or nobody to show it to. */
  async #get(path) {
    const { api, work } = this.editor;
    if (!work.mine || document.hidden) return null;
    return (await api.call("GET", `${api.project}/${path}`)).body?.questions ?? null;
  }

  async #fetchAsked() {
    const { visit } = this.editor.work;
    const asked = visit && (await this.#get(`segments/${visit.claim.segment}/questions`));
    if (asked && visit === this.editor.work.visit) this.#showAsked(asked);
  }

  #showAsked(asked) {
    const { outbox, work } = this.editor;
    const segment = work.visit?.claim.segment;
    const unsent = outbox.waiting
      .filter(({ action, claim }) => action === "questions" && claim.segment === segment)
      .map(({ body }) => ({ by: "You", text: body.text }));
    this.#asked = asked;
    const items = [...asked, ...unsent].map(({ by, text, answer, answered_by: who }) => {
      const waiting = element("p", { className: "by" }, "No answer yet.");
      return element("div", {}, said(by, text), answer ? said(who, answer, "reply") : waiting);
    });
    this.#card.replaceChildren(element("div", { className: "caption" }, "Questions"), ...items);
    this.#card.hidden = !items.length;
  }

  async #fetchAnswers() {
    const answers = await this.#get("answers");
    if (!answers || JSON.stringify(answers) === this.#answers) return;
    this.#answers = JSON.stringify(answers);
    this.#banner.hidden = !answers.length;
    if (answers.length) this.#showAnswer(answers[0], answers.length);
    this.editor.draw();
  }

  #showAnswer(answer, count) {
    const { editor } = this;
    const trouble = element("p", { className: "notice", role: "alert" });
    const read = async () => {
      const path = `${editor.api.project}/questions/${answer.question}/read`;
      const reply = await editor.api.call("POST", path, { answered_at: answer.answered_at });
      trouble.textContent = reply.error ?? "";
      await this.#fetchAnswers();
      editor.view.refocus();
    };
    const open = async () => {
      const isOpen = editor.work.visit?.claim.segment === answer.segment;
      const reply = isOpen ? { ok: true } : await editor.open({ segment: answer.segment });
      if (reply.ok) await read();
      else trouble.textContent = reply.error;
    };
    const about = answer.number ? editor.worded(` on sentence ${answer.number.toLocaleString("en")}`) : "";
    const others = count > 1 ? ` (1 of ${count})` : "";
    const opener = answer.number ? [button(editor.worded("Open the sentence"), open)] : [];
    this.#banner.replaceChildren(
      element("div", { className: "caption" }, `An answer to your question${about}${others}`),
      said(answer.answered_by, answer.answer, "reply"), // first, as a small screen shows little
      said("You asked", answer.text),
      this.#quoted(answer.source),
      trouble,
      element("div", { className: "actions" }, ...opener, button("Mark as read", read)),
    );
  }
}
