// Review: the reviewer's notes and comment under the box, and the translator's feedback.

import { element } from "../dom.js";
import { Comment } from "./review/comment.js";
import { Feedback } from "./review/feedback.js";
import { Texts } from "./review/texts.js";

export default class Review {
  #notes = element("div", { className: "review-notes", hidden: true });

  constructor(editor) {
    this.editor = editor;
    this.comment = new Comment(editor);
    this.feedback = new Feedback(editor);
    this.commands = { sendBack: this.comment.command, feedback: this.feedback.command };
    this.#notes.dataset.testid = "review-notes";
  }

  load(visit) {
    this.#showNotes(visit);
    // A translator reads the reviewer's words first, and a reviewer the warnings.
    this.editor.view.slots.below[visit?.claim.kind === "review" ? "append" : "prepend"](this.#notes);
    this.comment.load(visit);
    this.feedback.load(visit);
  }

  draw() {
    this.feedback.draw();
  }

  escape() {
    return this.comment.escape();
  }

  objection(visit) {
    return this.comment.objection(visit) ?? this.#lateSendBack(visit);
  }

  submitted({ claim }) {
    this.feedback.forget(claim);
  }

  /** Submitting answers a send-back, so one that came after the sentence opened is shown first. */
  #lateSendBack(visit) {
    const { claim } = visit;
    const { sentBack } = this.editor.desk;
    const news = sentBack.filter((x) => x.segment === claim.segment && x.version > claim.version);
    if (!news.length) return undefined;
    const review = news.at(-1);
    visit.claim = { ...claim, review, unread: news.slice(0, -1), version: review.version };
    this.#showNotes(visit);
    return `${review.by} has sent this sentence back in the meantime: “${review.comment}”`;
  }

  #showNotes(visit) {
    const notes = visit ? this.#notesOn(visit.claim).filter(Boolean) : [];
    this.#notes.replaceChildren(...notes);
    this.#notes.hidden = !notes.length;
  }

  #notesOn({ kind, mt, post_edit: postEdit, review, unread = [], tags }) {
    const texts = new Texts(this.editor.desk.facts, tags);
    const earlier = unread.map((each) => texts.review(each));
    const last = review && texts.review(review);
    if (kind !== "review") {
      if (review?.outcome === "returned" && review.text !== review.before) {
        const onclick = () => this.editor.setText(review.text);
        last.append(element("button", { type: "button", onclick }, "Use the reviewer's text"));
      }
      return [...earlier, last];
    }
    const left = review?.outcome === "returned" ? review.before : review?.text;
    const answered = review && (review.outcome === "returned" || left !== postEdit);
    const compared = (title, before) =>
      texts.note(title, before === postEdit ? texts.remark("None.") : texts.changes(before, postEdit));
    const origin = mt ? compared("Changes to the MT", mt) : texts.note("Translated from scratch");
    return [...earlier, last, answered && compared("Changes since", left), origin];
  }
}
