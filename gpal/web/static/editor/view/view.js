// The elements that every task has. A view draws what it is given and decides nothing.
//
// A task's view extends this one with its form, and has:
//   fill(visit, desk)    Put a visit in the form, or with null take the last one out.
//   home                 The element that takes the focus as a visit begins.
//   inView(field)        The elements to keep on screen, the most wanted last.

import { element, setText } from "../dom.js";
import { isolated } from "../tagbar.js";
import { Cards } from "./cards.js";
import { Docks } from "./docks.js";
import { markup } from "./markup.js";
import { progress } from "./messages.js";
import { Toolbar } from "./toolbar.js";

export class View {
  #field = null; // the field of the form that last had the focus

  /**
   * `run(command, argument)` is called for every button. `task` is the task's markup, `buttons`
   * names the commands of each row, and `keys` has the keys that differ from the usual ones.
   */
  constructor(run, task, buttons, keys = {}) {
    this.root = element("div", { className: "gpal-editor", innerHTML: markup(task) });
    this.run = run;
    this.parts = {};
    for (const node of this.root.querySelectorAll("[data-part]")) {
      this.parts[node.dataset.part] = node;
    }
    this.slots = {};
    for (const node of this.root.querySelectorAll("[data-slot]")) {
      this.slots[node.dataset.slot] = node;
    }
    const rows = Object.keys(buttons).map((row) => [row, this.parts[row]]);
    this.toolbar = new Toolbar(Object.fromEntries(rows), run, keys);
    for (const [row, names] of Object.entries(buttons)) {
      for (const name of names)
        this.toolbar.add(row, name).classList.toggle("primary", name === "submit");
    }
    this.cards = new Cards(this.parts.cards, run);
    this.docks = new Docks(this.parts, () => this.#reveal());
    this.parts.sentence.addEventListener("focusin", ({ target }) => {
      if (target.matches("input, textarea")) this.#field = target;
    });
    for (const button of this.root.querySelectorAll("[data-command]")) {
      button.onclick = () => run(button.dataset.command);
    }
  }

  /** Put a visit's sentence in the page, or with null take the last one out. */
  load(visit, desk) {
    this.fill(visit, desk);
    this.#field = this.home;
    this.notify("");
  }

  /** Show `node` in place of the sentence and its buttons, or with null bring them back. */
  cover(node) {
    this.parts.cover.replaceChildren(...(node ? [node] : []));
    this.parts.cover.hidden = !node;
    this.parts.bench.hidden = Boolean(node);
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

  /** Whether the person is typing somewhere else than in the form: in a dialog or a side field. */
  get aside() {
    const focused = document.activeElement;
    const isField = focused !== this.home && focused.matches("input, textarea, dialog *");
    return isField && this.root.contains(focused) && !focused.closest(".rating");
  }

  /** Give the focus to the form. */
  focus() {
    this.#field = this.home;
    this.refocus();
  }

  /** Give the focus back to the field that last had it, so that typing goes on where it was. */
  refocus() {
    const { cover, sentence, curtain, resume } = this.parts;
    if (!cover.hidden) return;
    if (!sentence.hidden && !this.#field?.checkVisibility()) this.#field = this.home;
    // A space that was meant for a field must not press Start.
    const button = curtain.classList.contains("ready") ? curtain : resume;
    (sentence.hidden ? button : this.#field).focus({ preventScroll: true });
    this.#reveal();
  }

  #reveal() {
    const { cover, curtain } = this.parts;
    if (cover.hidden) this.docks.reveal(...(curtain.hidden ? this.inView(this.#field) : [curtain]));
  }

  /** Draw all but the sentence. A `curtain` stands in its place; `allowed` names the commands. */
  draw({ facts, reviewing, visit, curtain, listening, badge, caution, labels, allowed, save, cards }) {
    const { parts } = this;
    parts.curtain.hidden = !curtain;
    parts.curtain.classList.toggle("ready", visit?.paused === "ready");
    const away = Boolean(curtain) || !parts.cover.hidden;
    parts.sentence.hidden = away && !listening;
    parts.sentence.classList.toggle("listening", listening);
    parts.caution.hidden = this.slots.side.hidden = this.slots.warnings.hidden = away;
    // A notice may quote the text, which a pause hides.
    parts.notice.hidden = away && Boolean(visit) && visit.paused !== "ready";
    setText(parts.badge, badge);
    setText(parts.caution, caution);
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
