// A sentence as a row of the document, and the words for its state.

import { element, writing } from "../../dom.js";
import { withMarks } from "../../tagbar.js";

export const STATES = {
  free: "Free",
  held: "In progress",
  skipped: "Skipped by you",
  translated: "Translated",
  returned: "Sent back",
  reviewed: "Reviewed",
  timed: "Timed, no text",
};

const WITHHELD = "Hidden for now: you may be asked to do this sentence too.";

export function count(n, noun) {
  return n.toLocaleString("en") + (noun ? ` ${noun}${n === 1 ? "" : "s"}` : "");
}

/** The rows as they will be once the outbox is sent. */
export function withUnsent(rows, { outbox, desk }) {
  const letters = new Map(outbox.waiting.map((letter) => [letter.claim.segment, letter]));
  return rows.map((row) => {
    const { action, claim, body } = letters.get(row.segment) ?? {};
    if (action === "skip" && row.state === "held") return { ...row, state: "skipped", person: null };
    if (action !== "edits") return row;
    if (body.send_back) return { ...row, state: "returned", unsent: true };
    const reviewed = claim.kind === "review";
    const state = reviewed ? "reviewed" : "translated";
    const person = reviewed ? row.person : desk.facts.translator;
    const texts = { post_edit: body.post_edit, delivered: body.post_edit };
    const matches = { source: row.matches.source, mt: row.matches.mt };
    return { ...row, ...texts, state, person, matches, warnings: [], unsent: true };
  });
}

/** With `heading`, the row begins a document and names it. */
export function sentenceRow(row, { desk: { facts }, work }, heading) {
  const { matches, post_edit: postEdit } = row;
  const text = (name, className, language = facts.target_lang) => {
    const marked = withMarks(row[name], null, ranges(row[name], matches[name]));
    return element("p", { className, ...writing(language, row[name]) }, ...marked);
  };
  const aside = (label, name) => [element("small", {}, label), text(name, "context")];
  const target = [postEdit === null ? text("mt", "raw") : text("post_edit", "")];
  if (isWithheld(row)) target.push(element("small", {}, WITHHELD));
  if (postEdit === "") target.push(element("small", {}, "Left empty"));
  if (row.delivered !== postEdit) target.push(...aside("Delivered until reviewed", "delivered"));
  if (postEdit !== null && matches.mt && !matches.post_edit) target.push(...aside("MT", "mt"));
  const warnings = row.warnings.map(({ message }) => element("p", { className: "flag" }, message));
  const state = row.segment === work.visit?.claim.segment ? "Open now" : STATES[row.state];
  const status = [
    element("span", { className: `state ${row.state}` }, state),
    element("bdi", {}, row.person ?? ""),
    row.unsent ? element("span", { className: "flag" }, "Not sent yet") : "",
  ];
  return element(
    "div",
    { id: `gpal-row-${row.segment}`, className: row.opens ? "row opens" : "row", role: "option" },
    heading && row.document ? element("bdi", { className: "heading" }, row.document) : "",
    element("span", { className: "number" }, String(row.number)),
    text("source", "", facts.source_lang),
    element("div", { className: "target" }, ...target, ...warnings),
    element("div", { className: "status" }, ...status),
  );
}

/** Why a row does not open. */
export function whyClosed({ state, person, post_edit: postEdit }, reviewing) {
  if (state === "held") return `${person} has this sentence open.`;
  if (["free", "skipped"].includes(state)) return "This sentence is not translated yet.";
  if (isWithheld({ state, post_edit: postEdit })) return WITHHELD;
  if (postEdit === null) return "This sentence was imported as finished, with no text to work on.";
  if (reviewing) return "Somebody else is reviewing this sentence.";
  return `${person ?? "Somebody else"} finished this sentence. Only they or a reviewer can change it.`;
}

/** Whether a comparison keeps somebody else's text from the reader. */
function isWithheld({ state, post_edit: postEdit }) {
  return postEdit === null && ["translated", "returned", "reviewed"].includes(state);
}

/** The server counts code points, and JavaScript UTF-16 units. */
function ranges(text, spans = []) {
  const points = spans.length ? [...text] : [];
  const at = (n) => points.slice(0, n).join("").length;
  return spans.map(([start, end]) => ({ start: at(start), end: at(end), className: "found" }));
}
