// The view of a rating project.

import { RatingForm } from "../rating/form.js";
import { RATING } from "./markup.js";
import { View } from "./view.js";

const BUTTONS = {
  commands: ["submit", "back", "skip", "cancel"],
  tools: ["pause", "recent", "skipped"],
};
const KEYS = { submit: { key: "Enter" }, back: { key: "Backspace" } };

export class RatingView extends View {
  constructor(run) {
    super(run, RATING, BUTTONS, KEYS);
    this.form = new RatingForm({
      onChange: () => run("rate"),
      onSubmit: (isAnswer) => run("submit", isAnswer),
    });
    this.parts.sentence.append(this.form.root);
  }

  get home() {
    return this.form.field;
  }

  fill(visit, { facts }) {
    if (visit && facts) this.form.load(facts, visit.claim, visit.ratings);
    else this.form.load({ targets: [], text_columns: [] }, { texts: [] }, {});
  }

  inView() {
    const target = this.home.closest(".target") ?? this.form.passage;
    return [target, this.form.passage, this.parts.badge];
  }
}
