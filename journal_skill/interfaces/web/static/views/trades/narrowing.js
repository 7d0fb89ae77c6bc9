// What narrows the list of trades beyond the filter bar. An export of the list is narrowed alike.

import { h } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { SELECTION, changed, pick } from "../../parts/route.js";

export const NARROWING = ["outcome", "words", "by", "group", "where"];

const FOUND = { habit_found: "Habit", pattern_found: "Pattern" };

// The address, as browse_trades and export_content take it.
export const narrowed = (query) => ({ ...pick(query, [...SELECTION, ...NARROWING]), where: query.where?.split("\n") });

export function narrowings({ outcome, words, by, group, where }) {
  const chip = (text, without) => h("a.chip", { href: changed(without), "aria-label": `Remove the filter ${text}` }, `${text} ×`);
  const conditions = where?.split("\n") ?? [];
  return h(
    "div.row",
    outcome && chip(outcome === "won" ? "Winners" : "Losers", { outcome: null }),
    words && chip(`Search: ${words}`, { words: null }),
    by && chip(`${FOUND[by] ?? format.fact(by)}: ${group}`, { by: null, group: null }),
    conditions.map((condition, place) => chip(condition.replaceAll("_", " "), { where: conditions.toSpliced(place, 1).join("\n") })),
  );
}
