// Chart.js, in the page's colours.

import { component, h } from "./dom.js";
import { screen } from "./screen.js";

const colours = () => {
  const style = getComputedStyle(document.documentElement);
  return new Proxy({}, { get: (_, name) => style.getPropertyValue(`--${name}`).trim() });
};

function styled(c) {
  Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: c.muted, borderColor: c.line });
  Chart.defaults.font.family = c.font;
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
