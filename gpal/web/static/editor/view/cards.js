// What needs the person's decision: a newer version, a refused edit, or a text not delivered.

import { element } from "../dom.js";
import { withChips } from "../tagbar.js";
import { inWords } from "../work/visits.js";

export class Cards {
  #drawn = "";

  /** `run(command, argument)` is called for every button. */
  constructor(root, run) {
    Object.assign(this, { root, run });
  }

  /** `outdated` is a visit that has a newer version, or null; `refused` are letters. */
  draw({ outdated, refused, notices }) {
    const state = JSON.stringify([outdated?.id, outdated?.newer, refused, notices]);
    if (state === this.#drawn) return;
    this.#drawn = state;
    const lastOfClaim = (letter) =>
      refused.findLast(({ claim }) => claim.claim === letter.claim.claim) === letter;
    this.root.replaceChildren(
      ...(outdated ? [this.#outdated(outdated)] : []),
      ...refused.filter(lastOfClaim).map((letter) => this.#refused(letter)),
      ...notices.map((notice) => this.#notice(notice)),
    );
  }

  #outdated({ newer }) {
    return this.#card(
      "A newer version of this sentence was saved while this draft was open.",
      [labelled("Newer version", newer)],
      { "Keep the newer version": "leave", "Go on with this draft": "overrule" },
    );
  }

  #refused(letter) {
    const { claim, body, refusal, newer, sentBack } = letter;
    const comment = body.comment ? [labelled("Your comment", body.comment)] : [];
    const source = line(claim.source, "context");
    if (newer == null) {
      const choices = { "Send again": "resend", Discard: "discard" };
      return this.#card(
        `Not accepted: ${refusal}`,
        [source, line(inWords(body)), ...comment],
        choices,
        letter,
      );
    }
    const review = claim.kind === "review";
    const texts = [
      newer !== body.previous &&
        labelled("Newer version", body.ratings ? inWords({ ratings: newer }) : newer),
      labelled(review && isVerdict(body) ? "The version you read" : "Your version", inWords(body)),
    ].filter(Boolean);
    let choices = { "Keep the newer version": "withdraw", "Replace it with mine": "overwrite" };
    if (sentBack && !review) {
      choices = { "Go on with my version": "reconsider", Discard: "discard" };
    } else if (review) {
      // Only a text that has been read can be approved or sent back.
      const mine = !sentBack && !isVerdict(body) && !body.send_back;
      choices = { "Review it again": "reconsider" };
      if (mine) choices["Replace it with mine"] = "overwrite";
      choices.Discard = "discard";
    }
    return this.#card(refusal, [source, ...texts, ...comment], choices, letter);
  }

  #notice(notice) {
    return this.#card(notice.text, [line(notice.source, "context")], { OK: "dismiss" }, notice);
  }

  #card(title, content, choices, argument) {
    const button = ([label, command]) =>
      element("button", { type: "button", onclick: () => this.run(command, argument) }, label);
    return element(
      "section",
      { className: "card decision" },
      element("p", { className: "title", role: "status" }, title),
      ...content,
      element("div", { className: "choices" }, ...Object.entries(choices).map(button)),
    );
  }
}

/** Whether a review left the text as it found it. */
function isVerdict({ post_edit: text, previous }) {
  return text === previous;
}

function line(text, className = "") {
  return element("p", { className, dir: "auto", translate: false }, ...withChips(text));
}

function labelled(label, text) {
  return element("div", {}, element("div", { className: "caption" }, label), line(text));
}
