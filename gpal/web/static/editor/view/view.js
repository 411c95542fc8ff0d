// The editor's elements. It draws what it is given and decides nothing.

import { diff } from "../diff.js";
import { element, setText, writing } from "../dom.js";
import { TagBar, isolated, withChips, withMarks } from "../tagbar.js";
import { isPausedByItself } from "../work/timer.js";
import { isFromScratch, length, original } from "../work/visits.js";
import { Cards } from "./cards.js";
import { Caret, replaceRange } from "./caret.js";
import { Docks } from "./docks.js";
import { MARKUP } from "./markup.js";
import { badge, caution, progress } from "./messages.js";
import { Toolbar } from "./toolbar.js";

const BUTTONS = {
  tagging: ["nextTag", "chooseTag"],
  commands: ["submit", "pause", "skip", "cancel"],
  tools: ["restore", "recent", "skipped"],
};

export class View {
  root = element("div", { className: "gpal-editor", innerHTML: MARKUP });
  #caret = null;
  #claim = null;
  #loaded = ""; // the text that the box opened with
  #marks = new Map();
  #field = null; // the box, or the field under it, that last had the focus

  /** `run(command, argument)` is called for every button. */
  constructor(run) {
    this.run = run;
    this.parts = {};
    for (const node of this.root.querySelectorAll("[data-part]")) {
      this.parts[node.dataset.part] = node;
    }
    this.textarea = this.root.querySelector("textarea");
    this.slots = {};
    for (const node of this.root.querySelectorAll("[data-slot]")) {
      this.slots[node.dataset.slot] = node;
    }
    const { commands, tools, tagging } = this.parts;
    this.toolbar = new Toolbar({ commands, tools, tagging }, run);
    for (const [row, names] of Object.entries(BUTTONS)) {
      for (const name of names)
        this.toolbar.add(row, name).classList.toggle("primary", name === "submit");
    }
    this.cards = new Cards(this.parts.cards, run);
    this.tagBar = new TagBar(this.parts, (tag) => run("placeTag", tag));
    this.docks = new Docks(this.parts, () => this.#reveal());
    this.parts.sentence.addEventListener("focusin", ({ target }) => {
      if (target.matches("input, textarea")) this.#field = target;
    });
    document.addEventListener("selectionchange", () => this.#caret?.settle());
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => this.#caret?.release());
    }
    for (const button of this.root.querySelectorAll("[data-command]")) {
      button.onclick = () => run(button.dataset.command);
    }
  }

  /** Put a visit's sentence in the page, or with null take the last one out. */
  load(visit, facts) {
    // A new textarea, or undo and an unfinished composition would bring the last sentence into it.
    const { parts, textarea: used } = this;
    const textarea = (this.textarea = used.cloneNode());
    used.replaceWith(textarea);
    this.#field = textarea;
    this.#caret = new Caret(textarea);
    const { source = "", mt = "", before = [], after = [], document: name } = visit?.claim ?? {};
    const passage = { before: before.join(" "), source, after: after.join(" ") };
    for (const [part, text] of Object.entries(passage)) {
      // A neighbour numbers its own tags, so this sentence's descriptions are not theirs.
      parts[part].replaceChildren(...withChips(text, part === "source" ? visit?.claim.tags : null));
      Object.assign(parts[part], writing(facts?.source_lang, source));
    }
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
    this.notify("");
  }

  mark(owner, ranges) {
    if (!this.#claim) return;
    const { source, tags } = this.#claim;
    const all = [...this.#marks.set(owner, ranges).values()].flat();
    this.parts.source.replaceChildren(...withMarks(source, tags, all));
  }

  /** Show `node` in place of the sentence and its buttons, or with null bring them back. */
  cover(node) {
    this.parts.cover.replaceChildren(...(node ? [node] : []));
    this.parts.cover.hidden = !node;
    this.parts.bench.hidden = Boolean(node);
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

  notify(text) {
    const { notice, messages } = this.parts;
    if (notice.textContent !== text) notice.replaceChildren(...isolated(text));
    if (!text) return;
    messages.scrollTop = 0;
    this.#reveal();
  }

  /** Whether the sentence is waiting for the server. */
  get busy() {
    return Boolean(this.parts.sentence.ariaBusy);
  }

  set busy(busy) {
    this.parts.sentence.ariaBusy = busy || null;
  }

  /** Whether the person is typing somewhere else than in the box: in a dialog or a side field. */
  get aside() {
    const focused = document.activeElement;
    const isField = focused !== this.textarea && focused.matches("input, textarea, dialog *");
    return isField && this.root.contains(focused);
  }

  /** Give the focus to the box. */
  focus() {
    this.#field = this.textarea;
    this.refocus();
  }

  /** Give the focus back to the field that last had it, so that typing goes on where it was. */
  refocus() {
    const { cover, sentence, curtain, resume } = this.parts;
    if (!cover.hidden) return;
    if (!sentence.hidden && !this.#field?.checkVisibility()) this.#field = this.textarea;
    // A space that was meant for a field must not press Start.
    const button = curtain.classList.contains("ready") ? curtain : resume;
    (sentence.hidden ? button : this.#field).focus({ preventScroll: true });
    this.#fitBox();
    this.#reveal();
  }

  /** Scroll to the sentence: first its note and source, and once typing has begun, the field. */
  #reveal() {
    const { cover, curtain, before, note, source } = this.parts;
    if (!cover.hidden) return;
    if (!curtain.hidden) return this.docks.reveal(curtain);
    const reading = [this.slots.below, this.textarea, source, note];
    const typing = this.#field !== this.textarea || this.textarea.value !== this.#loaded;
    this.docks.reveal(...(typing ? [note, source, this.#field ?? source] : reading));
    before.scrollTop = before.scrollHeight; // A phone has room only for its last lines.
  }

  #fitBox() {
    if (CSS.supports("field-sizing", "content")) return;
    const { textarea } = this;
    textarea.style.height = "auto";
    textarea.style.height = `${textarea.scrollHeight + 4}px`;
  }

  /** Draw all but the sentence. A `curtain` stands in its place; `allowed` names the commands. */
  draw({ facts, reviewing, visit, curtain, labels, allowed, save, cards }) {
    const { parts } = this;
    parts.curtain.hidden = !curtain;
    parts.curtain.classList.toggle("ready", visit?.paused === "ready");
    const away = Boolean(curtain) || !parts.cover.hidden;
    // Behind a pause that came by itself the fields stay, unseen, to take what is typed next.
    const listening = isPausedByItself(visit) && allowed.includes("resume");
    parts.sentence.hidden = away && !listening;
    parts.sentence.classList.toggle("listening", listening);
    parts.passage.hidden = this.slots.side.hidden = this.slots.warnings.hidden = away;
    parts.caution.hidden = away;
    // A notice may quote the text, which a pause hides.
    parts.notice.hidden = away && Boolean(visit) && visit.paused !== "ready";
    parts.changes.hidden = away || Boolean(visit && isFromScratch(visit.claim));
    setText(parts.badge, visit ? badge(visit) : "");
    setText(parts.caution, visit ? caution(visit) : "");
    setText(parts.title, curtain?.title ?? "");
    setText(parts.explanation, curtain?.text ?? "");
    setText(parts.resume, curtain?.button ?? "");
    parts.resume.dataset.command = curtain?.command ?? "resume";
    parts.resume.hidden = !curtain?.button;
    this.toolbar.draw(labels, allowed);
    // Only trouble is announced: "Saved" after every sentence would talk over the next one.
    const place = save.trouble ? parts.inbox : this.root;
    if (parts.save.parentNode !== place) place.append(parts.save);
    parts.save.classList.toggle("trouble", save.trouble);
    setText(parts.save, save.text);
    this.cards.draw(cards);
    if (!facts) return;
    const count = (n) => n.toLocaleString("en");
    setText(parts.project, facts.project);
    setText(parts.translator, facts.translator);
    setText(parts.done, progress(facts, reviewing));
    const share = `${count(facts.finished)} of ${count(facts.segments)}`;
    setText(parts.finished, `${reviewing ? "Approved" : "Project"}: ${share}`);
    const value = facts.finished / (facts.segments || 1);
    if (parts.bar.value !== value) parts.bar.value = value;
  }
}
