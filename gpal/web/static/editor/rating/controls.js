// The control of one target: a row of choices, or a number with a slider.
//
// Both have a `root`, a `field` that takes the focus, a `value` that is undefined until the rater
// gives one, and a `problem` that says what is wrong with the value, or is empty.

import { newId } from "../api.js";
import { element, setText, writing } from "../dom.js";

const MOST_POINTS = 11;
const SLIDER_STEPS = 100;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const SPARE_KEYS = [...LETTERS, ...LETTERS.map((letter) => `Shift+${letter}`)];

/** `onInput(isFinal)` is called for each change. One key or one tap on a choice is final. */
export function controlFor(target, value, onInput) {
  const { classes, low, high } = target;
  if (classes.length) return new Choices(target, classes, value, onInput);
  const points = high - low + 1;
  // From 0 or -1 to 1, the fractions are meant too.
  const isWhole = Number.isInteger(low) && Number.isInteger(high) && (low < -1 || high > 1);
  if (!isWhole || points > MOST_POINTS) return new NumberField(target, value, onInput);
  return new Choices(target, Array.from({ length: points }, (_, i) => low + i), value, onInput);
}

class Control {
  #error = element("p", { className: "error", id: newId(), role: "alert" });
  #endsId = newId();

  /** A scale runs in the direction of its words. */
  constructor(target) {
    const words = [target.name, target.low_label, target.high_label, ...target.classes];
    this.target = target;
    this.root = element("div", { className: "target", dir: writing(null, words.join(" ")).dir });
  }

  /** Fill the control: its `field`, which may be among the `parts`, is the one with the name. */
  assemble(field, ...parts) {
    this.field = field;
    field.setAttribute("aria-describedby", `${this.#endsId} ${this.#error.id}`);
    this.root.append(...parts, this.#error);
  }

  /** The line under a scale that names its ends. */
  ends() {
    const { low, high, low_label: lowWords, high_label: highWords } = this.target;
    const end = (number, words) => element("span", {}, element("bdi", {}, `${number}`), ` ${words}`);
    const ends = [end(low, lowWords), end(high, highWords)];
    return element("div", { className: "ends", id: this.#endsId }, ...ends);
  }

  complain(text) {
    setText(this.#error, text);
    this.field.ariaInvalid = text ? "true" : null;
  }
}

class Choices extends Control {
  #options;

  constructor(target, values, value, onInput) {
    super(target);
    const [name, keys] = [newId(), keysFor(values)];
    this.#options = values.map((each, i) => {
      const radio = element("input", { type: "radio", name, value: each, checked: each === value });
      radio.setAttribute("aria-keyshortcuts", keys[i]);
      // Arrows and the space bar click too, but with no `detail`.
      radio.onclick = ({ detail }) => onInput(detail > 0);
      const hint = keys[i] === String(each) ? [] : [keys[i].replace("Shift+", "⇧").toUpperCase()];
      const label = element(
        "label",
        { className: "choice" },
        radio,
        element("kbd", { ariaHidden: "true" }, ...hint),
        element("bdi", {}, String(each)),
      );
      return { value: each, key: keys[i], radio, label };
    });
    const title = element("div", { className: "name", id: newId() }, target.name);
    const className = target.classes.length ? "classes" : "points";
    const labels = this.#options.map(({ label }) => label);
    // The group takes the focus: on its first choice, the focus would look like an answer.
    const group = element("div", { className, role: "radiogroup", tabIndex: -1 }, ...labels);
    group.setAttribute("aria-labelledby", title.id);
    this.assemble(group, title, group, target.low_label || target.high_label ? this.ends() : "");
  }

  get value() {
    return this.#options.find(({ radio }) => radio.checked)?.value;
  }

  get problem() {
    return this.value === undefined ? "Choose one." : "";
  }

  /** The radio button that has this key, if any. */
  radioFor(key) {
    return this.#options.find((option) => option.key === key)?.radio;
  }
}

/** A choice that is a digit has that key. Then no other has a digit, but for 0 as 10. */
function keysFor(values) {
  const names = values.map(String);
  const isDigit = (name) => /^\d$/.test(name);
  const spare = [...(names.some(isDigit) ? "" : "1234567890"), ...SPARE_KEYS];
  const tenIsZero = names.includes("9") && !names.includes("0");
  return names.map((name) => (isDigit(name) ? name : name === "10" && tenIsZero ? "0" : spare.shift()));
}

class NumberField extends Control {
  #slider;

  constructor(target, value, onInput) {
    super(target);
    const { name, low, high } = target;
    // Not type="number", which drops a decimal comma in silence. A phone's pad has no minus.
    const inputMode = low < 0 ? "text" : "decimal";
    const typing = { inputMode, autocomplete: "off", enterKeyHint: "go", maxLength: 24, dir: "ltr" };
    const field = element("input", { id: newId(), value: value ?? "", ...typing });
    const step = 10 ** Math.floor(Math.log10((high - low) / SLIDER_STEPS));
    const isWhole = Number.isInteger(low) && Number.isInteger(high) && high - low >= MOST_POINTS;
    const range = { type: "range", min: low, max: high, step: isWhole ? Math.max(step, 1) : step };
    // It is the pointer's way to fill the field, which is the one control that has the name.
    const slider = (this.#slider = element("input", { ...range, tabIndex: -1, ariaHidden: "true" }));
    const changed = () => {
      this.#follow();
      onInput(false);
    };
    field.oninput = changed;
    field.onfocus = () => field.select();
    field.onblur = () => this.value === undefined || this.complain(this.problem);
    // A tap where the hidden thumb rests changes nothing, and so gives no input.
    slider.oninput = slider.onpointerup = () => {
      field.value = slider.value;
      changed();
    };
    const title = element("label", { className: "name", htmlFor: field.id }, name);
    this.assemble(field, title, element("div", { className: "number" }, field, slider, this.ends()));
    this.#follow();
  }

  /** The number, or else the text that was typed. */
  get value() {
    const typed = this.field.value.trim();
    return typed ? (numberIn(typed) ?? typed) : undefined;
  }

  get problem() {
    const { low, high } = this.target;
    const { value } = this;
    if (typeof value === "number" && low <= value && value <= high) return "";
    const wanted = `Give a number from ${low} to ${high}`;
    return value === undefined ? `${wanted}.` : `${wanted}, not “${this.field.value.trim()}”.`;
  }

  /** The thumb shows only where there is a rating. */
  #follow() {
    this.#slider.classList.toggle("untouched", Boolean(this.problem));
    if (!this.problem) this.#slider.value = this.value;
  }
}

/** Read a decimal comma, any minus, and Arabic, Persian or full-width digits. Null if no number. */
function numberIn(text) {
  const plain = text
    .normalize("NFKC")
    .replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16)
    .replace(/[,٫]/, ".")
    .replace(/^[−–]/, "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : null;
}
