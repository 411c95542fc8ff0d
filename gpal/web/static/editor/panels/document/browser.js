// The document on show: a search, and under it the list of sentences or a replacement's preview.

import { element, setText } from "../../dom.js";
import { composing } from "../../keys.js";
import { Form } from "./form.js";
import { Listing, PAGE } from "./listing.js";
import { Preview } from "./preview.js";
import { count, whyClosed } from "./rows.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

export class Browser {
  #opening = false;

  /** `open(row)` claims a sentence, and gives the reply. */
  constructor(editor, open) {
    Object.assign(this, { editor, open });
    this.form = new Form({
      onChange: () => this.#search(),
      onNumber: (number) => this.#goTo(number),
      onClose: () => editor.uncover(),
    });
    this.listing = new Listing(editor, {
      query: () => this.form.query,
      onDraw: () => this.#draw(),
      onPick: (row) => this.#open(row),
    });
    this.preview = new Preview(editor, {
      name: "replacement",
      verb: "Replace in",
      onOpen: (row) => this.#open(row),
      onUndone: (news) => {
        this.#load(news);
        this.preview.focus();
      },
    });
    this.preview.list.after(this.preview.outcome.root);
    this.notice = element("p", { className: "notice", role: "alert" });
    this.tally = element("span", { role: "status" });
    const pager = (label, pages) =>
      element("button", { type: "button", onclick: () => this.listing.turn(pages) }, label);
    [this.earlier, this.later] = [pager("Earlier", -1), pager("Later", 1)];
    const hint = element("kbd", {}, "↑ ↓ choose · Enter opens");
    this.foot = element("div", { className: "foot" }, this.tally, hint, this.earlier, this.later);
    const parts = [this.form.root, this.listing.root, this.foot, this.preview.root, this.notice];
    this.root = element("section", { className: "whole", ariaLabel: "The document" }, ...parts);
    this.root.addEventListener("keydown", (event) => this.#key(event));
  }

  get shown() {
    return this.editor.covered === this.root;
  }

  get narrowed() {
    return this.form.narrowed;
  }

  /** Cover the editor, at the sentence of this number or else where the person last was. */
  show(number) {
    const { editor, form, listing } = this;
    if (!editor.work.mine || editor.api.denial) return;
    editor.cover(this.root);
    setText(this.notice, "");
    listing.number = number ?? listing.number;
    listing.draw();
    listing.centre();
    this.#focus();
    this.#load();
    editor.api.call("GET", `${editor.api.project}/segments/filters`).then(({ body }) => {
      if (body) form.offer(body, editor.desk.facts);
    });
  }

  refresh() {
    if (this.shown && !this.form.replacing) this.listing.load();
  }

  escape() {
    if (!this.shown || !this.form.replacing) return false;
    if (!this.preview.escape()) this.form.setReplacing(false);
    return true;
  }

  /** On a touch screen, the search would bring up a keyboard over the text. */
  #focus() {
    if (matchMedia("(pointer: coarse)").matches) this.listing.root.focus({ preventScroll: true });
    else this.form.focus();
  }

  #search() {
    setText(this.notice, "");
    // With nothing to look for, the last result is shown among its neighbours.
    if (this.narrowed && !this.form.replacing) this.listing.number = 1;
    this.#load();
  }

  #goTo(number) {
    this.listing.number = number;
    this.listing.load();
  }

  #load(news = "") {
    const { api } = this.editor;
    const { replacing, replacement } = this.form;
    this.listing.root.hidden = this.foot.hidden = replacing;
    this.preview.root.hidden = !replacing;
    if (!replacing) return this.listing.load();
    const { find, replacement: text } = replacement;
    this.preview.outcome.draw();
    if (!find) return this.preview.clear(`${news} Type the text to find.`);
    const path = `${api.project}/replacements/preview`;
    const blank = text ? "only a space" : "nothing";
    const request = {
      fetch: (after) => api.call("POST", path, { ...replacement, after }),
      subject: find.trim().toLowerCase(),
      title: `“${find}” to ${text.trim() ? `“${text}”` : blank}`,
      doubt: !text.trim() && `Delete “${find}”, and put ${blank} in its place?`,
    };
    this.preview.load(request, { news });
  }

  #draw() {
    const { page, failure, active, slow } = this.listing;
    const { total = 0, offset = 0, unchecked = 0, segments = [] } = page ?? {};
    const range = `${count(offset + 1)}–${count(offset + segments.length)} of `;
    const found = total ? `${total > PAGE ? range : ""}${count(total, "sentence")}` : "No sentences";
    const checking = unchecked ? `, with ${count(unchecked)} still to check…` : "";
    const waiting = !page || (slow && !unchecked);
    setText(this.tally, failure?.error ?? (waiting ? "Loading…" : found + checking));
    this.listing.root.ariaBusy = waiting;
    this.tally.classList.toggle("trouble", Boolean(failure));
    this.earlier.hidden = this.later.hidden = total <= PAGE;
    this.earlier.disabled = offset === 0;
    this.later.disabled = offset + segments.length >= total;
    this.form.search.ariaActiveDescendantElement = active;
  }

  async #key(event) {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const { form, listing } = this;
    if (composing(event) || altKey || metaKey) return;
    if (form.replacing) {
      if (key !== "Enter" || event.repeat) return;
      if (target === form.search) form.focus(form.with);
      else if (target === form.with && form.with.value) this.preview.focus();
      return;
    }
    const inList = target === listing.root;
    if (!inList && ![form.search, form.number].includes(target)) return;
    const end = (inList || ctrlKey) && { Home: 1, End: this.editor.desk.facts.segments }[key];
    if (!(key in STEPS || end || (key === "Enter" && !ctrlKey))) return;
    event.preventDefault();
    setText(this.notice, "");
    if (end) this.#goTo(end);
    else if (key in STEPS) listing.move(STEPS[key]);
    else if (!event.repeat) this.#open(await listing.chosen());
  }

  async #open(row) {
    if (!row || this.#opening || !this.shown) return;
    if (row.opens === null) return setText(this.notice, whyClosed(row, this.editor.reviewing));
    this.#opening = true;
    const { error } = await this.open(row);
    this.#opening = false;
    setText(this.notice, error ?? "");
    if (error) this.refresh();
  }
}
