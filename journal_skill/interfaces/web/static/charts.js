// Plotly, in the page's colours. It loads after the rest of a view is on the screen.

import { fill, h, problem } from "./dom.js";

let loading;
const library = () =>
  (loading ??= new Promise((onload, onerror) => {
    document.head.append(h("script", { src: "/static/plotly.js", onload, onerror }));
  }));

const colours = () => {
  const style = getComputedStyle(document.documentElement);
  return new Proxy({}, { get: (_, name) => style.getPropertyValue(`--${name}`).trim() });
};

// Plotly reads some HTML in labels.
export const literal = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// `figure(colours)` gives { data, layout }.
export function chart(label, height, figure) {
  const place = h("div.chart", { role: "img", "aria-label": label, "aria-busy": "true", "--height": `${height}px` });
  const draw = async () => {
    await library();
    if (!place.isConnected) return;
    const c = colours();
    const { data, layout } = figure(c);
    const axis = { gridcolor: c.line, zerolinecolor: c.border, automargin: true, fixedrange: true, ticklabelstandoff: 6 };
    const template = {
      layout: {
        font: { family: c.font, size: 12, color: c.muted },
        hoverlabel: { bgcolor: c.card, bordercolor: c.border, font: { color: c.text, family: c.font } },
        paper_bgcolor: "transparent",
        plot_bgcolor: "transparent",
        showlegend: false,
        barcornerradius: 3,
        margin: { t: 8, r: 8, b: 8, l: 8 },
        xaxis: { ...axis, showgrid: false, zeroline: false },
        yaxis: axis,
      },
    };
    await Plotly.newPlot(place, data, { template, ...layout }, { displayModeBar: false, responsive: true });
  };
  const shown = new ResizeObserver(async () => {
    shown.disconnect();
    await draw().catch(() => fill(place, problem("The chart could not be drawn. Reload the page.")));
    place.ariaBusy = "false";
  });
  shown.observe(place);
  return place;
}

export function release(view) {
  for (const place of view.querySelectorAll(".js-plotly-plot")) Plotly.purge(place);
}

// Each bar is { at, value, good, hover }, where `at` is a name, or a number on a linear `xaxis`.
export function bars(label, items, xaxis = {}, placing = {}) {
  return chart(label, 260, (c) => ({
    data: [
      {
        type: "bar",
        x: items.map((item) => literal(String(item.at))),
        y: items.map((item) => item.value),
        marker: { color: items.map((item) => (item.good ? c.gain : c.loss)) },
        hovertext: items.map((item) => literal(item.hover)),
        hoverinfo: "text",
        ...placing,
      },
    ],
    layout: { bargap: items.length < 6 ? 0.55 : 0.2, xaxis: { type: "category", ...xaxis } },
  }));
}
