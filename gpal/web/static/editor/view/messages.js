// What the editor says about its state.

import { describe } from "../keys.js";
import { tagProblems } from "../tags.js";
import { inWords, isFromScratch, isOneLine } from "../work/visits.js";

const PROBLEMS_NAMED = 6;

export const SKIP_REASONS = [
  "The source is unclear or broken",
  "It needs more context",
  "It is outside my field",
  "It is in the wrong language",
];

export const TOO_EARLY = "Not submitted: this sentence has only just appeared.";
export const NO_LINE_BREAK =
  `This sentence is one line. ${describe("submit").printed} submits it; ` +
  "Shift+Enter adds a line break.";

// Why a draft's lease could not be renewed, by the server's reason.
const LOSSES = {
  taken: "Someone else now has this sentence too. The first version to be submitted is delivered.",
  finished:
    "Someone else has finished this sentence, and their version is delivered. " +
    "If you submit yours, it is kept with its time.",
  removed:
    "This sentence has been removed from the job. " +
    "If you submit it, your work and its time are kept, but it is not delivered.",
  ended: "This sentence is not reserved for you any more. You can still submit it.",
};

const REVIEW_LOSSES = {
  ...LOSSES,
  taken: "Another reviewer now has this sentence too.",
  reviewed: "This sentence has been reviewed in the meantime. If that changed it, you are shown how when you submit.",
};

const RATING_LOSSES = {
  taken: "Someone else now has this text too. Your rating still counts.",
  finished: "Someone else has rated this text too. Your rating still counts.",
  removed: "This text has been removed from the project.",
  ended: "This text is not reserved for you any more. You can still rate it.",
};

const AWAY = [
  "Paused while you were away",
  "The break is not counted. Just type to go on.",
  "Resume",
];

// Shown in place of the sentence: [title, explanation, button].
const CURTAINS = {
  manual: ["Paused", "The clock is stopped and your draft is kept.", "Resume"],
  ready: ["A sentence is ready", "Its clock waits for you. Press Enter to start.", "Start"],
  idle: AWAY,
  asleep: AWAY,
  elsewhere: [
    "Open in another tab",
    "Your draft and its time come with you when you continue here.",
    "Continue here",
  ],
  finished: ["All done", "Every sentence in this project is finished. Thank you."],
  reserved: [
    "The remaining sentences are reserved",
    "They are open in other editors, or assigned to others. If one comes free, it will appear here.",
  ],
  skipped: ["Nearly there", "Only sentences that you skipped are left."],
  empty: ["No sentences yet", "They will appear here once your manager has added them."],
  full: [
    "You hold too many sentences",
    "The next one comes when your edits have been accepted or an old reservation ends.",
  ],
  loading: ["Getting the next sentence…", ""],
};

const SENT_BACK = {
  title: "Nearly there",
  text: "Only what a reviewer has sent back to you is left.",
  button: "See what was sent back",
  command: "feedback",
};

const REVIEW_CURTAINS = {
  ...CURTAINS,
  finished: ["All reviewed", "Every sentence in this project is approved. Thank you."],
  waiting: [
    "Nothing to review for now",
    "The other sentences are with translators or reviewers. They will appear here as they come.",
  ],
  empty: ["Nothing to review yet", "Sentences will appear here once they have been post-edited."],
};

/** One of the editor's own messages as a rater reads it. */
export function ofTexts(message) {
  return message.replaceAll("sentence", "text").replaceAll("your edits", "your ratings");
}

const RATING_CURTAINS = Object.fromEntries(
  Object.entries(CURTAINS).map(([state, words]) => [state, words.map(ofTexts)]),
);

/** A `failure`, which is a reply of the Api, goes before the state. */
export function curtain(state, { failure, reviewing, rating, skipped, sentBack } = {}) {
  if (failure) return { title: failureTitle(failure), text: failure.error };
  if (sentBack && ["finished", "reserved"].includes(state)) return SENT_BACK;
  const curtains = rating ? RATING_CURTAINS : reviewing ? REVIEW_CURTAINS : CURTAINS;
  const [title, text, button] = curtains[state] ?? curtains.loading;
  if (!skipped || state === "loading") return { title, text, button };
  const back = `Return to a skipped ${rating ? "text" : "sentence"}`;
  return { title, text, button: back, command: "skipped" };
}

/** What the box holds, if that is not simply the MT. */
export function badge({ claim, reopened, extra }, facts) {
  if (claim.kind !== "review" && claim.review?.outcome === "returned") return "Sent back to you";
  if (reopened) return "Reopened";
  if (claim.kind === "review") return claim.translator ? `By ${claim.translator}` : "";
  if (claim.draft) return "Your skipped draft";
  if (extra.started_from === "repeat") return "Repeat: filled in from a finished sentence";
  const into = facts?.target_language ? `, into ${facts.target_language}` : "";
  return isFromScratch(claim) ? `No MT: translate this one from scratch${into}` : "";
}

export function ratingBadge({ reopened, claim }) {
  return reopened ? `You rated this before (${inWords(claim)})` : "";
}

export function ratingCaution({ lost }) {
  return lost ? (RATING_LOSSES[lost] ?? RATING_LOSSES.ended) : "";
}

/** What the person should know before they submit, for as long as it holds. */
export function caution({ claim, text, lost }) {
  const broken =
    isOneLine(claim) &&
    text.includes("\n") &&
    "Your text has a line break, and the source has none.";
  const losses = claim.kind === "review" ? REVIEW_LOSSES : LOSSES;
  return [lost && (losses[lost] ?? losses.ended), broken].filter(Boolean).join(" ");
}

/** The curtain of an Api's `denial`. `unsent` counts the sentences that only this browser has. */
export function closedCurtain(denial, unsent, rating) {
  const title = failureTitle(denial);
  if (!unsent) return { title, text: denial.error };
  const sentences = `${unsent} ${rating ? "text" : "sentence"}${unsent === 1 ? "" : "s"}`;
  const kept =
    `Your unsent work on ${sentences} is kept in this browser. ` +
    "If the project opens to you again, you carry on with it.";
  const text = `${denial.error} ${kept}`;
  return { title, text, button: "Save it as a file", command: "saveUnsent" };
}

function failureTitle({ status, refused }) {
  if (status === 409) return "This project is closed";
  if (status === 404) return "This project is gone";
  if (refused || status === 401 || status === 403) return "This project is not open to you";
  return "Waiting for the server";
}

/** {text, trouble} for the save state. */
export function saveState({ waiting, refused, error, volatile }) {
  const problems = [
    refused && `${refused} not accepted.`,
    waiting && error && `${waiting} waiting to be sent.`,
    error,
    volatile && "This browser's storage is full or blocked: keep the page open until all is sent.",
  ].filter(Boolean);
  if (problems.length) return { text: problems.join(" "), trouble: true };
  return { text: waiting ? `${waiting} waiting to be sent` : "Saved", trouble: false };
}

export function progress({ done, seconds }, reviewing) {
  const minutes = Math.round(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const time = `${hours ? `${hours} h ` : ""}${minutes % 60} min`;
  return `${done.toLocaleString("en")} ${reviewing ? "reviewed" : "done"}${minutes ? ` in ${time}` : ""}`;
}

export function tagState(problems) {
  if (!problems.length) return "All tags are in place.";
  const more = problems.length - PROBLEMS_NAMED;
  return `${problems.slice(0, PROBLEMS_NAMED).join(", ")}${more > 0 ? `, and ${more} more` : ""}.`;
}

/** Why a post-edit must be confirmed before it is submitted, if it must. */
export function objection({ claim, text }, others) {
  const again = "Submit again if that is what you mean.";
  const written = isFromScratch(claim) ? "translation" : "post-edit";
  if (!text.trim()) return `The ${written} is empty. ${again}`;
  const problems = tagProblems(claim, text);
  const doubts = problems.length ? [tagState(problems), ...others] : others;
  return doubts.length ? `Not submitted: ${doubts.join(" ")} ${again}` : null;
}
