// Recording a trade by hand. The address may fill in its fields, as in record?symbol=NVDA&lot_size=40.

import { save } from "../parts/actions.js";
import { Refusal, call } from "../parts/api.js";
import { card, h, heading, link, note } from "../parts/dom.js";
import { field, form, saveRow } from "../parts/forms.js";
import { go, pick, to } from "../parts/route.js";
import { argumentsOf, circumstanceFields, circumstances } from "./check/question.js";
import { FEES, outcome } from "./trade/figures.js";
import { thesisMenu } from "./trade/notes.js";
import { listed } from "./trade/tags.js";

const NUMBER = { kind: "number" };
const TIME = { kind: "datetime-local", class: "time" };
const GIVEN = ["symbol", "direction", "entry_price", "lot_size", "stop_price", "target_price", "strategy_name", "account", "multiplier"];

export async function draw(query, choices) {
  const labels = await call("get_labels");
  return [
    heading("Record a trade", link(to("import"), "Import a statement instead")),
    form(
      { id: `record ${new URLSearchParams(query)}`, class: "stack narrow", saved: { direction: "long", ...query }, submit: (values) => record(values, choices.today) },
      card(
        "The entry",
        h(
          "div.fields",
          field("symbol", "Symbol", { known: choices.symbols, required: true, "data-first": "" }),
          field("direction", "Side", { options: ["long", "short"] }),
          field("entry_price", "Entry", { ...NUMBER, required: true }),
          field("lot_size", "Size", { ...NUMBER, hint: "Shares, contracts or lots" }),
          field("stop_price", "First stop", NUMBER),
          field("target_price", "Target", NUMBER),
          field("entry_timestamp", "Entered", { ...TIME, hint: `On the journal's clock, ${choices.timezone}` }),
          field("account", "Account", { known: choices.accounts }),
        ),
      ),
      card(
        ["The exit", note("Leave it empty while the trade is open")],
        h(
          "div.fields",
          field("exit_price", "Exit", NUMBER),
          field("fees", "Fees", FEES),
          field("exit_timestamp", "Closed", { ...TIME, hint: "Now, if left empty on a trade of today" }),
          field("pnl", "Net P&L", { kind: "money", placeholder: "Worked out" }),
          field("multiplier", "Money per point", { ...NUMBER, placeholder: "Usual" }),
          field("currency", "Currency", { known: choices.currencies, placeholder: "Usual" }),
        ),
      ),
      card(
        "Why",
        h(
          "div.fields",
          field("strategy_name", "Strategy", { known: labels.strategies }),
          field("thesis", "Thesis", { options: thesisMenu(labels.theses, "Its live one") }),
          circumstanceFields(query),
          field("reasoning", "Reasoning", { kind: "area", class: "whole", rows: 3 }),
          field("tags", "Tags", { known: labels.tags, class: "whole", hint: "With commas between them" }),
        ),
      ),
      field("separate", "It is a separate trade, even if one like it is recorded", { kind: "check" }),
      saveRow("Record"),
    ),
  ];
}

async function record(values, today) {
  const { symbol, entry_timestamp, exit_timestamp, exit_price, pnl } = values;
  const isClosed = Boolean(exit_price || pnl);
  if (exit_timestamp && !isClosed) throw new Refusal("It has a time under “Closed”. Give its exit too, or clear that time.");
  if (isClosed && !exit_timestamp && entry_timestamp && entry_timestamp < today) {
    throw new Refusal("It was entered before today. Give the time under “Closed”, so that its result counts on the right day.");
  }
  const told = {
    ...argumentsOf(circumstances(values)),
    ...pick(values, [...GIVEN, "fees", "currency", "thesis", "reasoning"]),
    ...(isClosed ? { exit_price, pnl, entry_timestamp, exit_timestamp } : { timestamp: entry_timestamp }),
    tags: listed(values.tags),
    trade_id: values.separate && `${symbol.trim().toLowerCase().replace(/\W+/g, "-")}-${Date.now().toString(36)}`,
  };
  const said = (reply) => reply.committed && `${symbol.toUpperCase()} is recorded.${outcome(reply)}`;
  const reply = await save(isClosed ? "remember_trade" : "store_trade_memory", told, said);
  if (!reply.committed) throw new Refusal("This trade is recorded already. If it is another just like it, tick “It is a separate trade”.");
  go(to("trade", { id: reply.memory_id }));
}
