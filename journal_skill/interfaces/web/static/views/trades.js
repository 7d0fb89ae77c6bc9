import { call } from "../parts/api.js";
import { badge, empty, field, form, h, heading, input, link, money, pager, r, select, table, tradeLink } from "../parts/dom.js";
import { filters } from "../parts/filters.js";
import * as format from "../parts/format.js";
import { SELECTION, change, changed, pick } from "../parts/route.js";

const OWN = ["status", "outcome", "words", "by", "group", "sort", "ascending", "offset"];
const KINDS = [["", "Closed"], ["won", "Winners"], ["lost", "Losers"], ["open", "Open"], ["expired", "Expired"], ["hold", "Passed on"]];

const COLUMNS = {
  time: ["Closed", (trade) => format.clock(trade.time), "time"],
  symbol: ["Symbol", (trade) => [h("b", tradeLink(trade.memory_id, trade.symbol)), trade.position && h("small", ` ${format.count(trade.position.length, "leg")}`)]],
  direction: ["Side", (trade) => trade.direction && badge(trade.direction), "wide"],
  strategy: ["Strategy", (trade) => trade.strategy, "wide"],
  quantity: ["Size", (trade) => format.number(trade.still_held ?? trade.quantity), "num wide"],
  entry_price: ["Entry", (trade) => format.price(trade.entry_price), "num wide"],
  exit_price: ["Exit", (trade) => format.price(trade.exit_price), "num wide"],
  pnl_r: ["R", (trade) => r(trade.pnl_r), "num"],
  pnl: ["Net P&L", (trade) => money(trade.pnl, trade.currency), "num"],
};

function columns(names, status) {
  const undecided = status && status !== "closed";
  const kept = names.filter((name) => !(undecided && ["exit_price", "pnl_r", "pnl"].includes(name)));
  return kept.map((name) => [name, name === "time" && undecided ? COLUMNS.time.with(0, "Since") : COLUMNS[name]]);
}

export function shortList(rows, status) {
  const names = ["time", "symbol", "direction", ...(status ? ["quantity", "entry_price"] : ["pnl_r", "pnl"])];
  return table(columns(names, status).map(([, column]) => column), rows);
}

export async function trades(query, choices) {
  const found = await call("list_trades", pick(query, [...SELECTION, ...OWN]));
  const sorted = query.sort ?? "time";
  const sortable = ([sort, column]) => {
    if (sort.endsWith("_price")) return column;
    const href = changed({ sort, ascending: sort === sorted && !query.ascending ? "true" : null });
    const arrow = sort === sorted && (query.ascending ? " ↑" : " ↓");
    return column.with(0, h("a", { href, id: `sort-${sort}` }, column[0], arrow));
  };
  const choose = (kind) =>
    change(["open", "expired", "hold"].includes(kind) ? { status: kind, outcome: null, by: null, group: null } : { status: null, outcome: kind });
  const totals = Object.entries(found.totals).map(([currency, net]) => [" · ", money(net, currency)]);
  return [
    heading("Trades", filters(choices, query, SELECTION)),
    h(
      "section.card",
      h(
        "header",
        h("h2", format.count(found.total, "trade"), totals),
        form(
          "filters",
          ({ words }) => change({ words: words.trim() }),
          query.by && h("a.button", { href: changed({ by: null, group: null }) }, `${format.words(query.by)}: ${query.group} ×`),
          field("Show", select("kind", KINDS, query.status ?? query.outcome, choose)),
          field("Words in the notes", input("words", { type: "search", value: query.words, placeholder: "Search notes" })),
        ),
      ),
      found.total
        ? table(columns(Object.keys(COLUMNS), query.status).map(sortable), found.trades)
        : empty("No trade matches", link("#/trades", "Clear the filters")),
      pager(found.previous_offset, found.next_offset),
    ),
  ];
}
