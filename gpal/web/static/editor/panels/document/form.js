// The fields above the document: the search, the filters, and what to replace the search with.

import { element } from "../../dom.js";
import { STATES } from "./rows.js";

const FIELDS = { source: "Source only", mt: "MT only", post_edit: "Post-edits only" };

export class Form {
  replacing = false;

  constructor({ onChange, onNumber, onClose }) {
    this.onChange = onChange;
    const field = (name, properties) =>
      element("input", { ariaLabel: name, placeholder: name, autocomplete: "off", ...properties });
    const text = { type: "text", dir: "auto", maxLength: 2000, oninput: onChange };
    const button = (onclick, ...label) => element("button", { type: "button", onclick }, ...label);
    const tick = () => element("input", { type: "checkbox", onchange: onChange });
    const row = (className, ...nodes) => element("div", { className }, ...nodes);

    this.search = field("Search the document", { ...text, role: "combobox", ariaExpanded: "true" });
    this.search.setAttribute("aria-controls", "gpal-document");
    this.with = field("Replace with", text);
    [this.matchCase, this.wholeWord] = [tick(), tick()];
    this.number = field("Go to no.", { inputMode: "numeric", maxLength: 9, className: "go" });
    this.number.oninput = () => /^\d+$/.test(this.number.value) && onNumber(Number(this.number.value));
    this.number.onblur = () => (this.number.value = "");
    const select = (ariaLabel) => element("select", { ariaLabel, onchange: onChange });
    this.filters = {
      state: fill(select("State"), "Any state", Object.entries(STATES)),
      person: select("Person"),
      document: select("Document"),
      warning: select("Warning"),
      field: fill(select("Search in"), "All texts", Object.entries(FIELDS)),
    };
    this.offer({ people: [], documents: [], warnings: {} }, {});

    this.toggle = button(() => this.setReplacing(!this.replacing), "Replace");
    this.toggle.ariaExpanded = "false";
    const filters = row("filters", ...Object.values(this.filters), this.number);
    const fold = button(() => (fold.ariaExpanded = filters.classList.toggle("unfolded")), "Filters");
    Object.assign(fold, { className: "fold", ariaExpanded: "false" });
    const close = button(onClose, "Close", element("kbd", { ariaHidden: "true" }, "Esc"));
    const options = [
      element("label", {}, this.matchCase, "Match case"),
      element("label", {}, this.wholeWord, "Whole word"),
    ];
    this.options = row("bar", ...options);
    this.with.hidden = this.options.hidden = true;
    const bar = row("bar", this.search, this.with, fold, this.toggle, close);
    this.root = row("fields", bar, this.options, filters);
  }

  get query() {
    const values = Object.entries(this.filters).map(([name, { value }]) => [name, value]);
    return { q: this.search.value, ...Object.fromEntries(values) };
  }

  get narrowed() {
    const { q, state, person, document, warning } = this.query;
    return Boolean(q.trim() || state || person || document || warning);
  }

  get replacement() {
    const { q: find, person, document } = this.query;
    const options = { match_case: this.matchCase.checked, whole_word: this.wholeWord.checked };
    return { find, replacement: this.with.value, person, document, ...options };
  }

  offer({ people, documents, warnings }, { role }) {
    const pairs = (names) => names.map((name) => [name, name]);
    fill(this.filters.person, "Anyone", pairs(people));
    fill(this.filters.document, "All documents", pairs(documents));
    const checks = [["any", "With any warning"], ...Object.entries(warnings)];
    fill(this.filters.warning, "Warnings or not", checks);
    this.filters.document.hidden = documents.length < 2 && !this.filters.document.value;
    this.role = role;
  }

  focus(field = this.search) {
    field.focus();
    field.select();
  }

  setReplacing(replacing) {
    const { state, warning, field, person } = this.filters;
    this.replacing = this.toggle.ariaExpanded = replacing;
    this.with.hidden = this.options.hidden = !replacing;
    for (const node of [state, warning, field, this.number]) node.hidden = replacing;
    person.hidden = replacing && this.role === "translator";
    this.focus(replacing && this.search.value ? this.with : this.search);
    this.onChange();
  }
}

/** Give a list its options. The one in force stays, so that the list says what is filtered. */
function fill(select, all, pairs) {
  const { value } = select;
  const gone = value && !pairs.some(([each]) => each === value) ? [[value, value]] : [];
  const options = [["", all], ...pairs, ...gone];
  select.replaceChildren(...options.map(([each, label]) => new Option(label, each)));
  select.value = value;
  return select;
}
