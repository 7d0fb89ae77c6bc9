// What render_page gives, brought to life: its links lead to views, and its images are fetched with the token.

import { call } from "./api.js";
import { line } from "./charts.js";
import { component, h, link, list, note, onRequest } from "./dom.js";
import * as format from "./format.js";
import { image } from "./picture.js";
import { to } from "./route.js";

export { image };

const LENGTH = 60_000;

// `place` may have render_page's offset, find, page and heading.
export const render = (path, at, place) => call("render_page", { path, at, length: LENGTH, ...place });

// The only place where a string becomes markup. `html` must come from render_page.
export const markup = (selector, html) => markupOf({ selector, html });

const markupOf = component((given) => {
  const html = Vue.computed(() => given().html);
  const parsed = Vue.computed(() => Object.assign(document.createElement("template"), { innerHTML: html.value }).content);
  return () => h(given().selector, inside(parsed.value));
});

const inside = (parent) => [...parent.childNodes].map((node) => (node instanceof Element ? virtual(node) : node.textContent));

function virtual(element) {
  const { localName: tag, dataset } = element;
  if (tag === "img") return image(dataset.path, element.alt, element.getAttribute("width"));
  const chart = element.matches("pre:has(> .language-mermaid)") && mermaidLine(element.textContent);
  if (chart) return chart;
  // Several pages can be on the screen at once, so their ids are not the document's.
  const { id, href, ...attributes } = Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
  const address = dataset.path ? to("page", { ...dataset }) : href;
  const jump = href?.startsWith("#") && { onClick: (event) => jumpTo(href.slice(1), event) };
  return Vue.h(tag, { ...attributes, "data-anchor": id, href: address, ...jump }, inside(element));
}

// A place that is not in this part of the page is left to the link's address.
function jumpTo(anchor, event) {
  const link = event.currentTarget;
  const place = link.closest(".prose")?.querySelector(`[data-anchor="${CSS.escape(anchor)}"]`);
  if (place || !link.dataset.path) event.preventDefault();
  if (!place) return;
  Object.assign(place, { tabIndex: -1 }).focus({ preventScroll: true });
  place.scrollIntoView({ block: "center" });
}

// A review's chart is Mermaid, for Obsidian. Any other Mermaid stays as its source.
const LINE = /^xychart-beta\s+title "(.*)"\s+x-axis "(.*)" 0 --> (\d+)\s+y-axis "(.*)"\s+line \[([-\d., ]+)\]\s*$/;

function mermaidLine(source) {
  const [, title, across, last, up, heights] = source.match(LINE) ?? [];
  const points = heights?.split(",").map((y, at, all) => [(at * last) / (all.length - 1 || 1), Number(y)]);
  return points && [h("h3", title), line(title, points, { across, up })];
}

// A reply of `render`, with the rest of a long page to be had.
export function prose({ path, html, next_offset: offset }, at) {
  const rest = async () => prose(await render(path, at, { offset }), at);
  return [markup("div.prose", html), offset != null && onRequest(`rest of ${path} ${at}`, "Show more", rest)];
}

// Of page_history. Each leads to the page as it was then, and the one that is `at` is in bold.
export const commits = (listed, path, at) =>
  list(
    listed.map(({ commit, time, author, message }) => [
      commit === at ? h("b", format.clock(time)) : link(to("page", { path, at: commit }), format.clock(time)),
      note(message.split("\n")[0], author && ` · ${author}`),
    ]),
  );
