// The entry point. Streamlit remounts components at will, so an editor outlives its mount.

import { loadStyles } from "./dom.js";
import { Editor } from "./editor.js";
import { PANELS, RATING_PANELS } from "./panels/index.js";

const editors = new Map();

/** Load the task's styles and panels, and make the editor. */
async function create(desk) {
  const names = desk.rating ? RATING_PANELS : PANELS;
  const sheets = [...(desk.rating ? ["rating/form"] : []), ...names.map((name) => `panels/${name}`)];
  const styled = loadStyles("editor", ...sheets);
  const modules = await Promise.all(names.map((name) => import(`./panels/${name}.js`)));
  await styled;
  return new Editor({ ...desk, panels: modules.map((module) => module.default) });
}

/** Show the person's editor inside `parent`, and return the function that takes it out. */
export async function mount(parent, { slug, person, review = false, rating = false }) {
  const name = `gpal:${slug}:${person}:${review ? "review:" : ""}`;
  if (!editors.has(name)) editors.set(name, create({ name, slug, person, review, rating }));
  const { life } = await editors.get(name);
  if (!parent.isConnected) return undefined;
  life.attach(parent);
  return () => life.detach(parent);
}
