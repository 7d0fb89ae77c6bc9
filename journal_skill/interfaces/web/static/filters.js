// The bar that chooses which trades a view is about.

import { field, form, h, input, link, select } from "./dom.js";
import { SELECTION, change, changed } from "./route.js";

export function filters(choices, query, offered = [...SELECTION, "currency"]) {
  const choice = (name, label, all, options) =>
    offered.includes(name) &&
    (options.length > 1 || Boolean(query[name])) &&
    field(label, select(name, [["", all], ...options], query[name], (value) => change({ [name]: value })));
  const cleared = Object.fromEntries([...SELECTION, "custom", "month"].map((name) => [name, null]));
  return h(
    "div.filters",
    { role: "group", "aria-label": "Filters" },
    offered.includes("since") && period(choices.periods, query),
    choice("account", "Account", "All accounts", choices.accounts),
    choice("strategy_name", "Strategy", "All strategies", choices.strategies),
    choice("symbol", "Symbol", "All symbols", choices.symbols),
    choice("currency", "Money in", "Most traded currency", choices.currencies),
    offered.some((name) => name !== "currency" && query[name]) && link(changed(cleared), "Clear"),
  );
}

function period(periods, query) {
  const usual = Object.keys(periods).find((name) => periods[name] === query.since);
  const custom = Boolean(query.custom || query.until || (query.since && !usual));
  const choose = (name) =>
    change(name === "custom" ? { custom: 1 } : { since: periods[name], until: null, custom: null, month: null });
  const date = (name, label) => field(label, input(name, { type: "date", value: query[name] }));
  const options = [["", "All time"], ...Object.keys(periods), ["custom", "Dates…"]];
  return [
    field("Period", select("period", options, custom ? "custom" : usual, choose)),
    custom && form("filters", change, date("since", "From"), date("until", "To"), h("button", { id: "dates" }, "Show")),
  ];
}
