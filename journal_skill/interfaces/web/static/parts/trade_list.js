// The one list of trades, for every view.

import { badge, h, money, r, table, tradeLink } from "./dom.js";
import * as format from "./format.js";
import { across } from "./route.js";

// The Trades view of the trades that are selected now, narrowed by `where` (a list of conditions), or `by` and `group`.
export const tradesAddress = ({ where, ...more } = {}) => across("trades", { ...more, where: where?.join("\n") });

const name = ({ memory_id, symbol, position, tags }, short) => [
  h("b", tradeLink(memory_id, format.symbol(symbol))),
  position && h("small.figure", ` ${format.count(position.length, "leg")}`),
  !short && tags?.length > 0 && h("small.tags", tags.join(" · ")),
];

// On a phone it may break between the day and the time, and nowhere else.
const when = ({ time }) => format.clock(time).split(" ").map((part, place) => [place > 0 && " ", h("span.figure", part)]);

const result = ({ pnl, pnl_in_period: part, currency }) => [money(pnl, currency), part != null && h("small.tags", money(part, currency), " in period")];

const COLUMNS = {
  time: ["Closed", when, "time"],
  symbol: ["Symbol", name, "name"],
  direction: ["Side", (trade) => trade.direction && badge(trade.direction), "wide"],
  strategy: ["Strategy", (trade) => trade.strategy, "name wide"],
  quantity: ["Size", (trade) => format.number(trade.still_held ?? trade.quantity), "num wide"],
  entry_price: ["Entry", (trade) => format.average(trade.entry_price), "num widest"],
  exit_price: ["Exit", (trade) => format.average(trade.exit_price), "num widest"],
  pnl_r: ["R", (trade) => r(trade.pnl_r), "num wide"],
  pnl: ["Net P&L", result, "num"],
};
const UNDECIDED = {
  ...COLUMNS,
  time: COLUMNS.time.with(0, "Since"),
  entry_price: COLUMNS.entry_price.with(2, "num"),
  stop_price: ["Stop", (trade) => format.price(trade.stop_price), "num wide"],
  at_risk: ["At risk", (trade) => (trade.risk === "unlimited" ? "No limit" : format.amount(trade.at_risk, trade.currency)), "num"],
};

function namesFor(status, short) {
  if (status === "closed") return short ? ["time", "symbol", "pnl_r", "pnl"] : Object.keys(COLUMNS);
  if (short) return ["time", "symbol", "quantity", "entry_price"];
  return ["time", "symbol", "direction", "strategy", "quantity", "entry_price", ...(status === "open" ? ["stop_price", "at_risk"] : [])];
}

// `rows` are the trades of list_trades, and `status` is what it was asked for. A `short` list fits half the page.
// `title(name, text)` draws a column's heading, and `first` is a column to put before the others.
export function tradeTable(rows, { status, short = false, title = (_, text) => text, first } = {}) {
  const known = (status ??= "closed") === "closed" ? COLUMNS : UNDECIDED;
  const columns = namesFor(status, short).map((key) => [title(key, known[key][0]), (trade) => known[key][1](trade, short), known[key][2]]);
  return h("div.trades", table(first ? [first, ...columns] : columns, rows, (trade) => trade.memory_id));
}
