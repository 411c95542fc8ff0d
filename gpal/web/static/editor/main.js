// The entry point. Streamlit remounts components at will, so an editor outlives its mount.

import { loadStyles } from "./dom.js";
import { Editor } from "./editor.js";
import { PANELS, RATING_PANELS } from "./panels/index.js";

const editors = new Map();

/** Show the person's editor inside `parent`, and return the function that takes it out. */
export async function mount(parent, { slug, person, review, rating }) {
  const names = rating ? RATING_PANELS : PANELS;
  const sheets = [...(rating ? ["rating/form"] : []), ...names.map((name) => `panels/${name}`)];
  const styled = loadStyles("editor", ...sheets);
  const modules = await Promise.all(names.map((name) => import(`./panels/${name}.js`)));
  await styled;
  if (!parent.isConnected) return undefined;
  const name = `gpal:${slug}:${person}:${review ? "review:" : ""}`;
  if (!editors.has(name)) {
    const panels = modules.map((module) => module.default);
    editors.set(name, new Editor({ name, slug, person, review, rating, panels }));
  }
  const { life } = editors.get(name);
  life.attach(parent);
  return () => life.detach(parent);
}
