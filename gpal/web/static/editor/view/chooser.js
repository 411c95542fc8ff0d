// A modal list, worked by digits, arrows, Tab or touch.

import { element } from "../dom.js";
import { composing } from "../keys.js";

const MAX_REASON = 200;

export class Chooser {
  constructor(parent, onClose) {
    this.dialog = element("dialog", { onclose: onClose, onkeydown: (event) => this.#key(event) });
    parent.append(this.dialog);
  }

  get open() {
    return this.dialog.open;
  }

  close() {
    this.dialog.close();
  }

  /** `options` are {content: nodes or strings, value}; `other` labels a field for free text. */
  show({ title, options, other, onChoose }) {
    const choose = (value) => {
      this.close();
      onChoose(value);
    };
    this.buttons = options.map(({ content, value }, i) =>
      element(
        "button",
        { type: "button", className: "option", onclick: () => choose(value) },
        element("kbd", { ariaHidden: "true" }, i < 10 ? String((i + 1) % 10) : ""),
        element("span", {}, ...content),
      ),
    );
    const cancel = element("button", { type: "button", onclick: () => this.close() }, "Cancel");
    this.dialog.ariaLabel = title;
    this.dialog.replaceChildren(
      element("p", { className: "title" }, title),
      ...this.buttons,
      ...(other ? [this.#freeText(other, choose)] : []),
      cancel,
    );
    this.dialog.showModal();
    this.dialog.querySelector("input")?.focus();
  }

  /** A digit may begin a text, so here an option's number needs Enter too. */
  #freeText(label, choose) {
    const input = element("input", { required: true, maxLength: MAX_REASON, dir: "auto" });
    const numbered = () => this.buttons.find((_, i) => input.value === String(i + 1));
    input.oninput = () => {
      for (const button of this.buttons) button.classList.toggle("picked", button === numbered());
    };
    const onsubmit = (event) => {
      event.preventDefault();
      if (numbered()) numbered().click();
      else if (input.value.trim()) choose(input.value.trim());
    };
    const field = element("label", {}, label, input);
    return element("form", { onsubmit }, field, element("button", {}, "OK"));
  }

  #key(event) {
    // The Enter that opened the list may still be held down.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    if (composing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const stops = [...this.dialog.querySelectorAll(".option, input")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // By position too: on AZERTY the top row gives digits only with Shift.
    const digit = /^\d$/.exec(event.key)?.[0] ?? /^Digit(\d)$/.exec(event.code)?.[1];
    const input = this.dialog.querySelector("input");
    if (step) {
      event.preventDefault();
      stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    } else if (input) {
      if (event.key.trim().length === 1) input.focus();
    } else if (digit) {
      event.preventDefault();
      this.buttons[(Number(digit) + 9) % 10]?.click();
    }
  }
}
