// The whole document, in place of the sentence, and the offer to correct a sentence's repeats.

import { Browser } from "./document/browser.js";
import { Repeats } from "./document/repeats.js";

export default class DocumentPanel {
  /** The sentence that was opened from the document: {claim, behind, submitted}. */
  #opened = null;

  constructor(editor) {
    this.editor = editor;
    this.browser = new Browser(editor, (row) => this.#open(row));
    this.repeats = new Repeats(editor);
    this.commands = {
      document: { key: "F3", label: "Document", run: () => this.#toggle() },
      repeats: {
        key: "F3",
        mod: true,
        label: "Correct repeats",
        offered: () => this.repeats.waiting,
        run: () => this.repeats.show(),
      },
    };
  }

  /** Come back to the document on leaving a sentence opened from it, unless for another choice. */
  load(visit) {
    const opened = this.#opened;
    if (!opened || visit?.claim.segment === opened.claim.segment) return;
    this.#opened = null;
    if ((visit?.chosen || visit?.reopened) && !opened.behind.includes(visit.id)) return;
    queueMicrotask(() => this.browser.show(opened.claim.number + (opened.submitted ? 1 : 0)));
  }

  submitted({ claim }) {
    this.repeats.moveOn();
    if (claim.segment === this.#opened?.claim.segment) this.#opened.submitted = true;
  }

  acknowledged(letter, receipt) {
    if (letter.action === "edits") this.repeats.note(letter.claim, receipt.repeats);
    this.browser.refresh();
  }

  draw() {
    this.repeats.draw();
  }

  escape() {
    return this.browser.escape();
  }

  #toggle() {
    const { editor, browser } = this;
    if (browser.shown) editor.uncover();
    else browser.show(browser.narrowed ? null : editor.work.visit?.claim.number);
  }

  async #open({ segment }) {
    const { editor } = this;
    this.#opened = null;
    const reply = await editor.open({ segment });
    const behind = editor.work.parked.map(({ id }) => id);
    if (reply.body) this.#opened = { claim: reply.body, behind, submitted: false };
    return reply;
  }
}
