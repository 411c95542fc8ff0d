// Keeps a second press of Submit, or of a rating's key, from sending what nobody has read.

const BOUNCE_MS = 300;
const GLANCE_MS = 1000;
// The letters that a glance takes in. A character of a dense script counts as three.
const GLANCE_LETTERS = 20;
const DENSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

export class Bounce {
  #until = 0;

  /** Whether a press is too early to be meant. */
  get early() {
    return performance.now() < this.#until;
  }

  /** Begin as `texts` appear, or with none as a notice does. */
  start(...texts) {
    const isLong = (text) => text.trim().replace(DENSE, "...").length > GLANCE_LETTERS;
    this.#until = performance.now() + (texts.some(isLong) ? GLANCE_MS : BOUNCE_MS);
  }

  /** Typing shows that the person is there. */
  end() {
    this.#until = 0;
  }
}
