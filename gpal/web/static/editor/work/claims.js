// Keeps one claim in hand ahead of a translator, and renews the leases of all that are held.

import { newId, retryAfter } from "../api.js";

const POLL_MS = 5000;
// What a closing page leaves of its leases: enough for a reload to renew them.
const GRACE_MS = 8000;

export class Claims {
  /** Why there is no next claim: the server's Gpal-Reason, or the reply that failed. */
  reason = null;
  failure = null;
  #asking = false;
  #askAt = 0;
  #renewAt = 0;
  #renewAgain = false;

  constructor(api, work, outbox, desk, { onChange, onRenewal }) {
    Object.assign(this, { api, work, outbox, desk, onChange, onRenewal });
  }

  /** Forget the last answer, which no longer holds, and ask again. */
  askNow() {
    this.reason = null;
    this.#askAt = 0;
    this.ask();
  }

  async ask() {
    const { work } = this;
    if (!work.mine || work.next || this.#asking || performance.now() < this.#askAt) return;
    // A forgotten tab must not take a sentence that has come free.
    if (document.hidden && !work.visit) return;
    // A finished text may change while it waits, so a reviewer holds none in reserve.
    if (work.visit && this.desk.reviewing) return;
    // The id is stored first, so that a reply lost to a reload or an outage strands no claim.
    const id = (work.request ??= newId());
    work.save();
    this.#asking = true;
    this.#askAt = Infinity;
    const heldBefore = this.#held();
    const reply = await this.api.claim(id);
    const outdated = this.#askAt === 0;
    this.#asking = false;
    this.#askAt = 0;
    if (!work.mine || work.request !== id) return;

    this.failure = reply.ok ? null : reply;
    if (reply.ok || reply.refused) work.request = null;
    if (reply.body && this.#isNew(reply.body, [...heldBefore, ...this.#held()])) {
      work.next = reply.body;
    } else if (outdated) {
      this.ask();
    } else {
      this.reason = reply.body ? "full" : (reply.reason ?? null);
      this.#askAt = performance.now() + (reply.status === 204 ? POLL_MS : retryAfter(reply));
    }
    work.save();
    this.onChange();
  }

  renewNow() {
    this.#renewAt = 0;
  }

  /** Let the leases run out within seconds, as the page may be closing for good. */
  letGo() {
    for (const claim of this.work.claims) this.api.shorten(claim, GRACE_MS / 1000);
  }

  /** Renew now and once more soon, since the last page's `letGo` may still be on its way. */
  takeUp() {
    this.renewNow();
    this.#renewAgain = true;
  }

  /** Renew when a third of the lease (in seconds) has passed. */
  async renew(lease) {
    if (performance.now() < this.#renewAt) return;
    this.#renewAt = performance.now() + (this.#renewAgain ? GRACE_MS / 2 : (lease * 1000) / 3);
    this.#renewAgain = false;
    // The reserve comes first, so that a lost sentence does not give way to another lost one.
    const { next } = this.work;
    for (const claim of [next, ...this.work.claims.filter((each) => each !== next)].filter(Boolean)) {
      const reply = await this.api.act(claim, "renew");
      if (!this.work.mine) return;
      if (reply.ok || reply.refused) this.onRenewal(claim, reply);
      else this.#renewAt = performance.now() + Math.max(POLL_MS, retryAfter(reply));
    }
  }

  #held() {
    return [...this.work.claims, ...this.outbox.waiting.map((letter) => letter.claim)];
  }

  #isNew(claim, held) {
    // At the limit of open claims the server repeats the oldest.
    const refused = this.outbox.refused.map((letter) => letter.claim);
    if ([...held, ...refused].some((other) => other.claim === claim.claim)) return false;
    // A sentence whose lease ran out during an outage can come back under a new claim.
    if (!held.some((other) => other.segment === claim.segment && other.source === claim.source)) {
      return true;
    }
    this.api.act(claim, "release");
    return false;
  }
}
