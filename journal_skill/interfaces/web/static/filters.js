// The bar that chooses which trades a view is about.

import { field, form, h, input, link, select, suggesting } from "./dom.js";
import { SELECTION, change, changed } from "./route.js";

const LONGEST_MENU = 40;

export function filters(choices, query, offered = [...SELECTION, "currency"]) {
  const choice = (name, label, all, options) => {
    if (!offered.includes(name) || (options.length < 2 && !query[name])) return null;
    const choose = (value) => change({ [name]: value.trim() });
    if (options.length <= LONGEST_MENU) return field(label, select(name, [["", all], ...options.toSorted()], query[name], choose));
    return field(label, suggesting(name, options, { value: query[name], placeholder: all, size: 12, onchange: (event) => choose(event.target.value) }));
  };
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
