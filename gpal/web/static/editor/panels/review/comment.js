// The reviewer's comment. It goes with an approval or a correction, or sends the sentence back.

import { element, setText } from "../../dom.js";
import { commandFor, describe } from "../../keys.js";

const MAX_COMMENT = 2000;

export class Comment {
  #field = element("textarea", { id: "gpal-comment", rows: 2, maxLength: MAX_COMMENT, dir: "auto" });
  #label = element("label", { htmlFor: "gpal-comment", className: "caption" }, "Comment");
  #hint = element("p", { id: "gpal-comment-hint", className: "context", role: "status" });
  #form = element("div", { className: "review-comment" }, this.#label, this.#field, this.#hint);

  command = {
    key: "F4",
    shift: true,
    main: true,
    label: () => {
      if (!this.#visit.claim.translator) return "Comment";
      return this.#form.isConnected ? "Send back" : "Send back…";
    },
    offered: () => this.#visit?.claim.kind === "review",
    allowed: () => !this.editor.covered,
    run: () => this.#run(),
  };

  constructor(editor) {
    this.editor = editor;
    this.#field.setAttribute("aria-describedby", this.#hint.id);
    this.#field.oninput = () => this.#read();
    this.#field.onkeydown = (event) => {
      if (commandFor(event) !== "submit") return;
      event.preventDefault();
      if (!event.repeat) editor.run("submit");
    };
  }

  get #visit() {
    return this.editor.work.visit;
  }

  load(visit) {
    this.#field.value = visit?.extra.comment ?? "";
    if (this.#field.value) this.#open();
    else this.#form.remove();
  }

  escape() {
    if (!this.#form.isConnected || this.#visit.extra.comment) return false;
    if (this.#visit.paused || this.editor.covered) return false;
    this.#form.remove();
    this.editor.draw();
    this.editor.view.focus();
    return true;
  }

  /** Ctrl+Enter is a habit, and must not approve what was meant to go back. */
  objection({ claim, text, extra }) {
    if (!extra.comment || !claim.translator || text !== claim.post_edit) return undefined;
    return `This would approve the sentence. Send back (${describe("sendBack").printed}) returns it.`;
  }

  #run() {
    const { claim, extra } = this.#visit;
    if (extra.comment && claim.translator) return this.editor.submit({ send_back: true });
    if (!this.#form.isConnected) this.#open();
    else if (claim.translator) this.#say("To send it back, first say what should change.", true);
    this.editor.draw();
    this.#field.focus();
    return this.#field.scrollIntoView({ block: "nearest" });
  }

  #open() {
    this.editor.view.slots.below.prepend(this.#form);
    this.#explain();
  }

  #read() {
    const { value } = this.#field;
    this.#visit.extra.comment = value.trim() ? value : undefined;
    this.editor.work.save();
    this.#explain();
  }

  #explain() {
    const [send, keep] = ["sendBack", "submit"].map((command) => describe(command).printed);
    this.#say(
      this.#visit.claim.translator
        ? `Send back (${send}) asks for another version. Approving or correcting (${keep}) ` +
            "only passes your comment on."
        : "It is kept with your review. The file names no translator to send the sentence back to.",
    );
  }

  #say(text, trouble = false) {
    setText(this.#hint, text);
    this.#hint.classList.toggle("trouble", trouble);
  }
}
