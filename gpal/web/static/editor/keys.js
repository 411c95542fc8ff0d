// Shortcuts. None uses a letter or Alt: browsers own most Ctrl+letter pairs, Option and AltGr
// type characters, and Streamlit listens for bare letters. A rating form has keys of its own.

const MOD = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl";
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"];

const KEYS = {
  submit: { key: "Enter", mod: true },
  skip: { key: "Enter", mod: true, shift: true },
  cancel: { key: "Enter", mod: true, shift: true }, // in place of skip, once reopened
  pause: { key: "Escape" },
  recent: { key: "F2" },
  skipped: { key: "F2", mod: true },
  restore: { key: "F4" },
  nextTag: { key: "F8" },
  chooseTag: { key: "F9" },
};

export function bind(command, { key, mod, shift }) {
  if (key) KEYS[command] = { key, mod, shift };
}

/** Whether an input method is using this key. Safari says so only by the legacy code. */
export function composing(event) {
  return event.isComposing || event.keyCode === 229;
}

/** The name of the command that a keydown asks for, if any. */
export function commandFor(event) {
  if (composing(event) || event.altKey) return undefined;
  return Object.keys(KEYS).find((name) => {
    const { key, mod = false, shift = false } = KEYS[name];
    const held = (event.ctrlKey || event.metaKey) === mod && event.shiftKey === shift;
    return held && event.key === key;
  });
}

export function isKeystroke(event) {
  return !MODIFIERS.includes(event.key) && !commandFor(event);
}

/** A command's key as printed on its button, and as aria-keyshortcuts spells it. */
export function describe(command, own = {}) {
  const { key, mod, shift } = own[command] ?? KEYS[command] ?? {};
  if (!key) return null;
  const spell = (modifier, name) => [mod && modifier, shift && "Shift", name].filter(Boolean);
  return {
    printed: spell(MOD, key === "Escape" ? "Esc" : key).join("+"),
    aria: spell(MOD === "Ctrl" ? "Control" : "Meta", key).join("+"),
  };
}
