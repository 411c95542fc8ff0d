// Edits and skips, kept until the server has acknowledged them.
//
// A letter is {id, order, action, claim, body, refusal, newer, sentBack}. Each has a key of its own,
// so tabs cannot overwrite one another's, and any tab may send it, since the server ignores a repeat.
// One that is refused has the `newer` text or ratings, and the version of any missed send-back.

import { retryAfter } from "../api.js";

const KEY = "outbox:";
const NOTICE = "notice:";

export class Outbox {
  /** Why the letters are still here: the reply that failed. */
  failure = null;
  /** Settles when the letters on their way have been answered. */
  sent = Promise.resolve();
  #sending = false;
  #due = 0;

  constructor(storage, api, { onChange, onAcknowledged }) {
    Object.assign(this, { storage, api, onChange, onAcknowledged });
    for (const key of [KEY, NOTICE]) storage.watch(key, onChange);
  }

  /** Oldest first. */
  get letters() {
    return this.storage.values(KEY).sort((a, b) => a.order - b.order);
  }

  get waiting() {
    return this.letters.filter((letter) => !letter.refusal);
  }

  get refused() {
    return this.letters.filter((letter) => letter.refusal);
  }

  /** What the server has said of edits that it keeps but does not deliver: {id, source, text}. */
  get notices() {
    return this.storage.values(NOTICE);
  }

  refusedOf({ claim }) {
    return this.refused.filter((letter) => letter.claim.claim === claim);
  }

  add(id, action, claim, body) {
    // A refused visit gets another try with the corrected text, so that its time is not lost.
    for (const old of action === "edits" ? this.refusedOf(claim) : []) {
      // The server never had the refused text, so this visit follows what that one followed.
      if (body.previous === old.body.post_edit) body.previous = old.body.previous;
      const { post_edit: text, ratings, previous, version } = body;
      const corrected = { ...old.body, post_edit: text, ratings, previous, version };
      this.#put({ ...old, body: corrected, refusal: null });
    }
    const order = (this.letters.at(-1)?.order ?? 0) + 1;
    this.resend({ id, order, action, claim, body });
  }

  resend(letter) {
    this.#put({ ...letter, refusal: null });
    this.#send();
  }

  discard(letter) {
    this.storage.remove(KEY + letter.id);
  }

  dismiss(notice) {
    this.storage.remove(NOTICE + notice.id);
  }

  tick() {
    if (performance.now() >= this.#due) this.#send();
  }

  #put(letter) {
    this.storage.set(KEY + letter.id, letter);
  }

  #send() {
    if (!this.#sending && this.waiting.length) this.sent = this.#sendAll();
  }

  async #sendAll() {
    this.#sending = true;
    // A claim's letters must arrive in order, but its trouble holds up no other claim.
    const stuck = new Set();
    let failure = null;
    let letter;
    while ((letter = this.waiting.find(({ claim }) => !stuck.has(claim.claim)))) {
      const reply = await this.api.act(letter.claim, letter.action, letter.body);
      if (reply.ok || (reply.refused && letter.action === "skip")) {
        const { id, claim } = letter;
        const text = reply.body?.notice;
        if (text) this.storage.set(NOTICE + id, { id, source: claim.source, text });
        this.discard(letter);
        if (reply.ok) this.onAcknowledged(letter, reply.body);
      } else if (reply.refused) {
        const { post_edit: text, ratings, version } = reply.details;
        const [newer, sentBack] = ratings ? [ratings] : [text, version];
        this.#put({ ...letter, refusal: reply.error, newer, sentBack });
      } else {
        failure = reply;
        stuck.add(letter.claim.claim);
      }
    }
    this.failure = failure;
    this.#sending = false;
    this.#due = performance.now() + retryAfter(failure ?? {});
    this.onChange();
  }
}
