// The raw time of one visit to a sentence. What counts as work is the server's decision.

const GAP_MS = 5000;
const FLICKER_MS = 50; // A page is hidden for a moment as it reloads.
const SLEEP_MS = 2000;

/** A visit's time as plain data, in milliseconds; `idle` and `away` are since the last input. */
export function noTime() {
  return { total: 0, idle: 0, away: 0, gaps: [], keystrokes: 0 };
}

/** The time of a skipped draft, which `finish` gave, to carry on from. */
export function timeOf({ seconds, gaps, keystrokes }) {
  const inMs = ({ idle, away }) => ({ idle: idle * 1000, away: away * 1000 });
  return { ...noTime(), total: seconds * 1000, gaps: gaps.map(inMs), keystrokes: keystrokes ?? 0 };
}

/** Whether a visit is in a pause that nobody asked for, which any input ends. */
export function isPausedByItself(visit) {
  return ["idle", "asleep"].includes(visit?.paused);
}

function read() {
  const away = document.hidden || !document.hasFocus();
  return { steady: performance.now(), wall: Date.now(), away };
}

/** Adds to a `noTime()` record from the monotonic clock, so late timers cost no accuracy. */
export class Timer {
  #last = null;
  #frame = null;
  #slept = 0;

  constructor(time) {
    this.time = time;
  }

  /** Seconds since the last input. */
  get quiet() {
    return (this.time.idle + this.time.away) / 1000;
  }

  /**
   * Seconds that only the wall clock has seen since the last call. On some systems the monotonic
   * clock stands still in sleep, which looks like a clock put forward. Neither is booked.
   */
  takeSleep() {
    const seconds = this.#slept / 1000;
    this.#slept = 0;
    return seconds;
  }

  /** Run from the next frame, which is when the text is seen: a hidden tab draws none. */
  start() {
    this.stop();
    this.#frame = requestAnimationFrame(() => (this.#last = read()));
  }

  stop() {
    cancelAnimationFrame(this.#frame);
    this.advance();
    this.#last = null;
  }

  /** Book the time since the last call. Call it whenever focus or visibility changes. */
  advance() {
    if (!this.#last) return;
    const now = read();
    const steady = now.steady - this.#last.steady;
    const unseen = now.wall - this.#last.wall - steady;
    if (unseen > SLEEP_MS) this.#slept += unseen;
    this.time.total += steady;
    this.time[this.#last.away ? "away" : "idle"] += steady;
    this.#last = now;
  }

  /** End the stretch without input. */
  input() {
    this.advance();
    const { idle, away, gaps } = this.time;
    if (idle + away >= GAP_MS || away >= FLICKER_MS) gaps.push({ idle, away });
    this.time.idle = this.time.away = 0;
  }

  /** Stop, and give the fields of an edit. Rounding keeps the gaps' sum below the total. */
  finish() {
    this.stop();
    this.input();
    const seconds = (ms) => Math.floor(ms) / 1000;
    const { total, gaps, keystrokes } = this.time;
    return {
      seconds: seconds(total + 1),
      gaps: gaps.map(({ idle, away }) => ({ idle: seconds(idle), away: seconds(away) })),
      keystrokes,
    };
  }
}
