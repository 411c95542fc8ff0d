// The buttons of the commands, each with its key. On a phone the toolbar folds behind More.

import { element, setText } from "../dom.js";
import { describe } from "../keys.js";

export class Toolbar {
  #buttons = new Map();

  /** `rows` are the elements that hold buttons; `run(command)` is called for each press. */
  constructor(rows, run, keys) {
    Object.assign(this, { rows, run, keys });
    // The caret, and with it a phone's keyboard, stays in the text.
    for (const row of Object.values(rows)) row.onmousedown = (event) => event.preventDefault();
    const more = element("button", { type: "button", className: "more" }, "More");
    more.ariaExpanded = "false";
    more.onclick = () => {
      more.ariaExpanded = String(rows.tools.classList.toggle("unfolded"));
      rows.tools.scrollIntoView({ block: "nearest" });
    };
    rows.commands.append(more);
  }

  add(row, command) {
    const button = element("button", { type: "button", onclick: () => this.run(command) });
    button.dataset.command = command;
    button.append(element("span", {}));
    const key = describe(command, this.keys);
    if (key) {
      button.setAttribute("aria-keyshortcuts", key.aria);
      button.append(element("kbd", { ariaHidden: "true" }, key.printed));
    }
    this.rows[row].insertBefore(button, this.rows[row].querySelector(".more"));
    this.#buttons.set(command, button);
    return button;
  }

  /** A command with no entry in `labels` is hidden. */
  draw(labels, allowed) {
    for (const [command, button] of this.#buttons) {
      button.hidden = !labels[command];
      button.disabled = !allowed.includes(command);
      setText(button.firstChild, labels[command] ?? "");
    }
  }
}
