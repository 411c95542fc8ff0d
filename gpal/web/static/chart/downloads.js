// The buttons that save a chart as an image or as data. Everything is made in the browser.

const WIDTH = 900;
const LEAST_HEIGHT = 420;

/** `plot` has the drawn `element`, and the chart's `name` and `label`. */
export function downloads(plot) {
  const row = Object.assign(document.createElement("div"), { className: "gpal-downloads" });
  row.role = "group";
  row.append(Object.assign(document.createElement("span"), { textContent: "Save as" }));
  for (const format of ["png", "svg", "csv"]) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", textContent: format.toUpperCase() });
    button.onclick = () => save(plot, format);
    row.append(button);
  }
  return row;
}

async function save(plot, format) {
  // A file leaves its page behind, so it takes the page's marks, such as "Synthetic times".
  const marks = [...document.querySelectorAll(".gpal-mark")].map((mark) => mark.textContent);
  const said = [...new Set(marks.map((mark) => mark.toLowerCase()))];
  const title = plot.label + (said.length ? ` (${said.join(", ")})` : "");
  const href =
    format === "csv"
      ? URL.createObjectURL(new Blob([plot.element.layout.meta.csv], { type: "text/csv;charset=utf-8" }))
      : await image(plot.element, title, format);
  const download = `${[plot.name, ...said].join("-").replaceAll(" ", "-")}.${format}`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The chart as it is zoomed, with a title and on white, whatever the page's theme. */
function image({ data, layout }, title, format) {
  const text = title.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const framed = {
    ...layout,
    title: { text, x: 0, xref: "paper", y: 1, yanchor: "top", pad: { t: 16 } },
    margin: { l: 60, r: 24, t: 76, b: 56 },
    paper_bgcolor: "#fff",
    plot_bgcolor: "#fff",
  };
  const height = Math.max(layout.meta.height, LEAST_HEIGHT) + 80;
  const scale = format === "png" ? 2 : 1;
  return Plotly.toImage({ data, layout: framed }, { format, width: WIDTH, height, scale });
}
