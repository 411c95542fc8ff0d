// The project's instructions. They open by themselves when they are new, with the clock stopped.
// A rater has them beside every text, so there they open only when they have changed.

import { element, setText } from "../dom.js";

const SEEN = "instructions";
// They do not open over somebody who is typing.
const TYPING_MS = 3000;

/** A card for the side of a rating form. Its last child takes the text. */
export function instructionsCard() {
  return element(
    "section",
    { className: "card instructions", ariaLabel: "Instructions", hidden: true },
    element("div", { className: "caption" }, "Instructions"),
    element("p", { className: "text" }),
  );
}

export default class Instructions {
  #typedAt = -Infinity;
  #beside = instructionsCard();

  commands = {
    instructions: {
      key: "F1",
      shift: true,
      label: "Instructions",
      offered: () => Boolean(this.#text),
      run: () => this.#open(),
    },
  };

  constructor(editor) {
    this.editor = editor;
    if (editor.rating) editor.view.slots.side.append(this.#beside);
  }

  get #text() {
    return this.editor.desk.facts?.instructions ?? "";
  }

  get #unseen() {
    return Boolean(this.#text) && this.#text !== this.editor.storage.get(SEEN);
  }

  load() {
    this.#typedAt = -Infinity;
  }

  changed() {
    this.#typedAt = performance.now();
  }

  draw() {
    const { rating, storage, desk } = this.editor;
    if (rating && desk.facts) {
      if (storage.get(SEEN) === null) storage.set(SEEN, this.#text);
      setText(this.#beside.lastChild, this.#text);
      this.#beside.hidden = !this.#text;
      this.#beside.classList.toggle("unread", !desk.facts.done);
    }
    // After the editor has finished what it is doing, and before the browser paints.
    if (this.#unseen) queueMicrotask(() => this.#unseen && this.#isFree() && this.#open());
  }

  #isFree() {
    const { work, view, api, covered } = this.editor;
    const away = !work.mine || document.hidden || work.visit?.paused || api.denial || covered;
    return !away && !view.aside && performance.now() - this.#typedAt > TYPING_MS;
  }

  #open() {
    const { editor } = this;
    const isChanged = this.#unseen && editor.storage.get(SEEN) !== null;
    const title = isChanged ? "The instructions have changed" : "Instructions";
    editor.storage.set(SEEN, this.#text);
    const close = element(
      "button",
      { type: "button", className: "primary", onclick: () => editor.uncover() },
      "Carry on",
      element("kbd", { ariaHidden: "true" }, "Esc"),
    );
    const card = element(
      "section",
      { className: "card instructions", ariaLabel: "Instructions", tabIndex: -1 },
      element("p", { className: "title" }, title),
      element("p", { className: "text" }, this.#text),
      close,
    );
    editor.cover(card);
    card.focus(); // not the button, which a space that was meant for the box would press
  }
}
