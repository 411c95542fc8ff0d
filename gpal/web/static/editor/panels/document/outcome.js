// What the last replacement did, and the button that undoes all of it. It outlasts a reload.

import { element } from "../../dom.js";
import { isolated } from "../../tagbar.js";
import { count } from "./rows.js";

export class Outcome {
  /** It is stored under `key` as {run, title, requests}, with each request's reply by its id. */
  constructor({ storage }, key, onUndo) {
    Object.assign(this, { storage, key });
    this.text = element("span", { role: "status" });
    const undo = element("button", { type: "button", onclick: onUndo }, "Undo");
    this.root = element("div", { className: "outcome" }, this.text, undo);
    this.draw();
  }

  /** The ids of its requests, one for each page of the preview. */
  get ids() {
    return Object.keys(this.storage.get(this.key)?.requests ?? {});
  }

  /** Add a request to the replacement `run`. Its `reply` is null if none came. */
  add(run, title, id, reply) {
    const last = this.storage.get(this.key);
    const requests = { ...(last?.run === run && last.requests), [id]: reply };
    this.storage.set(this.key, { run, title, requests });
    this.draw();
  }

  clear() {
    this.storage.remove(this.key);
    this.draw();
  }

  draw() {
    const last = this.storage.get(this.key);
    this.root.hidden = !last;
    const text = last ? `${last.title}: ${inWords(Object.values(last.requests))}` : "";
    if (this.text.textContent !== text) this.text.replaceChildren(...isolated(text));
  }
}

function inWords(replies) {
  const sum = (name) => replies.reduce((total, reply) => total + (reply?.[name] ?? 0), 0);
  const [changed, undelivered] = [sum("changed"), sum("undelivered")];
  const sentences = [
    changed > undelivered && `Changed ${count(changed - undelivered, "sentence")}.`,
    undelivered &&
      `In ${count(undelivered, changed > undelivered ? "other sentence" : "sentence")}, the old ` +
        "text is still delivered until a reviewer approves your change.",
    replies.includes(null) && "The server did not answer, so some changes may have been stored.",
  ];
  return sentences.filter(Boolean).join(" ");
}
