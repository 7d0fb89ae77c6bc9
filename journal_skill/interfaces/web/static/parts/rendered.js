// What render_page gives, brought to life: its links lead to views, and its images are fetched with the token.

import { call, file } from "./api.js";
import { chart, literal } from "./charts.js";
import { h, problem } from "./dom.js";
import { to } from "./route.js";

const LENGTH = 60_000;

export const render = (path, at, offset) => call("render_page", { path, at, offset, length: LENGTH });

// The only place where a string becomes markup. `html` must come from render_page.
export function markup(selector, html) {
  const element = h(selector);
  element.innerHTML = html;
  for (const anchor of element.querySelectorAll("a[data-path]")) anchor.href = to("page", { ...anchor.dataset });
  for (const place of element.querySelectorAll("img[data-path]")) place.replaceWith(image(place.dataset.path, place.alt));
  for (const code of element.querySelectorAll("code.language-mermaid")) drawLine(code);
  return element;
}

// A review's chart is Mermaid, for Obsidian. Any other Mermaid stays as its source.
const LINE = /^xychart-beta\s+title "(.*)"\s+x-axis "(.*)" 0 --> (\d+)\s+y-axis "(.*)"\s+line \[([-\d., ]+)\]\s*$/;

function drawLine(code) {
  const [, title, across, last, upward, points] = code.textContent.match(LINE) ?? [];
  if (!points) return;
  const y = points.split(",").map(Number);
  const figure = (c) => ({
    data: [{ y, dx: last / (y.length - 1), mode: "lines", line: { color: c.accent }, fill: "tozeroy", fillcolor: c["accent-wash"], hoverinfo: "y" }],
    layout: { xaxis: { title: { text: literal(across) } }, yaxis: { title: { text: literal(upward) } } },
  });
  code.parentElement.replaceWith(h("h3", title), chart(title, 240, figure));
}

// As a data URL, an SVG has no origin even when it is opened in a tab of its own.
export function image(path, alt = path) {
  const element = h("img", { alt, "aria-busy": "true", onload: done, onerror: done });
  function done() {
    element.ariaBusy = "false";
  }
  const reader = new FileReader();
  reader.onload = () => (element.src = reader.result);
  file(path).then((blob) => reader.readAsDataURL(blob), done);
  return element;
}

export function prose(page, at) {
  const body = markup("div.prose", page.html);
  const more = async ({ target }) =>
    target.replaceWith(
      await render(page.path, at, page.next_offset).then((rest) => prose(rest, at), (error) => problem(error.message)),
    );
  if (page.next_offset) body.append(h("button", { onclick: more }, "Show more"));
  return body;
}

export async function download(path) {
  const href = URL.createObjectURL(new Blob([await file(path)], { type: "application/octet-stream" }));
  h("a", { href, download: path.split("/").pop() }).click();
  URL.revokeObjectURL(href);
}
