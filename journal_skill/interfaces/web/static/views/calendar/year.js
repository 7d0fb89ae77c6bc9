// A year at once. Each month leads to its own calendar.

import { card, h, money, tone } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { changed } from "../../parts/route.js";
import { inPeriod, inWords, isTraded } from "./month.js";

export function yearCard({ year, years, month: shown, currency }) {
  const largest = Math.max(...year.months.flatMap(({ days }) => days.map(({ pnl }) => Math.abs(pnl))));
  const dot = (day) => h(`i.${tone(day.pnl)}`, isTraded(day) && { title: inWords(day, currency), "--weight": Math.abs(day.pnl) / largest || 0 });
  const month = (each) =>
    h(
      inPeriod(each.month) ? "a.month" : "div.month.outside",
      { href: inPeriod(each.month) && changed({ month: each.month }), "aria-current": each.month === shown && "true" },
      h("small", format.month(each.month, "short")),
      h("span.dots", { "--first": new Date(`${each.month}-01`).getUTCDay() || 7, "aria-hidden": "true" }, each.days.map(dot)),
      h("b", money(each.pnl, currency)),
      h("small", format.count(each.trades, "trade")),
    );
  const other = (each) => {
    const href = changed({ month: [`${each}-01`, `${each}-12`].findLast(inPeriod) });
    return h("a.button", { href, "aria-current": each === year.year && "true" }, each);
  };
  return card(
    [h("span", `${year.year} · `, money(year.pnl, currency)), years.length > 1 && h("div.row", years.map(other))],
    h("div.months", year.months.map(month)),
  );
}
