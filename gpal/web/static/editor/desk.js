// The project's settings and the translator's progress: the server's word, plus what came since.

import { retryAfter } from "./api.js";

const RECENT = 10;
const REFRESH_MS = 20_000;

export class Desk {
  facts = null;
  failure = null;
  #due = 0;
  #edits = 0;

  constructor(storage, api, outbox, onChange) {
    Object.assign(this, { storage, api, outbox, onChange });
    this.load();
  }

  load() {
    this.facts = this.storage.get("desk") ?? this.facts;
  }

  /** Finished sentences with their latest text, newest first. */
  get recent() {
    const unsent = this.outbox.letters
      .filter((letter) => letter.action === "edits")
      .map(({ claim, body }) => ({ ...claim, post_edit: body.post_edit }));
    return latest([...unsent.reverse(), ...(this.facts?.recent ?? [])]);
  }

  /** Count an edit at once, without waiting for the server. */
  record({ claim, reopened }, text) {
    const { facts } = this;
    this.#edits += 1;
    facts.recent = latest([{ ...claim, post_edit: text }, ...facts.recent]);
    if (!reopened) {
      facts.done += 1;
      facts.finished = Math.min(facts.finished + 1, facts.segments);
    }
    this.storage.set("desk", facts);
  }

  refreshNow() {
    this.#due = 0;
    this.refresh();
  }

  async refresh() {
    // While edits are on their way, the server's figures are older than these.
    if (performance.now() < this.#due || (this.facts && this.outbox.waiting.length)) return;
    this.#due = Infinity;
    const edits = this.#edits;
    const reply = await this.api.desk();
    const current = reply.ok && edits === this.#edits;
    this.#due = performance.now() + (current ? REFRESH_MS : retryAfter(reply));
    this.failure = reply.ok ? null : reply;
    if (current) {
      this.facts = reply.body;
      this.storage.set("desk", this.facts);
    }
    this.onChange();
  }
}

function latest(claims) {
  const first = (claim, i) => claims.findIndex((other) => other.claim === claim.claim) === i;
  return claims.filter(first).slice(0, RECENT);
}
