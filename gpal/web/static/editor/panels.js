// Runs the panels, by the contract in panels/index.js. One that fails does not stop the editing.

import { bind } from "./keys.js";

const OBJECTION_MS = 2000;

export class Panels {
  commands = {};
  #panels = [];

  start(editor, classes) {
    this.#panels = classes.map((Panel) => guarded(() => new Panel(editor))).filter(Boolean);
    Object.assign(this.commands, ...this.#panels.map((panel) => panel.commands));
    for (const [name, command] of Object.entries(this.commands)) bind(name, command);
  }

  /** Call a method on each panel that has it, and give the results. */
  tell(method, ...values) {
    return this.#panels.map((panel) => guarded(() => panel[method]?.(...values)));
  }

  /** The names of the commands for which every test holds: "offered", "allowed" or both. */
  passing(...tests) {
    const passes = (command) => tests.every((test) => !command[test] || command[test]());
    return Object.keys(this.commands).filter((name) => guarded(() => passes(this.commands[name])));
  }

  /** The objections that come in time. */
  async objections(visit) {
    const late = new Promise((resolve) => setTimeout(resolve, OBJECTION_MS));
    const inTime = (answer) => Promise.race([answer, late]).catch(reportError);
    return (await Promise.all(this.tell("objection", visit).map(inTime))).filter(Boolean);
  }
}

function guarded(call) {
  try {
    return call();
  } catch (error) {
    return reportError(error);
  }
}
