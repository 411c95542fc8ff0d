// What the reply to a renewal means for the work in hand.

import { isTouched } from "./visits.js";

// Said when a sentence that was not typed in goes, by the server's reason.
const GONE = {
  own: "You have finished the sentence that was open here, in another window.",
  finished: "Someone else has finished the sentence you had open.",
  reviewed: "The sentence you had open has been reviewed in the meantime.",
  taken: "The sentence you had open went to someone else in the meantime.",
  removed: "The sentence you had open has been removed from the job.",
  ended: "The sentence you had open is not reserved for you any more.",
};

export function afterRenewal(editor, { claim }, reply) {
  const { work } = editor;
  const { post_edit: newer = null, ratings, suggestion } = reply.body ?? {};
  const loss = reply.ok ? (newer !== null || Boolean(ratings)) && "own" : (reply.details.reason ?? "ended");
  if (work.next?.claim === claim) {
    if (loss) work.next = null;
    else if (suggestion) work.next.suggestion = suggestion;
  }
  const visit = work.visits.find((held) => held.claim.claim === claim && !held.reopened);
  if (visit && loss && !isTouched(visit)) {
    work.parked = work.parked.filter((other) => other !== visit);
    if (visit === work.visit) {
      editor.moveOnUnasked(editor.worded(GONE[loss] ?? GONE.ended));
    }
  } else if (visit) {
    Object.assign(visit, { newer, lost: reply.ok ? null : loss });
  }
  work.save();
  editor.draw();
}
