// What render_page gives, brought to life: its links lead to views, and its images are fetched with the token.

import { call } from "./api.js";
import { component, h, later, link, list, note } from "./dom.js";
import * as format from "./format.js";
import { image } from "./picture.js";
import { to } from "./route.js";

export { image };

const LENGTH = 60_000;

// `place` may have render_page's offset, find and page.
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
  const attributes = Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
  if (dataset.path) attributes.href = to("page", { ...dataset });
  return Vue.h(tag, attributes, inside(element));
}

// A reply of `render`, with the rest of a long page to be had.
export const prose = (page, at) => proseOf({ id: `${page.path} ${at} ${page.next_offset != null}`, page, at });

const proseOf = component((given) => {
  const more = Vue.ref(false);
  return () => {
    const { page, at } = given();
    const rest = async () => prose(await render(page.path, at, { offset: page.next_offset }), at);
    const offer = h("button", { type: "button", onClick: () => (more.value = true) }, "Show more");
    return [markup("div.prose", page.html), page.next_offset != null && (more.value ? later(rest) : offer)];
  };
});

// Of page_history. Each leads to the page as it was then, and the one that is `at` is in bold.
export const commits = (listed, path, at) =>
  list(
    listed.map(({ commit, time, author, message }) => [
      commit === at ? h("b", format.clock(time)) : link(to("page", { path, at: commit }), format.clock(time)),
      note(message.split("\n")[0], author && ` · ${author}`),
    ]),
  );
