// The work that only this browser has, for when the server will not take it.

import { element } from "../dom.js";
import { inWords } from "./visits.js";

/** Each submitted edit that is not acknowledged, and each draft, as {source, text}. */
export function unsent({ outbox, work }) {
  const submitted = outbox.letters
    .filter(({ action }) => action === "edits")
    .map(({ claim, body }) => ({ source: claim.source, text: inWords(body) }));
  const drafts = work.visits
    .filter(({ claim, text, start }) => text !== start || claim.draft)
    .map(({ claim, text }) => ({ source: claim.source, text }));
  return [...submitted, ...drafts];
}

/** Save them as a text file, each under its source. */
export function download(sentences, name) {
  const body = sentences.map(({ source, text }) => `${source}\n${text}\n`).join("\n");
  const href = `data:text/plain;charset=utf-8,${encodeURIComponent(body.toWellFormed())}`;
  element("a", { href, download: name }).click();
}
