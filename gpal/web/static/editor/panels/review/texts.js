// Reviews and versions as elements, with their changes marked.

import { diff } from "../../diff.js";
import { element, writing } from "../../dom.js";
import { withChips } from "../../tagbar.js";

const DEEDS = {
  edited: "Edited",
  imported: "Imported work",
  approved: "Approved",
  corrected: "Corrected",
  returned: "Sent back",
  replaced: "Changed with Replace",
};

const WHEN = { dateStyle: "medium", timeStyle: "short" };

export class Texts {
  /** `facts` is the desk, which gives the languages; `tags` describes the sentence's own tags. */
  constructor(facts, tags) {
    Object.assign(this, { facts, tags });
  }

  note(title, ...content) {
    const caption = element("p", { className: "caption" }, ...[title].flat());
    return element("div", { className: "review-note" }, caption, ...content.filter(Boolean));
  }

  remark(text) {
    return element("p", { className: "context" }, text);
  }

  source(text) {
    const look = { className: "context", translate: false, ...writing(this.facts?.source_lang, text) };
    return element("p", look, ...withChips(text, this.tags));
  }

  changes(before, after) {
    const runs = diff(before, after).flatMap(({ kind, text }) => {
      const nodes = withChips(text, this.tags);
      return kind === "same" ? nodes : element(kind, {}, ...nodes);
    });
    return element("p", { translate: false, ...writing(this.facts?.target_lang, after) }, ...runs);
  }

  /** Who did what, their comment and, if they changed the text, how. */
  review({ outcome, by, comment, before, text }) {
    const deed = by ? [`${DEEDS[outcome]} by `, element("bdi", {}, by)] : [DEEDS[outcome]];
    const note = this.note(
      element("span", {}, ...deed),
      comment && element("p", { className: "comment", dir: "auto" }, comment),
      text !== before && this.changes(before, text),
    );
    note.dataset.outcome = outcome;
    return note;
  }

  /** A sentence's versions, each against the text that its person found. */
  versions(mt, versions) {
    const notes = mt ? [this.note("MT", this.changes(mt, mt))] : [];
    let before = mt;
    for (const { kind, at, ...version } of versions) {
      const note = this.review({ ...version, outcome: kind, before });
      if (at) note.firstChild.append(element("time", {}, new Date(at * 1000).toLocaleString("en-GB", WHEN)));
      notes.push(note);
      if (kind !== "returned") before = version.text; // The text of a send-back is only advice.
    }
    return notes;
  }
}
