// Chart.js, in the page's colours.

import { component, h } from "./dom.js";
import * as format from "./format.js";
import { screen } from "./screen.js";

const colours = () => {
  const style = getComputedStyle(document.documentElement);
  return new Proxy({}, { get: (_, name) => style.getPropertyValue(`--${name}`).trim() });
};

function styled(c) {
  Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: c.muted, borderColor: c.line });
  Chart.defaults.font.family = c.font;
  Chart.defaults.scale.border.display = false;
  Chart.defaults.scale.grid.drawTicks = false;
  Chart.defaults.scale.ticks.padding = 6;
  Object.assign(Chart.defaults.interaction, { mode: "index", intersect: false });
  Chart.defaults.plugins.legend.display = false;
  const tooltip = { backgroundColor: c.card, borderColor: c.border, borderWidth: 1, titleColor: c.text, bodyColor: c.text };
  Object.assign(Chart.defaults.plugins.tooltip, tooltip, { displayColors: false });
  return c;
}

const canvas = component((given) => {
  const element = Vue.ref();
  Vue.watchPostEffect((onCleanup) => {
    screen.theme; // its colours are read anew
    const drawn = new Chart(element.value, given().figure(styled(colours())));
    onCleanup(() => drawn.destroy());
  });
  return () => h("div.chart", { "--height": `${given().height}px` }, h("canvas", { ref: element, role: "img", "aria-label": given().label }));
});

// `figure(colours)` gives Chart.js its configuration.
export const chart = (label, height, figure) => canvas({ label, height, figure });

export const ACROSS = { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 16 } };
export const upward = (text = format.number) => ({ ticks: { maxTicksLimit: 6, callback: (value) => text(value) } });

// `lines(index)` gives what is said of the point under the pointer: a title, and then the rest.
export const hover = (lines) => ({
  tooltip: {
    filter: ({ datasetIndex }) => datasetIndex === 0,
    callbacks: { title: ([item]) => item && lines(item.dataIndex)[0], label: (item) => lines(item.dataIndex).slice(1) },
  },
});

export const stroke = (colour, wash, points) => ({
  borderColor: colour,
  backgroundColor: wash,
  borderWidth: 2,
  borderJoinStyle: "round",
  pointRadius: points < 20 ? 2.5 : 0,
  pointBackgroundColor: colour,
});

// A line through `points`, which are [x, y]. `across` and `up` name the axes.
export const line = (label, points, { across, up } = {}) =>
  chart(label, 240, (c) => ({
    type: "line",
    data: { datasets: [{ data: points.map(([x, y]) => ({ x, y })), fill: "origin", ...stroke(c.accent, c["accent-wash"], points.length) }] },
    options: {
      scales: {
        x: { ...ACROSS, ticks: { ...ACROSS.ticks, precision: 0 }, type: "linear", bounds: "data", title: { display: Boolean(across), text: across } },
        y: { ...upward(), title: { display: Boolean(up), text: up } },
      },
      plugins: hover((at) => [format.number(points[at][1])]),
    },
  }));

const LONGEST_NAME = 12;
const clipped = (name) => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name);

// Each bar is { at, value, good, said }. `at` is a name, or a number where `x` makes the axis linear.
export const bars = (label, items, x) =>
  chart(label, 260, (c) => ({
    type: "bar",
    data: {
      labels: items.map(({ at }) => (x ? at : clipped(at))),
      datasets: [
        {
          data: items.map(({ value }) => value),
          backgroundColor: items.map(({ good }) => (good ? c.gain : c.loss)),
          borderRadius: 3,
          categoryPercentage: 0.95,
          maxBarThickness: 64,
        },
      ],
    },
    options: {
      scales: {
        x: x ?? { grid: { display: false }, ticks: { maxRotation: 50, font: { size: 11 } } },
        y: { ticks: { ...upward().ticks, precision: x ? 0 : undefined } },
      },
      plugins: hover((at) => items[at].said),
    },
  }));
