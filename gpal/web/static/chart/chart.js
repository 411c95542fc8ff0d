// Draws a figure with Plotly.react, which keeps the reader's zoom when the data changes.

import { downloads } from "./downloads.js";

// The buttons are named one by one: Plotly's defaults include some that lead to the internet.
const CONFIG = {
  displaylogo: false,
  modeBarButtons: [["zoom2d", "pan2d", "autoScale2d"]],
  doubleClick: "autosize",
  showTips: false,
};

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror }));
  });
}

const ready = Promise.all([
  load("script", { src: "/assets/plotly.min.js" }),
  load("link", { rel: "stylesheet", href: new URL("chart.css", import.meta.url) }),
]);

const plots = new Map();

function create(parent) {
  // Plotly holds on to a plot until it is purged, even one whose page is gone.
  for (const [old, plot] of plots) {
    if (old.isConnected) continue;
    plot.observer.disconnect();
    Plotly.purge(plot.element);
    plots.delete(old);
  }
  const element = document.createElement("div");
  element.className = "gpal-chart";
  element.role = "figure";
  parent.append(element);
  const observer = new ResizeObserver(() => {
    if (element.data && element.offsetWidth) Plotly.Plots.resize(element);
  });
  observer.observe(element);
  const plot = { element, observer, drawn: null };
  plot.buttons = parent.appendChild(downloads(plot));
  plots.set(parent, plot);
  return plot;
}

/** `figure` is JSON text, so that an unchanged one costs a comparison and no drawing. */
export async function draw(parent, { name, label, figure }) {
  await ready;
  if (!parent.isConnected) return;
  const plot = plots.get(parent) ?? create(parent);
  if (plot.drawn === figure) return;
  Object.assign(plot, { drawn: figure, name, label });
  plot.buttons.ariaLabel = `Save the chart: ${label}`;
  plot.element.dataset.chart = name;
  plot.element.ariaLabel = label;
  const { data, layout } = JSON.parse(figure);
  plot.element.style.height = `${layout.meta.height}px`;
  plot.buttons.style.visibility = data.length ? "" : "hidden";
  await Plotly.react(plot.element, data, layout, CONFIG);
}
