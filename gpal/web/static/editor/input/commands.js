// What the translator can ask for, by key or by button. Each takes the Editor.

import { newId } from "../api.js";
import { element } from "../dom.js";
import { withChips } from "../tagbar.js";
import { missing, nextTag, offered, placement } from "../tags.js";
import { SKIP_REASONS, TOO_EARLY, objection } from "../view/messages.js";
import { download, unsent } from "../work/unsent.js";
import { inWords, isFromScratch, newVisit, original } from "../work/visits.js";
import { earlier } from "./rating.js";

/** The names of the commands that make sense now. */
export function allowed({ api, work, desk, panels, covered, rating }) {
  if (!work.mine) return ["resume"];
  if (api.denial) return ["saveUnsent"];
  const { visit } = work;
  if (visit?.paused) return ["resume"];
  const names = ["resend", "discard", "withdraw", "overwrite", "reconsider", "dismiss"];
  if (!desk.facts) return names;
  names.push(...panels.passing("offered", "allowed"));
  if (covered) return names;
  if (desk.recent.length) names.push("recent");
  if (rating && earlier(desk, visit)) names.push("back");
  if (desk.facts.skipped) names.push("skipped");
  if (!visit) return names;
  names.push("submit", "pause", visit.reopened ? "cancel" : "skip");
  if (rating) return [...names, "rate"];
  if (!isFromScratch(visit.claim)) names.push("restore");
  if (visit.newer != null) names.push("leave", "overrule");
  if (offered(visit.claim).length) names.push("nextTag", "chooseTag", "placeTag");
  return names;
}

export const COMMANDS = {
  async submit(editor) {
    const { work, view, panels, bounce } = editor;
    const { visit } = work;
    editor.readText();
    if (bounce.early) return editor.warned || view.notify(TOO_EARLY);
    const { text } = visit;
    const { warned } = editor;
    const others = await editor.untimed(panels.objections(visit));
    if (work.visit !== visit || visit.text !== text || !allowed(editor).includes("submit")) return;
    // A press passes only what had been said before it.
    const doubt = objection(visit, others);
    if (!doubt || doubt === warned) return editor.submit();
    editor.warned = doubt;
    bounce.start();
    view.notify(doubt);
  },

  skip(editor) {
    editor.chooser.show({
      title: "Why skip this sentence?",
      options: SKIP_REASONS.map((reason) => ({ content: [reason], value: reason })),
      other: "Type a number or another reason, then Enter",
      onChoose(reason) {
        const { id, claim, text, extra } = editor.work.visit;
        const draft = {
          post_edit: text,
          started_from: extra.started_from,
          comment: extra.comment,
          ...editor.timer.finish(),
        };
        editor.outbox.add(id, "skip", claim, { reason, draft });
        editor.moveOn();
      },
    });
  },

  async skipped(editor) {
    const reply = await editor.open({ skipped: true });
    if (reply.body) return;
    editor.view.notify(reply.error ?? editor.worded("None of the sentences that you skipped is free."));
    editor.desk.refreshNow();
  },

  /** Drop a reopened visit, with its changes and its time. */
  cancel(editor) {
    editor.moveOn();
  },

  /** Drop a draft for the newer version. */
  leave(editor) {
    editor.moveOn();
  },

  /** Make a draft a correction of the newer version. */
  overrule(editor) {
    const { visit } = editor.work;
    const claim = { ...visit.claim, kind: "correction", post_edit: visit.newer };
    editor.show({ ...visit, claim, reopened: true, newer: null });
  },

  pause(editor) {
    editor.setPaused("manual");
  },

  resume(editor) {
    if (!editor.work.mine) return editor.life.takeOver();
    editor.timer.input();
    editor.claims.renewNow();
    const { paused, claim, text } = editor.work.visit;
    editor.bounce.start(...(paused === "ready" && !editor.rating ? [claim.source, text] : []));
    return editor.setPaused(null);
  },

  restore(editor) {
    const { visit } = editor.work;
    const restored = visit.text === original(visit.claim);
    const text = restored ? visit.replaced : original(visit.claim);
    if (text === null) return;
    visit.replaced = restored ? null : visit.text;
    editor.setText(text);
  },

  nextTag(editor) {
    const { text, from, to } = editor.view.selection();
    const tag = nextTag(editor.work.visit.claim, text, from < to);
    if (tag) COMMANDS.placeTag(editor, tag);
    else editor.view.notify("No tag is missing. To move one, pick it from the tags.");
  },

  chooseTag(editor) {
    const { claim, text } = editor.work.visit;
    const absent = missing(claim, text);
    const option = (tag) => {
      const note = [claim.tags?.[tag], absent.includes(tag) && "(missing)"].filter(Boolean);
      const line = [...withChips(tag, claim.tags), ` ${note.join(" ")}`];
      return { content: [element("span", { className: "line" }, ...line)], value: tag };
    };
    editor.chooser.show({
      title: "Insert a tag, or move it here",
      options: offered(claim).map(option),
      onChoose: (tag) => COMMANDS.placeTag(editor, tag),
    });
  },

  placeTag(editor, tag) {
    const { text, from, to } = editor.view.selection();
    editor.view.replace(placement(editor.work.visit.claim, text, from, to, tag));
    editor.readText();
  },

  recent(editor) {
    const line = (className, text) =>
      element("span", { className, dir: "auto" }, ...withChips(text));
    editor.chooser.show({
      title: editor.worded("Reopen a recent sentence"),
      options: editor.desk.recent.map((claim) => ({
        content: [line("line", inWords(claim)), line("line context", claim.source)],
        value: claim,
      })),
      onChoose: (claim) => editor.switchTo(newVisit(claim, true)),
    });
  },

  saveUnsent(editor) {
    download(unsent(editor), `unsent-${editor.rating ? "ratings" : "post-edits"}.txt`);
  },

  resend(editor, { claim }) {
    for (const letter of editor.outbox.refusedOf(claim)) editor.outbox.resend(letter);
    settled(editor);
  },

  /** Send refused edits again, to follow the newer version that they were refused for. */
  overwrite(editor, { claim, newer, body }) {
    for (const letter of editor.outbox.refusedOf(claim)) {
      const texts = { previous: newer, post_edit: body.post_edit };
      editor.outbox.resend({ ...letter, body: { ...letter.body, ...texts } });
    }
    settled(editor);
  },

  /** Open a refused visit's sentence as it stands, with the comment, the time and what was typed. */
  async reconsider(editor, { claim, body }) {
    const { api, outbox, work, view } = editor;
    const reply = await api.claim(newId(), { segment: claim.segment });
    const letters = outbox.refusedOf(claim);
    if (!work.mine || !letters.length) return;
    if (!reply.body) return view.notify(reply.error);
    const draft = {
      post_edit: body.post_edit === body.previous ? reply.body.post_edit : body.post_edit,
      comment: body.comment,
      seconds: letters.reduce((sum, letter) => sum + letter.body.seconds, 0),
      gaps: letters.flatMap((letter) => letter.body.gaps),
      keystrokes: letters.reduce((sum, letter) => sum + letter.body.keystrokes, 0),
    };
    editor.switchTo({ ...newVisit({ ...reply.body, draft }), claim: reply.body });
    for (const letter of letters) outbox.discard(letter);
    editor.desk.refreshNow();
    return settled(editor);
  },

  withdraw(editor, { claim }) {
    for (const letter of editor.outbox.refusedOf(claim)) editor.outbox.discard(letter);
    editor.api.act(claim, "release");
    editor.desk.refreshNow();
    settled(editor);
  },

  discard(editor, letter) {
    const lost = editor.rating ? "this rating" : "this text, its comment and its time";
    if (confirm(`Discard ${lost} for good?`)) COMMANDS.withdraw(editor, letter);
  },

  dismiss(editor, notice) {
    editor.outbox.dismiss(notice);
    settled(editor);
  },
};

/** A card has gone, and the focus with it. */
function settled(editor) {
  editor.draw();
  editor.view.focus();
}
