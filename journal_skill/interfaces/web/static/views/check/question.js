// The trade in mind: the order, and each fact that a rule asks about.

import { filled } from "../../parts/api.js";
import { h } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field } from "../../parts/forms.js";
import { currencyField, numberField } from "../../parts/setting_fields.js";

export const LABELS = {
  symbol: "Symbol",
  strategy_name: "Strategy",
  entry_price: "Entry",
  stop_price: "Stop",
  direction: "Side",
  lot_size: "Size in mind",
  account: "Account",
  multiplier: "Money per point",
  currency: "Currency of its prices",
  market_context: "The setup, in words",
  confidence: "Confidence, 0 to 1",
  rsi: "RSI",
  context_regime: "Regime",
  context_atr_d1: "Daily ATR",
  session: "Session",
  volatility: "Volatility",
  bollinger_position: "Bollinger position",
  agent: "Agent",
};
// A field is named as check_trade's argument, or else is this and the name of a property.
const PROPERTY = "property.";
const fieldOf = (fact) => [fact, `context_${fact}`].find((name) => Object.hasOwn(LABELS, name)) ?? PROPERTY + fact;

export function argumentsOf(query) {
  const given = filled(query);
  const own = given.filter(([name]) => name.startsWith(PROPERTY)).map(([name, value]) => [name.slice(PROPERTY.length), value]);
  return { ...Object.fromEntries(given.filter(([name]) => Object.hasOwn(LABELS, name))), properties: Object.fromEntries(own) };
}

const OF_THE_ORDER = ["symbol", "strategy_name", "entry_price", "stop_price", "direction", "lot_size", "account", "multiplier", "currency"];
const isCircumstance = (name) => name.startsWith(PROPERTY) || (Object.hasOwn(LABELS, name) && !OF_THE_ORDER.includes(name));

// What was said beside the order itself, such as the regime or a mood. It is recorded with the trade.
export const circumstances = (query) => Object.fromEntries(Object.entries(query).filter(([name]) => isCircumstance(name)));
export const circumstanceFields = (query) =>
  Object.keys(circumstances(query)).map((name) => field(name, LABELS[name] ?? format.words(name.slice(PROPERTY.length))));

export function questionFields({ set }, { facts, accounts, strategies }, choices) {
  // What a point is worth was said of the symbol before.
  const onInput = ({ target }) => (set("symbol", target.value), set("multiplier", ""), set("currency", ""));
  const { backtests } = choices;
  const [tested, others] = [true, false].map((is) => facts.filter(({ is_tested }) => is_tested === is).map(factField));
  return [
    field("symbol", LABELS.symbol, { known: choices.symbols, required: true, onInput }),
    field("strategy_name", LABELS.strategy_name, { known: strategies }),
    numberField("entry_price", LABELS.entry_price),
    numberField("stop_price", LABELS.stop_price),
    field("direction", LABELS.direction, { options: [["", "From the stop"], ["long", "Long"], ["short", "Short"]] }),
    numberField("lot_size", LABELS.lot_size),
    accounts.length + backtests.length > 0 && field("account", LABELS.account, { class: "whole", options: [["", "All accounts"], ...accounts, ...backtests] }),
    tested.length > 0 && [h("h3.whole", "Your rules ask"), tested],
    h("h3.whole", "If you like"),
    others,
    numberField("multiplier", LABELS.multiplier, { placeholder: "As known" }),
    currencyField(LABELS.currency, { placeholder: "As known" }),
    field("market_context", LABELS.market_context, { class: "whole" }),
    h("button.primary.whole", "Check"),
  ];
}

function factField({ name, is_number, known }) {
  const label = LABELS[fieldOf(name)] ?? format.words(name);
  return is_number ? numberField(fieldOf(name), label) : field(fieldOf(name), label, { known });
}
