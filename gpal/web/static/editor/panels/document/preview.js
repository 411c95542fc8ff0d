// Changes to many sentences, shown before they are made. Any of them can be left out.
// The focus is never put on a button that changes text, so no stray key presses one.

import { newId } from "../../api.js";
import { diff } from "../../diff.js";
import { element, setText, writing } from "../../dom.js";
import { isolated, withChips } from "../../tagbar.js";
import { Outcome } from "./outcome.js";
import { count } from "./rows.js";

const TYPING_MS = 200;
const AS_REVIEW = "A change to another person's work does not approve it: it awaits review.";
const UNDELIVERED = "Reviewed: the old text is delivered until a reviewer approves this change.";

/** One replacement over all its pages, with the segments that it has changed. */
function newRun(title) {
  return { id: newId(), title, changed: new Set() };
}

export class Preview {
  #request = null;
  #turn = 0;
  #page = { changes: [], more: false, last: 0 };
  #message = "";
  /** "ready", "asking" for a confirmation, "loading" a newer page, or "writing". */
  #state = "ready";
  /** For each subject, the segments that the person unticked. */
  #unticked = new Map();
  #run = newRun(null);
  #id = null; // the same for another try at the same changes

  /**
   * `onOpen(change)` opens a sentence to change by hand. `onDone(finished)` follows the last page,
   * and `onUndone(news)` an undo. The owner gives `outcome.root` its place.
   */
  constructor(editor, { name, verb, onOpen, onDone, onUndone }) {
    Object.assign(this, { editor, verb, onOpen, onDone, onUndone });
    this.outcome = new Outcome(editor, name, () => this.#undo());
    this.list = element("div", { className: "rows", translate: false });
    this.status = element("span", { role: "status", tabIndex: -1 });
    // The second half of a double click would meet a page or a question that nobody has read.
    const button = (run, ...label) => {
      const onclick = ({ detail }) => detail > 1 || run();
      const onmousedown = (event) => event.preventDefault(); // It would take the focus.
      return element("button", { type: "button", onclick, onmousedown }, ...label);
    };
    this.apply = Object.assign(button(() => this.#press()), { className: "primary" });
    this.cancel = button(() => this.escape(), "Keep it");
    const foot = element("div", { className: "foot" }, this.status, this.apply, this.cancel);
    this.root = element("div", { className: "preview", hidden: true }, this.list, foot);
  }

  clear(message) {
    this.#turn += 1;
    this.#show({ changes: [], more: false, last: 0 }, message);
  }

  /**
   * The request's `fetch(after)` asks for the changes after a sentence's number, and its `title`
   * says what they are. What is unticked stays so for the same `subject`. With a `doubt`, the
   * person is asked that first.
   */
  load(request, { news = "", delay = TYPING_MS }) {
    const { subject, title } = (this.#request = request);
    if (!this.#unticked.has(subject)) this.#unticked.set(subject, new Set());
    if (title !== this.#run.title) this.#run = newRun(title);
    this.#load(0, news, delay);
  }

  /** Drop the last replacement's outcome. What follows is a new replacement. */
  forget() {
    this.#run = newRun(null);
    this.outcome.clear();
  }

  /** The button is one Tab away. */
  focus() {
    this.status.focus();
  }

  /** Withdraw the question, and say whether there was one. */
  escape() {
    if (this.#state !== "asking") return false;
    this.#enter("ready");
    this.focus();
    return true;
  }

  get #left() {
    return this.#unticked.get(this.#request.subject);
  }

  get #kept() {
    return this.#page.changes.filter((each) => !each.obstacle && !this.#left.has(each.segment));
  }

  async #load(after, news, delay = 0) {
    const turn = (this.#turn += 1);
    this.#enter("loading");
    await new Promise((resolve) => setTimeout(resolve, delay));
    await this.editor.outbox.sent;
    const reply = turn === this.#turn && (await this.#request.fetch(after));
    if (turn !== this.#turn) return;
    if (!reply.ok) return this.clear(`${news} ${reply.error}`);
    const { changes: all, more } = reply.body;
    // A new text that holds the old one would be replaced again.
    const { changed } = this.#run;
    const changes = all.filter(({ segment }) => !changed.has(segment));
    const none = `Nothing ${changed.size ? "else " : ""}that you can change has this text.`;
    const notes = [
      news,
      !changes.length && !more && none,
      more && `These are the ${after ? "next" : "first"} ${changes.length}; more follow.`,
      changes.some(({ kind }) => kind === "review") && AS_REVIEW,
      this.editor.desk.facts.role === "translator" && "You change only your own sentences.",
    ];
    this.#show({ changes, more, last: all.at(-1)?.number }, notes.filter(Boolean).join(" "));
  }

  #show(page, message) {
    [this.#page, this.#message, this.#id] = [page, message, newId()];
    this.list.replaceChildren(...page.changes.map((change) => this.#row(change)));
    this.list.scrollTop = 0;
    this.#enter("ready");
  }

  #enter(state) {
    this.#state = state;
    const { length } = this.#kept;
    const [asking, sentences] = [state === "asking", count(length, "sentence")];
    const label = asking ? `Yes, in ${sentences}` : `${this.verb} ${sentences}`;
    setText(this.apply, !length && this.#page.more ? "Show more" : label);
    // Unlike `disabled`, this keeps the button's place in the tab order.
    this.apply.ariaDisabled = !(asking || (state === "ready" && (length || this.#page.more)));
    this.cancel.hidden = !asking;
    this.list.inert = state === "writing";
    this.status.classList.toggle("trouble", asking);
    const text = asking ? this.#request.doubt : this.#message;
    if (this.status.textContent !== text) this.status.replaceChildren(...isolated(text));
  }

  #row(change) {
    const { source_lang: from, target_lang: to } = this.editor.desk.facts;
    const { segment, number, source, previous, obstacle } = change;
    const runs = diff(previous, change.post_edit).flatMap(({ kind, text }) =>
      kind === "same" ? withChips(text) : element(kind, {}, ...withChips(text)),
    );
    const left = this.#left;
    const tick = element("input", { type: "checkbox", checked: !left.has(segment) });
    tick.ariaLabel = `Change sentence ${number}`;
    tick.onchange = () => {
      left[tick.checked ? "delete" : "add"](segment);
      this.#id = newId();
      this.#enter(this.#state === "asking" ? "ready" : this.#state);
    };
    const open = element("button", { type: "button", onclick: () => this.onOpen(change) }, "Open");
    const note = obstacle ? `Not changed. ${obstacle}` : !change.delivered && UNDELIVERED;
    const target = element("p", writing(to, previous), ...runs);
    const flag = note ? element("p", { className: "flag" }, note) : "";
    const person = element("bdi", {}, change.person ?? "");
    return element(
      obstacle ? "div" : "label",
      { className: "row" },
      element("span", { className: "number" }, String(number)),
      element("p", writing(from, source), ...withChips(source)),
      element("div", { className: "target" }, target, flag),
      element("div", { className: "status" }, obstacle ? open : tick, person),
    );
  }

  #press() {
    if (this.apply.ariaDisabled === "true") return;
    this.focus();
    if (!this.#kept.length) this.#load(this.#page.last, "");
    else if (this.#request.doubt && this.#state === "ready") this.#enter("asking");
    else this.#apply();
  }

  async #apply() {
    const { api } = this.editor;
    const [{ changes: shown, more, last }, kept] = [this.#page, this.#kept];
    const [turn, run, id] = [this.#turn, this.#run, this.#id];
    const changes = kept.map(({ segment, previous, post_edit: text }) => {
      return { segment, previous, post_edit: text };
    });
    this.#enter("writing");
    const reply = await api.call("POST", `${api.project}/replacements`, { id, changes });
    if (reply.ok || !reply.status) this.outcome.add(run.id, run.title, id, reply.body ?? null);
    if (reply.ok) kept.forEach(({ segment }) => run.changed.add(segment));
    this.#follow(reply.ok ? kept : []);
    if (turn !== this.#turn) return;
    if (reply.refused) return this.#load(shown[0].number - 1, reply.error);
    if (!reply.ok) {
      this.#message = `${reply.error} It is safe to try again.`;
      return this.#enter("ready");
    }
    await this.#load(more ? last : 0, "");
    if (!more) this.onDone?.(!this.#page.changes.some(({ obstacle }) => obstacle));
  }

  async #undo() {
    const { api } = this.editor;
    if (this.#state === "writing") return;
    this.#turn += 1;
    this.#enter("writing");
    const replies = [];
    for (const id of this.outcome.ids.reverse()) {
      replies.push(await api.call("POST", `${api.project}/replacements/${id}/undo`));
    }
    const all = (name) => replies.flatMap(({ body }) => body?.[name] ?? []);
    const [restored, left] = [all("restored"), all("changed_since")];
    // An unknown request is one that never arrived.
    const failure = replies.find(({ ok, refused, status }) => !ok && !(refused && status === 404));
    if (!failure) this.forget();
    this.#follow(restored);
    this.#enter("ready");
    const news = [
      failure && `${failure.error} Press Undo again.`,
      !failure && `Restored ${count(restored.length, "sentence")}.`,
      left.length && `Edited or reviewed since, and left as they are: no. ${left.join(", ")}.`,
    ];
    this.onUndone(news.filter(Boolean).join(" "));
  }

  /** Bring the work in hand up to date with what was stored, or may have been. */
  #follow(changes) {
    const { editor } = this;
    if (changes.length) editor.replaced(changes);
    editor.desk.refreshNow();
    editor.claims.renewNow();
  }
}
