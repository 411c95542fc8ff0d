// Keeps a second press of Submit, or of a rating's key, from sending what nobody has read.

const BOUNCE_MS = 300;
const GLANCE_MS = 1000;
// The letters that a glance takes in. A character of a dense script counts as three.
const GLANCE_LETTERS = 20;
const DENSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

export class Bounce {
  /** The ratings that were just sent, if that is how the wait began. */
  answer = null;
  #until = 0;
  #isDown = false; // a key, since the last release of any
  #wasDown = false; // as the ratings were sent, and ever since

  constructor() {
    addEventListener("keydown", () => (this.#isDown = true), { capture: true });
    for (const type of ["keyup", "pointerdown"]) {
      addEventListener(type, () => (this.#isDown = this.#wasDown = false), { capture: true });
    }
  }

  /** Whether a press is too early to be meant. */
  get early() {
    return performance.now() < this.#until;
  }

  /** Whether the key that sent the last ratings is still down: one finger has hit two keys. */
  get rolled() {
    return this.early && this.#wasDown;
  }

  /** Begin as `texts` appear, or with none as a notice does. */
  start(...texts) {
    const isLong = (text) => text.trim().replace(DENSE, "...").length > GLANCE_LETTERS;
    this.#until = performance.now() + (texts.some(isLong) ? GLANCE_MS : BOUNCE_MS);
    this.answer = null;
  }

  answered(ratings) {
    this.start();
    [this.answer, this.#wasDown] = [ratings, this.#isDown];
  }

  /** Typing shows that the person is there. */
  end() {
    this.#until = 0;
  }
}
