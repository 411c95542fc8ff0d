// The view of a post-editing project: the source and the box among their neighbours, and changes.

import { diff } from "../diff.js";
import { element, setText, writing } from "../dom.js";
import { TagBar, withChips, withMarks } from "../tagbar.js";
import { isFromScratch, length, original, translatedAround } from "../work/visits.js";
import { Caret, replaceRange } from "./caret.js";
import { POST_EDITING } from "./markup.js";
import { View } from "./view.js";

const BUTTONS = {
  tagging: ["nextTag", "chooseTag"],
  commands: ["submit", "pause", "skip", "cancel"],
  tools: ["restore", "recent", "skipped"],
};

export class PostEditingView extends View {
  #caret = null;
  #claim = null;
  #loaded = ""; // the text that the box opened with
  #marks = new Map();

  constructor(run) {
    super(run, POST_EDITING, BUTTONS);
    this.textarea = this.root.querySelector("textarea");
    this.tagBar = new TagBar(this.parts, (tag) => run("placeTag", tag));
    document.addEventListener("selectionchange", () => this.#caret?.settle());
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => this.#caret?.release());
    }
  }

  get home() {
    return this.textarea;
  }

  fill(visit, { facts, recent }) {
    // A new textarea, or undo and an unfinished composition would bring the last sentence into it.
    const { parts, textarea: used } = this;
    const textarea = (this.textarea = used.cloneNode());
    used.replaceWith(textarea);
    this.#caret = new Caret(textarea);
    const { source = "", mt = "", before = [], after = [], document: name } = visit?.claim ?? {};
    const passage = { before: before.join(" "), source, after: after.join(" ") };
    for (const [part, text] of Object.entries(passage)) {
      // A neighbour numbers its own tags, so this sentence's descriptions are not theirs.
      parts[part].replaceChildren(...withChips(text, part === "source" ? visit?.claim.tags : null));
      Object.assign(parts[part], writing(facts?.source_lang, source));
    }
    const around = visit ? translatedAround(visit.claim, recent) : ["", ""];
    [parts.translatedBefore, parts.translatedAfter].forEach((node, i) => {
      node.replaceChildren(...withChips(around[i]));
      Object.assign(node, writing(facts?.target_lang, around[i]));
    });
    this.#claim = visit?.claim;
    this.#marks.clear();
    this.tagBar.load(visit?.claim);
    parts.document.textContent = name ?? "";
    const { number, note, kind } = visit?.claim ?? {};
    parts.number.textContent = number > 0 ? `Source ${number.toLocaleString("en")}` : "Source";
    parts.note.textContent = note ?? "";
    parts.compared.textContent = kind === "review" ? "Your changes" : "Changes to the MT";
    textarea.value = visit?.text ?? "";
    this.#loaded = textarea.value;
    const look = writing(facts?.target_lang, mt || textarea.value);
    if (!look.lang && !mt && !textarea.value) look.dir = "auto"; // There is nothing to go by yet.
    for (const node of [textarea, parts.diff]) Object.assign(node, look);
    const caret = visit?.caret ?? 0;
    textarea.setSelectionRange(caret, caret);
  }

  mark(owner, ranges) {
    if (!this.#claim) return;
    const { source, tags } = this.#claim;
    const all = [...this.#marks.set(owner, ranges).values()].flat();
    this.parts.source.replaceChildren(...withMarks(source, tags, all));
  }

  selection() {
    this.#caret.settle();
    const { value: text, selectionStart: from, selectionEnd: to } = this.textarea;
    return { text, from, to };
  }

  replace(change) {
    replaceRange(this.textarea, change);
  }

  showChanges({ claim, text }) {
    const { parts } = this;
    const unchanged = text === original(claim);
    const runs = diff(original(claim), text).flatMap((run) => {
      const nodes = withChips(run.text, claim.tags);
      return run.kind === "same" ? nodes : element(run.kind, {}, ...nodes);
    });
    this.tagBar.draw(claim, text);
    const limit = claim.max_length;
    setText(parts.length, limit ? `${length(text)} / ${limit}` : "");
    parts.length.classList.toggle("trouble", Boolean(limit) && length(text) > limit);
    parts.diff.replaceChildren(...(unchanged ? [element("bdi", {}, "None so far.")] : runs));
    this.#fitBox();
  }

  refocus() {
    if (this.parts.cover.hidden) this.#fitBox();
    super.refocus();
  }

  /** First the note and the source, and once typing has begun, the field. */
  inView(field) {
    const { before, after, translatedBefore, translatedAfter, note, source } = this.parts;
    // Long context shows the lines that are nearest to the sentence.
    for (const node of [before, translatedBefore]) node.scrollTop = node.scrollHeight;
    for (const node of [after, translatedAfter]) node.scrollTop = 0;
    const typing = field !== this.textarea || this.textarea.value !== this.#loaded;
    return typing ? [note, source, field ?? source] : [this.slots.below, this.textarea, source, note];
  }

  draw(scene) {
    super.draw(scene);
    const { parts } = this;
    const away = Boolean(scene.curtain) || !parts.cover.hidden;
    parts.passage.hidden = away;
    parts.changes.hidden = away || Boolean(scene.visit && isFromScratch(scene.visit.claim));
  }

  #fitBox() {
    if (CSS.supports("field-sizing", "content")) return;
    const { textarea } = this;
    textarea.style.height = "auto";
    textarea.style.height = `${textarea.scrollHeight + 4}px`;
  }
}
