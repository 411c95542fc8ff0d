// Tells the server which drafts have been touched. A form's values reach it only with a submit.

const DRAFT = "st-key-draft-";
// These can change with no `input` event.
const PICKERS = ".stCheckbox, .stRadio, .stNumberInput, .stSelectbox, .stMultiSelect";
const BUTTONS = ".stButton, .stFormSubmitButton";

function draftOf({ target }) {
  const names = target.closest?.(`[class*="${DRAFT}"]`)?.classList ?? [];
  return [...names].find((name) => name.startsWith(DRAFT))?.replace("st-key-", "");
}

/** Call `report` with the keys of all touched drafts, whenever there is one more. */
function reportTouches(report) {
  const isListening = Boolean(window.gpalReportTouches);
  window.gpalReportTouches = report;
  if (isListening) return;
  const touched = new Set();
  const touch = (event) => {
    const draft = draftOf(event);
    if (!draft || touched.has(draft)) return;
    touched.add(draft);
    window.gpalReportTouches([...touched]);
  };
  const pick = (event) => {
    if (event.target.closest?.(PICKERS) && !["Enter", "Tab"].includes(event.key)) touch(event);
  };
  // The second half of a double click must not answer the refusal that the first half met.
  const clickOnce = (event) => {
    if (event.detail > 1 && draftOf(event) && event.target.closest(BUTTONS)) event.stopPropagation();
  };
  const listeners = { input: touch, pointerdown: pick, keydown: pick, click: clickOnce };
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, true);
}
