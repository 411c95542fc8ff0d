// The server's warnings about the text in the box.
//
// Submit waits for those of the very text that it sends. They are asked for at the first gap in
// the typing, and as Ctrl or a finger goes down, so as a rule they are there already.

import { element } from "../dom.js";
import { isolated, withChips } from "../tagbar.js";
import { tagProblems } from "../tags.js";

const GAP_MS = 200;
const SHOW_MS = 400; // so that a half-typed word is not warned of
const MAX_LATE = 3;

export default class Checks {
  #request = null; // {text, answer}: the latest one for the visit on show
  #shown = null; // {text, warnings}
  #late = []; // {claim, warnings}, for sentences that had gone when their warnings came
  #withRepeats = new Set(); // segments whose repeats the editor has offered to correct
  #timeout = null;

  commands = {
    warnings: {
      key: "F8",
      shift: true,
      label: "Warnings",
      offered: () => this.#options().length > 0,
      run: () =>
        this.editor.chooser.show({
          title: "Warnings",
          options: this.#options(),
          onChoose: (act) => act(),
        }),
    },
  };

  constructor(editor) {
    this.editor = editor;
    this.list = element("ul", { className: "warnings", ariaLabel: "Warnings", hidden: true });
    this.notices = element("div", { className: "late-warnings", role: "status", hidden: true });
    this.list.dataset.testid = "warnings";
    this.notices.dataset.testid = "late-warnings";
    // The caret, and with it a phone's keyboard, stays in the text.
    this.list.onmousedown = this.notices.onmousedown = (event) => event.preventDefault();
    const { root, slots, parts } = editor.view;
    slots.warnings.append(this.list);
    slots.banner.append(this.notices);
    const askAhead = () => editor.timer && this.#ask(editor.work.visit);
    parts.commands.addEventListener("pointerdown", askAhead);
    root.addEventListener("keydown", ({ key }) => ["Control", "Meta"].includes(key) && askAhead());
  }

  load(visit) {
    clearTimeout(this.#timeout);
    this.#request = this.#shown = null;
    this.#drawList();
    if (!visit) return;
    this.#forget(visit.claim);
    this.#timeout = setTimeout(() => this.#check(visit), GAP_MS / 2);
  }

  changed(visit) {
    clearTimeout(this.#timeout);
    this.#timeout = setTimeout(() => {
      this.#ask(visit);
      this.#timeout = setTimeout(() => this.#check(visit), SHOW_MS - GAP_MS);
    }, GAP_MS);
  }

  draw() {
    const { work, api } = this.editor;
    this.notices.hidden = !this.#late.length || !work.mine || Boolean(api.denial);
  }

  async objection(visit) {
    const [first, ...more] = standing(await this.#check(visit));
    if (!more.length) return first?.message;
    return `${first.message} There are ${more.length + 1} warnings in all.`;
  }

  submitted(visit, fields) {
    if (this.#shown?.text !== visit.text && !fields?.send_back) this.#warnLate(visit);
  }

  acknowledged({ action, claim }, receipt) {
    if (action === "edits") this.#withRepeats[receipt.repeats ? "add" : "delete"](claim.segment);
  }

  async #warnLate(visit) {
    const { claim } = visit;
    const [all] = await Promise.all([this.#ask(visit), this.editor.outbox.sent]);
    // The offer to correct its repeats says the same, and mends it.
    const isOffered = ({ check }) => check === "consistency" && this.#withRepeats.has(claim.segment);
    const warnings = standing(all).filter((warning) => !isOffered(warning));
    if (!warnings.length || this.editor.work.visit?.claim.segment === claim.segment) return;
    this.#late = [...this.#late, { claim, warnings }].slice(-MAX_LATE);
    this.#drawNotices();
    this.editor.draw();
  }

  /** A promise of the warnings of a visit's text, or of null if the server does not answer. */
  #ask({ claim, text }) {
    if (this.#request?.text === text) return this.#request.answer;
    const { api } = this.editor;
    const request = (this.#request = { text });
    const path = `${api.project}/segments/${claim.segment}/warnings`;
    request.answer = api.call("POST", path, { text }).then(({ body }) => {
      if (!body && this.#request === request) this.#request = null;
      return body?.warnings.filter((each) => !isSaid(each, claim, text)) ?? null;
    });
    return request.answer;
  }

  /** Ask for a visit's warnings, and list them if its text still stands when they come. */
  async #check(visit) {
    const { text } = visit;
    const warnings = await this.#ask(visit);
    if (this.editor.work.visit !== visit || visit.text !== text) return warnings;
    if (warnings === this.#shown?.warnings) return warnings;
    this.#shown = warnings && { text, warnings };
    this.#drawList();
    this.editor.draw();
    return warnings;
  }

  async #toggle(warning) {
    const { api, work, view } = this.editor;
    const { visit } = work;
    const path = `${api.project}/segments/${visit.claim.segment}/dismissals/${warning.key}`;
    warning.dismissed = !warning.dismissed;
    view.notify("");
    view.focus();
    this.#drawList();
    const reply = await api.call(warning.dismissed ? "PUT" : "DELETE", path);
    if (reply.ok || work.visit !== visit) return;
    warning.dismissed = !warning.dismissed;
    view.notify(reply.error);
    this.#drawList();
  }

  async #reopen({ segment }) {
    await this.editor.outbox.sent;
    const reply = await this.editor.open({ segment });
    if (reply.body) return;
    const late = this.#late.find(({ claim }) => claim.segment === segment);
    if (late) late.error = reply.error;
    this.#drawNotices();
  }

  #forget({ segment }) {
    const others = this.#late.filter(({ claim }) => claim.segment !== segment);
    if (others.length === this.#late.length) return;
    this.#late = others;
    this.#drawNotices();
  }

  #options() {
    const here = this.editor.covered ? [] : (this.#shown?.warnings ?? []);
    return [
      ...here.map((warning) => ({
        content: [`${action(warning)}: `, ...withChips(warning.message)],
        value: () => this.#toggle(warning),
      })),
      ...this.#late.flatMap(({ claim }) => [
        { content: ["Reopen", sourceLine(claim)], value: () => this.#reopen(claim) },
        { content: ["Leave as it is", sourceLine(claim)], value: () => this.#forget(claim) },
      ]),
    ];
  }

  #drawList() {
    const rows = (this.#shown?.warnings ?? []).map((warning) =>
      element(
        "li",
        { className: warning.dismissed ? "dismissed" : "" },
        element("span", {}, ...isolated(warning.message)),
        button(action(warning), () => this.#toggle(warning)),
      ),
    );
    this.list.replaceChildren(...rows);
    this.list.hidden = !rows.length;
  }

  #drawNotices() {
    const cards = this.#late.map(({ claim, warnings, error = "" }) => {
      const said = `Submitted with a warning. ${warnings.map((each) => each.message).join(" ")}`;
      return element(
        "section",
        { className: "card" },
        element("div", {}, element("p", {}, ...isolated(`${said} ${error}`)), sourceLine(claim)),
        button("Reopen", () => this.#reopen(claim)),
        button("Leave as it is", () => this.#forget(claim)),
      );
    });
    this.notices.replaceChildren(...cards);
    this.draw();
  }
}

function standing(warnings) {
  return (warnings ?? []).filter((warning) => !warning.dismissed);
}

/** Whether the editor says this itself, as it does even offline. */
function isSaid({ check, message }, claim, text) {
  if (check !== "tags") return check === "empty" && !text.trim();
  return tagProblems(claim, text).includes(message.slice(0, -1));
}

function action({ dismissed }) {
  return dismissed ? "Restore" : "Dismiss";
}

function button(label, onclick) {
  return element("button", { type: "button", onclick }, label);
}

function sourceLine({ source }) {
  return element("span", { className: "line context", dir: "auto" }, ...withChips(source));
}
