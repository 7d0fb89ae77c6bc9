// Going through a day's trades. The next one opens at once and the last is saved behind it, so no key lands on the wrong trade.

import { candles } from "../../parts/candles.js";
import { badge, component, h, listen, money, note, r, tradeLink } from "../../parts/dom.js";
import { draftOf, hasDraft } from "../../parts/drafts.js";
import * as format from "../../parts/format.js";
import { form, saveRow } from "../../parts/forms.js";
import { markup } from "../../parts/rendered.js";
import { notesFields, notesId, notesOf } from "../trade/notes.js";
import { screenshots } from "../trade/screenshots.js";

const KEYS = [["J", "next"], ["K", "previous"], ["1–9", "tag"], ["N", "note"], ["Esc", "leave the note"], ["Ctrl+Enter", "save and go on"]];
const TYPING = "textarea, select, input:not([type=checkbox], [type=file])";

export const isUnsaved = (trade) => hasDraft(notesId(trade));

export const walk = (day, labels, id) => walking({ id, day, labels });

const walking = component((given) => {
  const place = draftOf(`walk ${given().id}`, false);
  const list = Vue.ref();
  const current = () => given().day.trades.find(({ id }) => id === place.trade) ?? given().day.trades[0];
  const inOpen = (selector) => list.value.querySelector(`.open ${selector}`);

  async function show({ id }) {
    place.trade = id;
    await Vue.nextTick();
    inOpen(".line").focus({ preventScroll: true });
    inOpen(".line").parentElement.scrollIntoView({ block: "nearest" });
  }
  const step = (by) => show(given().day.trades[given().day.trades.indexOf(current()) + by] ?? current());
  const keys = {
    j: () => step(1),
    k: () => step(-1),
    n: () => toItsEnd(inOpen("textarea")),
    ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => inOpen(`[aria-keyshortcuts="${digit}"]`)?.click()])),
  };
  function meant({ key, target, ctrlKey, metaKey, altKey }) {
    if (key === "Escape") return list.value.contains(target) && (() => step(0));
    if (target.matches(TYPING) || altKey) return null;
    if (ctrlKey || metaKey) return key === "Enter" && (() => inOpen("form").requestSubmit());
    return Object.hasOwn(keys, key.toLowerCase()) && keys[key.toLowerCase()];
  }
  listen("keydown", (event) => {
    const act = !event.defaultPrevented && !event.isComposing && meant(event);
    if (act) event.preventDefault(), act();
  });

  return () => {
    const { day, labels } = given();
    const open = current();
    return [
      h("p.note.keys", KEYS.map(([key, meaning]) => h("span", h("kbd", key), ` ${meaning}`))),
      h("ol.walk", { ref: list, onSubmit: () => step(1) }, day.trades.map((trade) => entry(trade, trade === open, labels, day, () => show(trade)))),
      screenshots(open.id, open.symbol),
    ];
  };
});

function toItsEnd(area) {
  area.focus();
  area.setSelectionRange(area.value.length, area.value.length);
}

// A form that was left stays while it has something unsaved, to finish saving or to say why it could not.
function entry(trade, isOpen, labels, { date, has_prices }, onClick) {
  const buttons = (state) => h("div.row.apart", saveRow("Save and go on")(state), tradeLink(trade.id, "The whole trade"));
  return h(
    "li",
    { key: trade.id, class: isOpen && "open" },
    h("button.line", { type: "button", "aria-expanded": String(isOpen), onClick }, line(trade, date)),
    isOpen && !trade.legs && prices(trade.figures),
    (isOpen || isUnsaved(trade)) &&
      form({ ...notesOf(trade, trade.symbol), class: "stack" }, isOpen && notesFields(trade, labels, { brief: true }), isOpen && buttons),
    isOpen && trade.html && markup("div.prose", trade.html),
    isOpen && has_prices && candles(trade.id),
  );
}

const prices = ({ quantity, entry_price: entry, exit_price: exit, stop_price: stop }) =>
  note(format.number(quantity), " at ", format.average(entry), exit && `, out at ${format.average(exit)}`, stop && `, first stop ${format.price(stop)}`);

const whyNoResult = ({ status, figures }, date) => (status === "open" ? "still open" : figures.closed?.slice(0, 10) > date ? "closed later" : "no result");

function line(trade, date) {
  const { entered, symbol, direction, legs, tags, notes, made, pnl_r, currency } = trade;
  return [
    h("span.note.figure", format.clock(entered).replace(date, "")),
    h(
      "span.what",
      h("b", format.symbol(symbol)),
      h("small", " ", [direction, legs && format.count(legs, "leg"), ...tags].filter(Boolean).join(" · ")),
      " ",
      isUnsaved(trade) ? badge("Unsaved", "caution") : notes.reflection && badge("Noted", "accent"),
    ),
    pnl_r != null && h("span.wide", r(pnl_r)),
    made == null ? badge(whyNoResult(trade, date)) : h("b", money(made, currency)),
  ];
}
