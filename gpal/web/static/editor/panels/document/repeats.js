// After a correction, the offer to give its text to the sentence's finished repeats.

import { element, setText } from "../../dom.js";
import { Preview } from "./preview.js";
import { count } from "./rows.js";

export class Repeats {
  /** By segment, the latest last: {claim, repeats}. */
  #offers = new Map();
  #shown = null; // the claim whose repeats were last previewed

  constructor(editor) {
    this.editor = editor;
    const button = (label, onclick) => element("button", { type: "button", onclick }, label);
    this.text = element("span", { role: "status" });
    const buttons = [
      button("Show them", () => editor.run("repeats")),
      button("Leave them", () => this.#settle(this.#offer.claim)),
    ];
    this.line = element("div", { className: "repeats-offer", hidden: true }, this.text, ...buttons);
    this.preview = new Preview(editor, {
      name: "repeats",
      verb: "Correct",
      onOpen: async ({ segment }) => setText(this.notice, (await editor.open({ segment })).error ?? ""),
      onDone: (finished) => {
        this.#settle(this.#shown);
        if (finished) this.#close();
      },
      onUndone: (news) => {
        this.#close();
        editor.view.notify(news);
      },
    });
    this.preview.root.hidden = false;
    this.news = element("div", { className: "repeats" }, this.line, this.preview.outcome.root);
    this.news.onmousedown = (event) => event.preventDefault(); // The caret stays in the text.
    this.title = element("p", { className: "title" });
    this.notice = element("p", { className: "notice", role: "alert" });
    const leave = button("Leave them", () => {
      this.#settle(this.#shown);
      this.#close();
    });
    const bar = element("div", { className: "bar" }, this.title, leave);
    this.root = element("section", { className: "whole" }, bar, this.preview.root, this.notice);
  }

  get waiting() {
    return this.#offers.size > 0;
  }

  get #offer() {
    return [...this.#offers.values()].at(-1);
  }

  /** An edit is stored, and this many repeats read otherwise. */
  note(claim, repeats) {
    this.#offers.delete(claim.segment);
    if (repeats) this.#offers.set(claim.segment, { claim, repeats });
    this.editor.draw();
  }

  show() {
    const { editor, preview } = this;
    const { claim } = this.#offer;
    setText(this.title, `Give the text of sentence ${claim.number} to its repeats`);
    setText(this.notice, "");
    this.#shown = claim;
    editor.cover(this.root);
    preview.clear("Loading…");
    const path = `claims/${encodeURIComponent(claim.claim)}/repeats`;
    const fetch = (after) => editor.api.call("GET", `${path}?after=${after}`);
    const title = `Repeats of sentence ${claim.number}`;
    preview.load({ fetch, subject: claim.segment, title }, { delay: 0 });
    preview.focus();
  }

  /** Above Submit, so that the sentence does not move when the offer comes. */
  draw() {
    const { work, view, covered, api } = this.editor;
    const offer = covered !== this.root && this.#offer;
    this.line.hidden = !offer;
    const hasNews = offer || !this.preview.outcome.root.hidden;
    this.news.hidden = !(hasNews && work.mine && !api.denial && !work.visit?.paused);
    if (this.news.hidden) return;
    const slot = work.visit && !covered ? view.slots.warnings : view.slots.banner;
    if (this.news.parentNode !== slot) slot.append(this.news);
    if (!offer) return;
    const repeats = count(offer.repeats, "repeat");
    setText(this.text, `Sentence ${offer.claim.number} has ${repeats} with another text.`);
  }

  /** The person has submitted a sentence, so the last correction of repeats is behind them. */
  moveOn() {
    this.preview.forget();
  }

  #close() {
    if (this.editor.covered === this.root) this.editor.uncover();
    else this.editor.draw();
  }

  #settle(claim) {
    this.note(claim, 0);
  }
}
