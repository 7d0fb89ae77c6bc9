// The pieces that views are made of. They are Vue's virtual nodes, so a view that is drawn again keeps its focus and
// its scroll. Text always enters the page as text.

import * as format from "./format.js";
import { changed, current, to } from "./route.js";
import { inScreenWords } from "./wording.js";

// h("a.button", { href, onClick }, "Text"). The attributes are optional, and "--name" sets a CSS variable.
// Children may be arrays, and null or false leaves a gap. Give `key` to children whose order can change.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const given = children[0]?.constructor === Object && !Vue.isVNode(children[0]) ? children.shift() : {};
  const attributes = {};
  for (const [name, value] of Object.entries(given)) {
    if (name.startsWith("--")) attributes.style = { ...attributes.style, [name]: value };
    else if (value != null && (value !== false || name === "checked")) attributes[name] = value;
  }
  if (classes.length) attributes.class = [classes, attributes.class];
  return Vue.h(tag, attributes, children);
}

// A part with a life of its own. `setup(given)` runs once and returns what draws it, and `given()` is the latest
// of what the view passed. One with an `id` is never taken for another.
export function component(setup) {
  const type = { props: ["given"], setup: (props) => setup(() => props.given) };
  return (given) => Vue.h(type, { given, key: given.id });
}

// For a component's setup: it hears an event anywhere on the page, for as long as it is there.
export function listen(type, heard) {
  document.addEventListener(type, heard);
  Vue.onUnmounted(() => document.removeEventListener(type, heard));
}

// `live(() => content)` is drawn again whenever something reactive that it reads has changed.
export const live = component((given) => () => given()());

// `later(async () => content)` loads after the view, and again with it. Nothing in it may be saved over.
export const later = component((given) => {
  const state = Vue.shallowReactive({ content: null, busy: true });
  Vue.watch(given, async (load, _, onOvertaken) => {
    let overtaken = false;
    onOvertaken(() => (overtaken = true));
    const content = await load().catch((error) => problem(error.message));
    if (!overtaken) Object.assign(state, { content, busy: false });
  }, { immediate: true });
  return () => h("div.stack", { "aria-busy": state.busy }, state.content);
});

// A button that gives way to what `load` gives, as for `later`.
export const onRequest = (id, text, load) => requested({ id, text, load });

const requested = component((given) => {
  const asked = Vue.ref(false);
  const focus = ({ el }) => el.focus({ preventScroll: true });
  return () =>
    asked.value
      ? h("div.requested", { tabindex: -1, onVnodeMounted: focus }, later(given().load))
      : h("div.row", h("button", { type: "button", onClick: () => (asked.value = true) }, given().text));
});

export const tone = (value) => (value == null || value === 0 ? "none" : value > 0 ? "up" : "down");
const toned = (value, text) => h(`span.figure.${tone(value)}`, text);
export const money = (value, currency) => toned(value, format.money(value, currency));
export const r = (value) => toned(value, format.r(value));
export const badge = (text, kind = "plain") => h(`span.badge.${kind}`, text);
export const note = (...text) => h("p.note", text);
export const link = (href, ...text) => h("a", { href }, text);
export const pageLink = (path, text = path) => link(to("page", { path }), text);
export const tradeLink = (id, text = id) => link(to("trade", { id }), text);
export const list = (items) => h("ul.plain", items.map((item) => h("li", item)));
export const heading = (title, ...beside) => h("header.top", h("h1", title), beside);
export const empty = (title, ...text) => h("div.empty", h("strong", title), h("p", text));

// These two show what the server said. `labels` are those of the fields in sight, by name.
export const problem = (said, labels) => h("p.problem", { role: "alert" }, inScreenWords(said, labels));
export const warning = (said, labels) => h("p.warning", inScreenWords(said, labels));

export function card(title, ...content) {
  const [name, ...beside] = [title].flat();
  return h("section.card", h("header", h("h2", name), beside), content);
}

export const tiles = (...figures) =>
  h("dl.tiles", figures.filter(Boolean).map(([name, value, detail]) => h("div", h("dt", name), h("dd", value), h("dd.note", detail))));

export const facts = (pairs) =>
  h("dl.facts", pairs.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))));

// A column is [heading, cell(row), classes]. "num" aligns right, and "wide" is dropped on a phone.
export function table(columns, rows, keyOf = () => null) {
  const head = columns.map(([name, , kind]) => h("th", { scope: "col", class: kind }, name));
  const line = (row) => h("tr", { key: keyOf(row) }, columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row))));
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", rows.map(line))));
}

// Of a list that is `size` at a time, from the offset in the address. `total` may be unknown.
export function pager({ next_offset: next, previous_offset: back, total }, size) {
  const offset = Number(current().query.offset ?? 0);
  if (!offset && next == null) return null;
  const previous = offset ? (back ?? Math.max(0, offset - size)) : null;
  const step = (from, text) => from != null && h("a.button", { href: changed({ offset: from || null }) }, text);
  const pages = total != null && ` of ${format.number(Math.ceil(total / size))}`;
  return h("div.pager", h("span.note", `Page ${Math.ceil(offset / size) + 1}`, pages), step(previous, "Previous"), step(next, "Next"));
}
