// Text reaches the page only through these helpers and `value`, so it is never read as markup.

const RTL_LETTER = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
const RTL_SCRIPTS = ["Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm"];

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Leaves equal text alone, which keeps a selection and spares screen readers a repeat. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * The `lang` and `dir` of a text in `language`, which may be null.
 * dir="auto" goes by the first letter, which misleads when Arabic opens with a brand name.
 */
export function writing(language, text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const rightToLeft = letters.filter((letter) => RTL_LETTER.test(letter)).length;
  const rtl = RTL_SCRIPTS.includes(scriptOf(language)) || rightToLeft > letters.length / 3;
  return { lang: language ?? "", dir: rtl ? "rtl" : "ltr" };
}

function scriptOf(language) {
  try {
    return new Intl.Locale(language).maximize().script;
  } catch {
    return undefined;
  }
}

const sheets = new Map();

/** Add the editor's style sheets of these names to the page, once, and wait for them. */
export function loadStyles(...names) {
  for (const name of names.filter((each) => !sheets.has(each))) {
    const link = element("link", { rel: "stylesheet", href: new URL(`${name}.css`, import.meta.url) });
    sheets.set(name, new Promise((resolve) => (link.onload = link.onerror = resolve)));
    document.head.append(link);
  }
  return Promise.all(names.map((name) => sheets.get(name)));
}
