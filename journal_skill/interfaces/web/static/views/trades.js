// The list of trades. Beside the filter bar's own, its address takes these, which `tradesAddress` of parts/trade_list.js writes:
//   where        conditions, one to a line, as a pattern or a range has them
//   by, group    one group of get_breakdown; with by=habit_found or pattern_found, all the trades of one of get_habits
//   status, outcome, words, sort, ascending, offset   as browse_trades takes them

import { call } from "../parts/api.js";
import { empty, h, link, money, note, pager } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { field, form, labelled, menu } from "../parts/forms.js";
import { across, change, changed, pick, to } from "../parts/route.js";
import { NARROWING, narrowed, narrowings } from "./trades/narrowing.js";
import { selectable } from "./trades/selecting.js";

const SHOWN = 25;
const KINDS = [["", "Closed"], ["won", "Winners"], ["lost", "Losers"], ["open", "Open"], ["expired", "Expired"], ["hold", "Passed on"]];
const SORTS = ["time", "symbol", "direction", "strategy", "quantity", "pnl_r", "pnl"];

export async function draw(query, choices) {
  const wanted = { ...narrowed(query), status: query.status };
  const found = await call("browse_trades", { ...wanted, ...pick(query, ["sort", "ascending", "offset"]), limit: SHOWN });
  const totals = Object.entries(found.totals).map(([currency, net]) => [" · ", money(net, currency)]);
  return h(
    "section.card",
    h("header", h("h2", format.count(found.total, "trade"), totals), ways(query)),
    h("div.row.apart", finder(query), narrowings(pick(query, ["by", "group", "where"]))),
    found.total ? selectable(found, wanted, sortLink(query)) : nothing(),
    pager(found, SHOWN),
    found.partial_exits && note("The total includes partial exits of trades that did not close in this period."),
    !query.account && backtests(choices.backtests),
  );
}

const ways = (query) =>
  h(
    "div.row",
    h("a.button", { href: across("export", pick(query, NARROWING)) }, query.status ? "Export closed trades" : "Export"),
    h("a.button.primary", { href: to("record") }, "Record a trade"),
  );

function finder(query) {
  const undecided = (kind) => ["open", "expired", "hold"].includes(kind);
  const choose = (kind) => change(undecided(kind) ? { status: kind, outcome: null, by: null, group: null } : { status: null, outcome: kind });
  return form(
    { id: "find trades", class: "filters", saved: pick(query, ["words"]), submit: ({ words = "" }) => change({ words: words.trim() }) },
    labelled("Show", menu("kind", KINDS, query.status ?? query.outcome, choose)),
    field("words", "Search the trades", { kind: "search", placeholder: "Any word, tag or value" }),
    h("button", "Search"),
  );
}

const sortLink = ({ sort: sorted = "time", ascending }) => (sort, text) => {
  if (!SORTS.includes(sort)) return text;
  const href = changed({ sort, ascending: sort === sorted && !ascending ? "true" : null });
  return link(href, text, sort === sorted && (ascending ? " ↑" : " ↓"));
};

const nothing = () =>
  empty("No trade matches", link(to("trades"), "Clear the filters"), ", or see ", link(across("trades", { status: "open" }), "the open trades"), ".");

function backtests(accounts) {
  const links = accounts.map((name, place) => [place > 0 && ", ", link(changed({ account: name }), name)]);
  return links.length > 0 && note("Backtests are kept apart: ", links, ".");
}
