// The texts and a control for each target. The editor and the manager's preview both show it.

import { element, writing } from "../dom.js";
import { composing } from "../keys.js";
import { controlFor } from "./controls.js";

export class RatingForm {
  #controls = [];
  #current = 0; // the control that a key answers
  #note = element("p", { className: "note", dir: "auto" });
  #texts = ["source", "second-text"].map((id) => {
    const text = element("p", { className: "source", translate: false });
    text.dataset.testid = id;
    return { caption: element("div", { className: "caption", dir: "auto" }), text };
  });
  #targets = element("div", { className: "targets" });
  passage = element(
    "div",
    { className: "passage" },
    this.#note,
    ...this.#texts.map(({ caption, text }) => element("div", {}, caption, text)),
  );
  root = element("div", { className: "rating", tabIndex: -1 }, this.passage, this.#targets);

  /** `onSubmit(isAnswer)` is called for Enter, and for the one answer that a lone target needs. */
  constructor({ onChange, onSubmit }) {
    Object.assign(this, { onChange, onSubmit });
    this.root.addEventListener("focusin", ({ target }) => {
      const index = this.#controls.findIndex(({ root }) => root.contains(target));
      if (index >= 0) this.#mark(index);
    });
  }

  /** `project` has the `targets`, `text_columns` and languages. `ratings` may be incomplete. */
  load(project, { texts, note }, ratings) {
    const languages = [project.source_lang, project.target_lang];
    this.#note.textContent = note ?? "";
    this.#texts.forEach(({ caption, text }, i) => {
      Object.assign(text, { textContent: texts[i] ?? "" }, writing(languages[i], texts[i] ?? ""));
      caption.textContent = project.text_columns[i] ?? "";
      caption.hidden = project.text_columns.length < 2;
      text.parentNode.hidden = i >= texts.length;
    });
    const given = new Map(Object.entries(ratings));
    this.#controls = project.targets.map((target, i) =>
      controlFor(target, given.get(target.name), (isFinal) => this.#changed(i, isFinal)),
    );
    this.#targets.replaceChildren(...this.#controls.map(({ root }) => root));
    this.#mark(Math.max(this.#controls.findIndex(({ problem }) => problem), 0));
  }

  /** What has been entered, by target. */
  get values() {
    return valuesOf(this.#controls.filter(({ value }) => value !== undefined));
  }

  /** Those of the values that are possible. */
  get ratings() {
    return valuesOf(this.#controls.filter(({ problem }) => !problem));
  }

  /** The element to focus. On a touch screen a number field would raise the keyboard. */
  get field() {
    const field = this.#controls[this.#current]?.field ?? this.root;
    return field.matches("input") && matchMedia("(pointer: coarse)").matches ? this.root : field;
  }

  /** Say what is missing or impossible, go to the first such target, and tell whether all is well. */
  check() {
    for (const control of this.#controls) control.complain(control.problem);
    const faulty = this.#controls.findIndex(({ problem }) => problem);
    if (faulty >= 0) this.#goTo(faulty);
    return faulty < 0;
  }

  /** Go to the target above, and tell whether there was one. */
  stepBack() {
    if (!this.#current) return false;
    this.#goTo(this.#current - 1);
    return true;
  }

  /** Act on a keydown, and return whether it was the form's. */
  press(event) {
    const control = this.#controls[this.#current];
    if (!control || composing(event) || event.ctrlKey || event.metaKey || event.altKey) return false;
    const step = this.#controls.length > 1 && { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const key = keyOf(event);
    const radio = control.radioFor?.(key);
    if (step) {
      this.#goTo(this.#current + step);
    } else if (event.key === "Enter" && !event.target.matches("button, a, summary")) {
      if (!event.repeat) this.#enter(control);
    } else if (radio) {
      if (event.repeat) return true;
      radio.checked = true;
      this.#changed(this.#current, true);
    } else if (event.target === control.field && control.radioFor && event.key.startsWith("Arrow")) {
      (control.field.querySelector(":checked") ?? control.field.querySelector("input")).focus();
    } else if (control.radioFor && /^\d$/.test(key)) {
      control.complain(`No choice has the key ${key}.`);
    } else {
      // The browser types the key into whatever has the focus by then.
      const isNumeric = /^[-.,\p{Nd}]$/u.test(event.key);
      if (isNumeric && !control.radioFor) control.field.focus();
      return isNumeric && event.repeat;
    }
    return true;
  }

  /** Go on from a typed number to a target that has no answer, or else submit. */
  #enter(control) {
    const next = this.#controls.findIndex(({ value }) => value === undefined);
    if (control.radioFor || control.value === undefined || next < 0) this.onSubmit(false);
    else if (control.problem) this.#refuse(control);
    else this.#goTo(next);
  }

  #refuse(control) {
    control.complain(control.problem);
    this.#goTo(this.#current);
  }

  #changed(index, isFinal) {
    this.#controls[index].complain("");
    this.#mark(index);
    this.onChange();
    if (!isFinal) return;
    if (this.#controls.length === 1) return this.onSubmit(true);
    this.#mark(Math.min(index + 1, this.#controls.length - 1));
    this.field.focus({ preventScroll: true });
    this.#controls[this.#current].root.scrollIntoView({ block: "nearest" });
  }

  #goTo(index) {
    const control = this.#controls[index];
    control?.field.focus({ preventScroll: true });
    control?.field.select?.(); // What is typed next replaces a number.
    control?.root.scrollIntoView({ block: "nearest" });
  }

  #mark(index) {
    this.#current = index;
    this.#controls.forEach(({ root }, i) => root.classList.toggle("current", i === index));
  }
}

function valuesOf(controls) {
  return Object.fromEntries(controls.map(({ target, value }) => [target.name, value]));
}

/** A digit or a Latin letter: the one typed or, on AZERTY's top row and in Arabic, its place's. */
function keyOf({ key, code, shiftKey }) {
  const name = /^[a-z\d]$/i.exec(key)?.[0] ?? /^(?:Digit|Key)(.)$/.exec(code)?.[1] ?? "";
  return (shiftKey && !/\d/.test(name) ? "Shift+" : "") + name.toLowerCase();
}
