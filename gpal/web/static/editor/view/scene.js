// All that the view draws round the sentence, from the editor's state.

import { allowed } from "../input/commands.js";
import { unsent } from "../work/unsent.js";
import { isPausedByItself } from "../work/timer.js";
import { isFromScratch, original } from "../work/visits.js";
import { badge, caution, closedCurtain, curtain, ratingBadge, ratingCaution, saveState } from "./messages.js";

export function scene(editor) {
  const { api, outbox, work, desk, storage, rating } = editor;
  const { waiting, refused } = outbox;
  const { visit } = work;
  const error = (api.denial ?? (waiting.length ? outbox : desk).failure)?.error;
  const { volatile } = storage;
  const working = work.mine && !api.denial && !visit?.paused && !editor.covered;
  const shown = work.mine ? visit : null;
  const commands = allowed(editor);
  return {
    facts: desk.facts,
    reviewing: desk.reviewing,
    visit: shown,
    // Behind a pause that came by itself the box stays, unseen, to take what is typed next.
    listening: !rating && isPausedByItself(shown) && commands.includes("resume"),
    badge: shown ? (rating ? ratingBadge : badge)(shown, desk.facts) : "",
    caution: shown ? (rating ? ratingCaution : caution)(shown) : "",
    curtain: curtainOf(editor, waiting.length > 0),
    labels: labels(editor),
    allowed: commands,
    save: saveState({ waiting: waiting.length, refused: refused.length, error, volatile }),
    cards: {
      outdated: working && visit?.newer != null ? visit : null,
      refused: working ? refused : [],
      notices: working ? outbox.notices : [],
    },
  };
}

function curtainOf(editor, sending) {
  const { api, work, claims, desk, outbox, rating } = editor;
  if (!work.mine) return curtain("elsewhere", { rating });
  if (api.denial) {
    return { ...closedCurtain(api.denial, unsent(editor).length, rating), waiting: true };
  }
  if (work.visit) return work.visit.paused && curtain(work.visit.paused, { rating });
  const failure = claims.failure ?? (sending ? outbox : desk).failure;
  // Until its edit arrives, the server takes this person's last sentence for a reserved one.
  const state = (!sending && claims.reason) || "loading";
  const { reviewing, facts, sentBack } = desk;
  const details = { failure, reviewing, rating, skipped: facts?.skipped, sentBack: sentBack.length };
  return { ...curtain(state, details), waiting: Boolean(failure) || state !== "loading" };
}

/** The label of each command that has a button. */
function labels({ work: { visit }, desk, panels }) {
  const review = visit ? visit.claim.kind === "review" : desk.reviewing;
  const changed = Boolean(visit) && visit.text !== original(visit.claim);
  const verdict = changed ? "Save correction" : "Approve";
  const restore =
    !changed && visit?.replaced != null ? "Undo restore" : `Restore ${review ? "text" : "MT"}`;
  const skipped = desk.facts?.skipped;
  const panelLabel = (name) => {
    const command = panels.commands[name];
    return [name, typeof command.label === "function" ? command.label() : command.label];
  };
  return {
    submit: review ? verdict : "Submit",
    pause: "Pause",
    [visit?.reopened ? "cancel" : "skip"]: visit?.reopened ? "Cancel" : "Skip",
    restore: !(visit && isFromScratch(visit.claim)) && restore,
    back: "Back",
    recent: "Recent",
    skipped: skipped && `Skipped (${skipped})`,
    nextTag: "Next tag",
    chooseTag: "List tags",
    ...Object.fromEntries((desk.facts ? panels.passing("offered") : []).map(panelLabel)),
  };
}
