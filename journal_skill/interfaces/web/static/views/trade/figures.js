// Closing a trade, adding to it, and correcting its figures and its fills. The journal works each change through.

import { save } from "../../parts/actions.js";
import { Refusal } from "../../parts/api.js";
import { card, h, link, note } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field, form, saveRow } from "../../parts/forms.js";
import { to } from "../../parts/route.js";
import { folded } from "./notes.js";

const NUMBER = { kind: "number" };
export const FEES = { ...NUMBER, hint: "No minus sign, unless it is a rebate" };
const TIME = { kind: "datetime-local", step: 1, class: "whole" };
const FIGURES = {
  symbol: ["Symbol"],
  direction: ["Side", { options: ["long", "short"] }],
  entry_price: ["Entry", NUMBER],
  exit_price: ["Exit", NUMBER],
  opened: ["Entered", TIME],
  closed: ["Closed", TIME],
  quantity: ["Size entered", NUMBER],
  fees: ["Fees", FEES],
  stop_price: ["First stop", { ...NUMBER, hint: "It defines 1R" }],
  last_stop: ["Stop now", { ...NUMBER, hint: "If you moved it" }],
  target_price: ["Target", NUMBER],
  pnl: ["Net P&L", { kind: "money", hint: "Left alone, it follows the prices" }],
  multiplier: ["Money per point", NUMBER],
  currency: ["Currency"],
  account: ["Account"],
};
const OF_THE_EXIT = ["exit_price", "closed", "pnl"];
const OF_THE_FILLS = ["direction", "entry_price", "exit_price", "opened", "closed", "quantity"];

// What the journal worked out, from the reply to a write.
export function outcome({ pnl, still_held: held, realised_pnl: realised, currency } = {}) {
  if (pnl != null) return ` Net ${format.money(pnl, currency)}.`;
  return held == null ? "" : ` ${format.number(held)} still held${realised == null ? "" : `, ${format.money(realised, currency)} realised`}.`;
}

// The journal takes a fill just like one that it has for the same fill, told twice.
async function saveFill(operation, values, what) {
  const { committed } = await save(operation, values, (reply) => reply.committed && `The ${what} is recorded.${outcome(reply)}`);
  if (!committed) throw new Refusal(`An ${what} just like this is recorded already. If this is another, give it a time of its own.`);
}

export const whileOpen = (sheet, choices) => card("Close it, or a part", closing(sheet, choices), adding(sheet));

// A currency with no result would be taken for a correction of the prices' own.
const saveExit = (id, { pnl_currency: currency, ...values }) => saveFill("remember_trade", { trade_id: id, ...values, ...(values.pnl && { currency }) }, "exit");

const closing = ({ id, still_held }, choices) =>
  form(
    { id: `close ${id}`, class: "fields", submit: (values) => saveExit(id, values) },
    field("exit_price", "Exit price", { ...NUMBER, required: true }),
    field("lot_size", "Size to close", { ...NUMBER, placeholder: still_held == null ? "All" : `All ${format.number(still_held)}` }),
    field("fees", "Fees of this exit", FEES),
    field("pnl", "Net of this exit", { kind: "money", placeholder: "Worked out" }),
    field("pnl_currency", "Currency of that net", { known: choices.currencies, placeholder: "Usual" }),
    field("exit_timestamp", "Time of the exit", { ...TIME, hint: "Now, if left empty" }),
    saveRow("Record the exit"),
  );

function adding({ id }) {
  const fields = [
    field("price", "Price", { ...NUMBER, required: true }),
    field("quantity", "Size to add", { ...NUMBER, required: true }),
    field("fees", "Fees of this entry", FEES),
    field("time", "Time of the entry", { ...TIME, hint: "Now, if left empty" }),
  ];
  return form({ id: `add ${id}`, submit: (values) => saveFill("add_to_trade", { trade_id: id, ...values }, "entry") }, (state) =>
    folded("Add to the position", state.dirty, h("div.fields", fields, saveRow("Record the entry")(state))),
  );
}

// `fills` are those of get_trade_reflection.
export function corrections({ id, path, status, figures }, fills = [], choices) {
  const inParts = fills.length > 2 || (fills.length === 2 && status === "open");
  const hidden = [...(status === "closed" ? [] : OF_THE_EXIT), ...(inParts ? OF_THE_FILLS : [])];
  const known = { account: choices.accounts, currency: choices.currencies };
  const fields = (typed) =>
    Object.entries(FIGURES)
      .filter(([name]) => name in typed || !hidden.includes(name))
      .map(([name, [label, options]]) => field(name, label, { ...options, known: known[name] }));
  const said = ({ committed, results }) => committed && `The trade is corrected.${outcome(results?.[0])}`;
  const submit = (_, typed, { dirty }) => dirty && save("correct_trade", { trade_id: id, figures: typed }, said);
  return [
    form({ id: `figures ${id}`, saved: figures, submit }, (state) =>
      folded("Correct the figures", state.dirty, h("div.fields", fields(state.typed), saveRow("Correct")(state))),
    ),
    inParts && fillCorrection(id, fills),
    inParts && note("Its prices, size and times follow its fills. They can also be ", link(to("edit", { path }), "edited on its page"), "."),
  ];
}

// A fill whose profit the broker stated is left out, since another price would not say what it made.
function fillCorrection(id, fills) {
  const byKey = new Map(fills.filter(({ profit }) => profit == null).map((fill) => [`${fill.time} ${fill.side} ${fill.quantity} ${fill.price}`, fill]));
  const named = ({ time, side, quantity, price }) => `${format.clock(time)} ${side} ${format.number(quantity)} at ${format.price(price)}`;
  const options = [...byKey].map(([key, fill]) => [key, named(fill)]);
  function submit({ fill: key, price, quantity, fees }) {
    const was = byKey.get(key);
    if (!was) throw new Refusal("That fill has changed. Choose it again.");
    const fill = { time: was.time, side: was.side, price: price || was.price, quantity: quantity || was.quantity, ...(fees && { fees }) };
    return save("remember_trade", { trade_id: id, fills: [fill], correction: true }, (reply) => `The fill is corrected.${outcome(reply)}`);
  }
  const fields = [
    field("fill", "Fill", { options: [["", "Choose one"], ...options], required: true, class: "whole" }),
    ["price", "quantity", "fees"].map((name) => field(name, `Right ${name}`, { ...NUMBER, placeholder: "As it is" })),
  ];
  const content = (state) => folded("Correct a fill", state.dirty, h("div.fields", fields, saveRow("Correct the fill")(state)));
  return byKey.size > 0 && form({ id: `fill ${id}`, submit }, content);
}
