// A word diff, by longest common subsequence.

import { PLACEHOLDER } from "./tags.js";

// Past this many pairs of words, the changed middle is one replacement: typing must not lag.
const MAX_CELLS = 1_000_000;

// Scripts that are written without spaces are compared by character.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{Script=${script}}`)
  .join("");
const WORD = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}\\u200c])+`;
const TOKEN = new RegExp(`${PLACEHOLDER.source}|${WORD}|\\s+|.\\p{M}*`, "gsu");

/** Runs of {kind: "same" | "del" | "ins", text} that turn `before` into `after`. */
export function diff(before, after) {
  const a = before.match(TOKEN) ?? [];
  const b = after.match(TOKEN) ?? [];
  let head = 0;
  while (head < a.length && a[head] === b[head]) head += 1;
  let tail = 0;
  while (head + tail < Math.min(a.length, b.length) && a.at(-1 - tail) === b.at(-1 - tail)) {
    tail += 1;
  }
  return group([
    ["same", a.slice(0, head).join("")],
    ...align(a.slice(head, a.length - tail), b.slice(head, b.length - tail)),
    ["same", a.slice(a.length - tail).join("")],
  ]);
}

function* align(a, b) {
  let i = 0;
  let j = 0;
  if (a.length * b.length <= MAX_CELLS) {
    // common[p][q] is the length of the longest common subsequence of a[p:] and b[q:].
    const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
    for (let p = a.length - 1; p >= 0; p--) {
      for (let q = b.length - 1; q >= 0; q--) {
        common[p][q] =
          a[p] === b[q] ? common[p + 1][q + 1] + 1 : Math.max(common[p + 1][q], common[p][q + 1]);
      }
    }
    while (i < a.length && j < b.length) {
      if (a[i] === b[j]) {
        yield ["same", a[i++]];
        j += 1;
      } else if (common[i + 1][j] >= common[i][j + 1]) yield ["del", a[i++]];
      else yield ["ins", b[j++]];
    }
  }
  yield ["del", a.slice(i).join("")];
  yield ["ins", b.slice(j).join("")];
}

/** Join neighbouring changes, also across a bare space, so that a rewritten phrase reads whole. */
function group(steps) {
  const blocks = [{ same: "", del: "", ins: "" }];
  for (const [kind, text] of steps.filter((step) => step[1])) {
    const last = blocks.at(-1);
    if (kind === "same" || !last.same) {
      last[kind] += text;
    } else if (last.same === " " && last.del && last.ins) {
      Object.assign(last, { same: "", del: `${last.del} `, ins: `${last.ins} ` });
      last[kind] += text;
    } else {
      blocks.push({ same: "", del: "", ins: "", [kind]: text });
    }
  }
  return blocks
    .flatMap((block) => ["del", "ins", "same"].map((kind) => ({ kind, text: block[kind] })))
    .filter((run) => run.text);
}
