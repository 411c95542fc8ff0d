// A rater's commands and keys, where they differ from a translator's. Each takes the Editor.

import { isKeystroke } from "../keys.js";
import { newVisit } from "../work/visits.js";

const TWICE = "Not rated: that looked like a double press. Answer again if you meant it.";

export const RATING_COMMANDS = {
  /** Take the draft from the form. */
  rate(editor) {
    const { work, view } = editor;
    work.visit.ratings = view.form.values;
    work.save();
    view.notify("");
    editor.panels.tell("changed", work.visit);
  },

  /**
   * `isAnswer` if the answer itself submits, and so a second press would rate the next text. That
   * may be another answer: a finger hits two keys, and the choices move under a double tap.
   */
  submit(editor, isAnswer) {
    const { work, view, bounce, desk } = editor;
    const { ratings } = view.form;
    if (bounce.early && isAnswer) {
      work.visit.ratings = work.visit.claim.ratings ?? {};
      work.save();
      view.load(work.visit, desk);
      view.focus();
      view.notify(TWICE);
    }
    if (bounce.early || !view.form.check()) return;
    editor.send({ ratings, previous: work.visit.claim.ratings ?? null });
    bounce.start();
    editor.moveOn();
  },

  /** Nobody is asked why: a reason would take longer than the rating. */
  skip(editor) {
    const { work, view, bounce } = editor;
    if (bounce.early) return;
    const draft = { ratings: view.form.ratings, ...editor.timer.finish() };
    editor.outbox.add(work.visit.id, "skip", work.visit.claim, { draft });
    bounce.start();
    editor.moveOn();
  },

  back(editor) {
    editor.bounce.end();
    editor.switchTo(newVisit(earlier(editor.desk, editor.work.visit), true));
  },
};

/** The text that was rated before the one on show, if it is among the recent ones. */
export function earlier({ recent }, visit) {
  return recent[recent.findIndex(({ segment }) => segment === visit?.claim.segment) + 1];
}

export function onRatingKey(editor, event) {
  const { view, work, timer } = editor;
  if (editor.covered || editor.api.denial || !work.mine) return;
  const { target, key, repeat } = event;
  // In a number field that was ever filled, Backspace deletes.
  const isDeleting = target.matches("input[inputmode]") && (target.value || target.dataset.typed);
  if (timer && isKeystroke(event)) timer.time.keystrokes += 1;
  if (key === "Backspace" && isDeleting) {
    target.dataset.typed = true;
  } else if (key === "Backspace" || (timer && view.form.press(event))) {
    event.preventDefault();
    event.stopPropagation();
    if (key === "Backspace" && !repeat && !view.form.stepBack()) editor.run("back");
  }
}
