// The entry point. Streamlit remounts components at will, so an editor outlives its mount.

import { Editor } from "./editor.js";

const editors = new Map();

const styled = new Promise((resolve) => {
  const link = document.createElement("link");
  link.rel = "stylesheet";
  link.href = new URL("editor.css", import.meta.url);
  link.onload = link.onerror = resolve;
  document.head.append(link);
});

/** Show the person's editor inside `parent`, and return the function that takes it out. */
export async function mount(parent, slug, person) {
  await styled;
  if (!parent.isConnected) return undefined;
  const name = `gpal:${slug}:${person}:`;
  if (!editors.has(name)) editors.set(name, new Editor(name, slug, person));
  const editor = editors.get(name);
  editor.attach(parent);
  return () => editor.detach(parent);
}
