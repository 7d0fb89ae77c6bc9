// The pieces that views are made of. Text always enters the page as text.

import * as format from "./format.js";
import { changed, to } from "./route.js";

// h("a.button", { href }, "Text"): the attributes are optional, and empty children are dropped.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const tone = (value) => (value == null ? "none" : value > 0 ? "up" : "down");
const toned = (value, text) => h(`span.${tone(value)}`, text);
export const money = (value, currency) => toned(value, format.money(value, currency));
export const r = (value) => toned(value, format.r(value));
export const badge = (text, kind = "plain") => h(`span.badge.${kind}`, text);
export const note = (...text) => h("p.note", text);
export const problem = (text) => h("p.problem", { role: "alert" }, text);
export const link = (href, ...text) => h("a", { href }, text);
export const pageLink = (path, text = path) => link(to("page", { path }), text);
export const tradeLink = (id, text = id) => link(to("trade", { id }), text);
export const list = (items) => h("ul.plain", items.map((item) => h("li", item)));
export const heading = (title, ...beside) => h("header.top", h("h1", title), beside);
export const empty = (title, ...text) => h("div.empty", h("strong", title), h("p", text));

export function card(title, ...content) {
  const [name, ...beside] = [title].flat();
  return h("section.card", h("header", h("h2", name), beside), content);
}

export const tiles = (...figures) =>
  h("dl.tiles", figures.map(([name, value, detail]) => h("div", h("dt", name), h("dd", value), h("dd.note", detail))));

export const facts = (pairs) => h("dl.facts", pairs.map(([name, value]) => h("div", h("dt", name), h("dd", value))));

// A column is [heading, cell(row), classes]. "num" aligns right, and "wide" is dropped on a phone.
export function table(columns, rows) {
  const head = columns.map(([name, , kind]) => h("th", { scope: "col", class: kind }, name));
  const body = rows.map((row) => h("tr", columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row)))));
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

export const field = (label, control) => h("label", h("span", label), control);

export const input = (name, attributes) => h("input", { name, id: name, autocomplete: "off", ...attributes });

export const suggesting = (name, options, attributes) => [
  input(name, { list: `${name}-known`, ...attributes }),
  h("datalist", { id: `${name}-known` }, options.map((value) => h("option", { value }))),
];

// An option is a value, or [value, text].
export function select(name, options, chosen, onchange) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  if (chosen && !pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  const listed = pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { name, id: name, onchange: (event) => onchange?.(event.target.value) }, listed);
}

export function form(selector, submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)), event.submitter);
  };
  return h(`form.${selector}`, { onsubmit }, content);
}

// Put what `work` gives into `place`, or why it failed.
export async function showing(place, work) {
  place.ariaBusy = "true";
  fill(place, await work().catch((error) => problem(error.message)));
  place.ariaBusy = "false";
}

export function pager(previous, next) {
  const step = (offset, id, text) => offset != null && h("a.button", { href: changed({ offset }), id }, text);
  return h("div.pager", step(previous, "previous", "Previous"), step(next, "next", "Next"));
}
