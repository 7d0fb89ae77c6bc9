// The bar that chooses which trades a view is about.

import { h, link } from "./dom.js";
import { field, form, labelled, menu } from "./forms.js";
import { SELECTION, change, changed, pick } from "./route.js";

const LONGEST_MENU = 40;
// A new period takes the calendar with it.
const period = (dates) => change({ since: null, until: null, custom: null, month: null, ...dates });

export function filters(choices, query, offered) {
  const choice = (name, label, all, options) => {
    const matters = options.length > 1 || query[name] || (name === "account" && choices.backtests.length > 0);
    if (!offered.includes(name) || !matters) return null;
    const choose = (value) => change({ [name]: value.trim() });
    if (options.length <= LONGEST_MENU) return labelled(label, menu(name, [["", all], ...options.toSorted()], query[name], choose));
    const typed = (_, typed) => choose(typed[name] ?? query[name] ?? "");
    return form(
      { id: `filter ${name} ${query[name]}`, saved: query, submit: typed, onChange: (event) => event.currentTarget.requestSubmit() },
      field(name, label, { known: options, placeholder: all, size: 12 }),
    );
  };
  const cleared = Object.fromEntries([...SELECTION, "custom", "month"].map((name) => [name, null]));
  return h(
    "div.filters",
    { role: "group", "aria-label": "Filters" },
    offered.includes("since") && periods(choices.periods, query),
    choice("account", "Account", "All accounts", choices.accounts),
    choice("strategy_name", "Strategy", "All strategies", choices.strategies),
    choice("symbol", "Symbol", "All symbols", choices.symbols),
    choice("currency", "Money in", "Most traded currency", choices.currencies),
    offered.some((name) => name !== "currency" && query[name]) && link(changed(cleared), "Clear"),
  );
}

function periods(firstDays, query) {
  const usual = Object.keys(firstDays).find((name) => firstDays[name] === query.since);
  const custom = Boolean(query.custom || query.until || (query.since && !usual));
  const choose = (name) => (name === "custom" ? change({ custom: 1 }) : period({ since: firstDays[name] }));
  const options = [["", "All time"], ...Object.keys(firstDays), ["custom", "Dates…"]];
  return [
    labelled("Period", menu("period", options, custom ? "custom" : usual, choose)),
    custom &&
      form(
        { id: "period", class: "filters", saved: pick(query, ["since", "until"]), submit: (dates) => period({ ...dates, custom: 1 }) },
        field("since", "From", { kind: "date" }),
        field("until", "To", { kind: "date" }),
        h("button", "Show"),
      ),
  ];
}
