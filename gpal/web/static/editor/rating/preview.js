// The rating form on a manager's page. It can be tried, and stores nothing.

import { element, loadStyles, setText } from "../dom.js";
import { instructionsCard } from "../panels/instructions.js";
import { RatingForm } from "./form.js";

/** `project` is as the form takes it, with `instructions` and the `texts` of a few rows. */
export async function mount(parent, project) {
  await loadStyles("editor", "rating/form", "panels/instructions");
  const drawn = JSON.stringify(project);
  if (parent.querySelector(".gpal-editor")?.drawn === drawn) return;
  let row = 0;
  const show = () => form.load(project, { texts: project.texts[row % project.texts.length] }, {});
  const submit = () => {
    if (!form.check()) return;
    row += 1;
    show();
    form.field.focus();
  };
  const form = new RatingForm({ onChange() {}, onSubmit: submit });
  form.root.onkeydown = (event) => {
    if (form.press(event)) event.preventDefault();
    event.stopPropagation(); // from Streamlit
  };
  show();
  const instructions = instructionsCard();
  setText(instructions.lastChild, project.instructions);
  instructions.hidden = !project.instructions;
  instructions.classList.add("unread");
  const div = (className, ...children) => element("div", { className }, ...children);
  const button = element("button", { type: "button", className: "primary", onclick: submit }, "Submit");
  const main = div("main", div("card", form.root), div("commands", button));
  const root = div("gpal-editor", div("bench", main, div("rail", div("side", instructions))));
  parent.querySelector(".gpal-editor")?.remove();
  parent.append(Object.assign(root, { drawn }));
}
