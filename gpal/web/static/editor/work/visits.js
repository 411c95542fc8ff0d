// A visit is one sitting at one sentence. It is plain data, so that it can be stored.

import { newId } from "../api.js";
import { PLACEHOLDER } from "../tags.js";
import { noTime, timeOf } from "./timer.js";

/** Its id becomes the edit's, so it cannot be stored twice. */
export function newVisit(claim, reopened = claim.kind === "correction") {
  const { draft, post_edit: finished, suggestion, mt } = claim;
  const start = finished ?? (suggestion || mt);
  const startedFrom = draft?.started_from ?? (suggestion ? "repeat" : "mt");
  return {
    id: newId(),
    claim,
    reopened, // it was finished before, so it holds no lease
    chosen: false,
    start,
    text: draft?.post_edit ?? start,
    ratings: draft?.ratings ?? claim.ratings ?? {}, // by target; a faulty number as it was typed
    caret: 0,
    replaced: null, // the draft that was restored over
    paused: null, // or "manual", "idle", "asleep", or "ready" until it is first shown
    lost: null, // what the server said when it would not renew the lease
    newer: null, // a text that this person has finished it with elsewhere
    time: draft ? timeOf(draft) : noTime(),
    // More fields for its edit.
    extra: finished == null ? { started_from: startedFrom } : { comment: draft?.comment || undefined },
  };
}

/** Return a stored visit with the fields that an earlier release did not have. */
export function upgraded(visit) {
  return { ...newVisit(visit.claim), ...visit };
}

export function isTouched({ claim, start, text, ratings, replaced, extra }) {
  const sorted = (values) => JSON.stringify(Object.entries(values ?? {}).sort());
  const isRated = sorted(ratings) !== sorted(claim.ratings);
  return text !== start || isRated || Boolean(replaced) || Boolean(extra.comment);
}

/** The post-edit of an edit or a finished claim, or else its ratings as one line. */
export function inWords({ post_edit: text, ratings }) {
  const pairs = Object.entries(ratings ?? {}).map(([name, value]) => `${name}: ${value}`);
  return pairs.length ? pairs.join(" · ") : text;
}

/** The text that a visit's changes are shown against, and that Restore brings back. */
export function original({ kind, post_edit: postEdit, mt }) {
  return kind === "review" ? postEdit : mt;
}

/** Whether the translator writes it with no MT. A review always has a text to go back to. */
export function isFromScratch({ kind, mt }) {
  return kind !== "review" && !mt;
}

/** Return the claim with the text of a `recent` repeat, which the server may not have had yet. */
export function withRepeat(claim, recent) {
  const canonical = (text) => text.trim().normalize("NFC");
  const repeat = recent.find(({ source }) => canonical(source) === canonical(claim.source));
  if (repeat?.review?.outcome === "returned") return claim;
  if (!repeat || claim.post_edit != null || (claim.suggestion && repeat !== recent[0]))
    return claim;
  const mt = claim.mt || claim.source;
  const spaced = mt.trim()
    ? mt.replace(mt.trim(), () => repeat.post_edit.trim())
    : repeat.post_edit;
  return { ...claim, suggestion: repeat.post_edit && spaced };
}

/**
 * Return the finished translations that run up to the claim's sentence, and on from it, as two
 * texts. The person's `recent` work is newer than a claim that was fetched ahead.
 */
export function translatedAround({ translations_before: before = [], translations_after: after = [] }, recent) {
  const textOf = (near) => (recent.find(({ segment }) => segment === near.segment) ?? near).post_edit;
  const [up, on] = [before.map(textOf), after.map(textOf)];
  const unbroken = [up.slice(up.lastIndexOf(null) + 1), on.slice(0, [...on, null].indexOf(null))];
  return unbroken.map((texts) => texts.join(" ").trim());
}

/**
 * Return the claim as it stands after `changes`, each a finished sentence's {segment, source,
 * post_edit}: with its own new text or, as a repeat, with theirs for its suggestion.
 */
export function afterChanges(claim, changes) {
  if (claim.post_edit != null) {
    const own = changes.find(({ segment }) => segment === claim.segment);
    return own ? { ...claim, post_edit: own.post_edit } : claim;
  }
  return claim.suggestion ? changes.reduce((old, each) => withRepeat(old, [each]), claim) : claim;
}

/** The length that a `max_length` limits: code points of the NFC text, without tags. */
export function length(text) {
  return [...text.replace(PLACEHOLDER, "").normalize("NFC")].length;
}

export function isOneLine({ source, mt }) {
  return !/[\r\n]/.test(source + mt);
}
