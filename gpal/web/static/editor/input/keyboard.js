// Turns keys and typing into commands, text and time.

import { commandFor, composing, isKeystroke } from "../keys.js";
import { NO_LINE_BREAK } from "../view/messages.js";
import { isPausedByItself } from "../work/timer.js";
import { isOneLine, isTouched } from "../work/visits.js";
import { allowed } from "./commands.js";
import { onRatingKey } from "./rating.js";

export function listenToInput(editor) {
  const { root } = editor.view;
  addEventListener("keydown", (event) => onKey(editor, event), { capture: true });
  root.addEventListener("keydown", (event) => event.stopPropagation()); // from Streamlit
  root.addEventListener("pointerdown", ({ target }) => {
    if (target.closest("dialog")) wake(editor);
    editor.noteInput();
  });
  // Fields keep the focus behind a pause that came by itself, for input that has no keydown.
  for (const type of ["beforeinput", "compositionstart"]) {
    root.addEventListener(type, () => wake(editor));
  }
  root.addEventListener("input", ({ target }) => {
    editor.noteInput();
    if (editor.timer && target === editor.view.textarea) editor.readText();
  });
}

function wake(editor) {
  if (editor.work.mine && isPausedByItself(editor.work.visit)) editor.run("resume");
}

function onKey(editor, event) {
  const { view, work } = editor;
  const foreign =
    !view.root.contains(event.target) && event.target.closest?.("input, [role=dialog]");
  if (!view.root.isConnected || foreign) return;
  editor.noteInput();
  if (view.root.querySelector("dialog[open]")) return wake(editor);
  const asked = commandFor(event);
  const command = asked === "skip" && work.visit?.reopened ? "cancel" : asked;
  const inForm = event.target === view.textarea || event.target.closest?.(".rating");
  const inField = !inForm && event.target.matches?.("input, textarea, select");
  if (command && !(inField && event.key === "Enter")) {
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (command === "pause") escape(editor, inField);
    else editor.run(command);
    return;
  }
  if (editor.rating && !work.visit?.paused) return onRatingKey(editor, event);
  if (!editor.timer || editor.covered) return;
  const isEnter = event.key === "Enter" && !event.shiftKey && !composing(event);
  if (work.visit.paused) {
    // Nothing is typed into a sentence that has not been seen.
    const starts = isEnter && !event.repeat && !event.target.matches("button, a");
    const isReady = work.visit.paused === "ready";
    if (!(isReady ? starts : resumes(event, inField || event.target === view.textarea))) return;
    // The field has the focus again by the time that the browser types the key.
    editor.run("resume");
    event.stopPropagation();
    // A rater has not seen the text yet, so their key is no answer.
    if (isEnter || editor.rating) return event.preventDefault();
  }
  if (document.activeElement !== view.textarea) return;
  if (isKeystroke(event)) editor.timer.time.keystrokes += 1;
  if (isEnter && isOneLine(work.visit.claim)) {
    event.preventDefault();
    view.notify(NO_LINE_BREAK);
  }
}

/** Whether a key ends a pause. On a button, Enter and the space bar are left to press it. */
function resumes({ key, ctrlKey, metaKey, altKey }, inField) {
  if (key === "Enter" || key === " ") return inField;
  const shortcut = metaKey || (ctrlKey && !altKey); // Windows reports AltGr as Ctrl+Alt.
  return !shortcut && ([...key].length === 1 || key === "Dead");
}

/** Close the innermost thing that is open, or else pause or resume. */
function escape(editor, inField) {
  const { visit } = editor.work;
  if (!editor.covered && allowed(editor).includes("resume")) return editor.run("resume");
  if (editor.panels.tell("escape").includes(true)) return;
  if (editor.covered) editor.uncover();
  else if (inField) editor.view.focus();
  else editor.run(visit?.reopened && !isTouched(visit) ? "cancel" : "pause");
}
