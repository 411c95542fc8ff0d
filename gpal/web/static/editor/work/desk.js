// The project's settings and the translator's progress: the server's word, plus what came since.

import { retryAfter } from "../api.js";
import { afterChanges } from "./visits.js";

const RECENT = 10;
const REFRESH_MS = 20_000;

export class Desk {
  facts = null;
  failure = null;
  #due = 0;
  #edits = 0;

  constructor(storage, api, outbox, { onChange, onNewJob }) {
    Object.assign(this, { storage, api, outbox, onChange, onNewJob });
    this.load();
  }

  load() {
    this.facts = this.storage.get("desk") ?? this.facts;
  }

  get reviewing() {
    return this.api.review || this.facts?.role === "reviewer";
  }

  /** The reviews that ask this person for another version. */
  get sentBack() {
    return (this.facts?.feedback ?? []).filter(({ outcome }) => outcome === "returned");
  }

  /** Finished sentences with their latest text, newest first. */
  get recent() {
    const unsent = this.outbox.letters
      .filter((letter) => letter.action === "edits" && !letter.body.send_back)
      .map(({ claim, body }) => finished(claim, body));
    return latest([...unsent.reverse(), ...(this.facts?.recent ?? [])]);
  }

  /** Count a visit at once, without waiting for the server. */
  record({ claim, reopened }, body) {
    const { facts } = this;
    const sentBack = body.send_back;
    this.#edits += 1;
    const others = facts.recent.filter(({ segment }) => segment !== claim.segment);
    facts.recent = sentBack ? others : latest([finished(claim, body), ...others]);
    if (!reopened && (claim.kind === "review") === this.reviewing) {
      facts.done += 1;
      if (!sentBack) facts.finished = Math.min(facts.finished + 1, facts.segments);
    }
    this.storage.set("desk", facts);
  }

  follow(changes) {
    this.facts.recent = this.facts.recent.map((claim) => afterChanges(claim, changes));
    this.storage.set("desk", this.facts);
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
      if (this.facts && this.facts.job_version !== reply.body.job_version) this.onNewJob();
      // The server lists no recent reviews, so this browser's own list stands.
      const recent = (this.reviewing && this.facts?.recent) || reply.body.recent;
      this.facts = { ...reply.body, recent };
      this.storage.set("desk", this.facts);
    }
    this.onChange();
  }
}

/** A claim as it stands once this edit has been sent for it. */
function finished(claim, { post_edit: text, ratings }) {
  const kind = claim.kind === "review" ? "review" : "correction";
  const review = claim.review?.outcome === "returned" ? null : claim.review; // It is answered.
  return { ...claim, kind, review, unread: [], post_edit: text, ratings, draft: null };
}

function latest(claims) {
  const first = (claim, i) => claims.findIndex((other) => other.segment === claim.segment) === i;
  return claims.filter(first).slice(0, RECENT);
}
