// A month of days, with each week's total.

import { h, tone } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { across, selection } from "../../parts/route.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

// Whether the filters keep any of a day or a month, such as 2026-03.
export function inPeriod(when) {
  const { since, until } = selection();
  return !(since?.slice(0, when.length) > when || until?.slice(0, when.length) < when);
}

export const isTraded = ({ trades, pnl }) => trades > 0 || pnl != null;
export const inWords = ({ date, pnl, trades }, currency) => `${date}: ${format.money(pnl, currency)}, ${format.count(trades, "trade")}`;

export function monthGrid({ month, weeks, currency }, { small } = {}) {
  const day = (each) => {
    const classes = { beside: !each.date.startsWith(month), outside: !inPeriod(each.date) };
    const label = isTraded(each) ? inWords(each, currency) : each.date;
    return h(
      `a.cell.${tone(each.pnl)}`,
      { href: across("day", { date: each.date }), class: classes, title: label, "aria-label": label },
      h("small.date", Number(each.date.slice(8))),
      isTraded(each) && [fitted("strong.full", format.money(each.pnl, currency)), fitted("strong.brief", format.brief(each.pnl)), count(each)],
    );
  };
  const total = (week) =>
    h(`div.cell.week.${tone(week.pnl)}`, isTraded(week) && [h("small.brief", "Week"), h("strong", format.money(week.pnl, currency)), count(week)]);
  return h(
    small ? "div.calendar.small" : "div.calendar",
    WEEKDAYS.map((name) => h("small.weekday", name)),
    !small && h("small.weekday.full", "Week"),
    weeks.map(({ whole_week: week }) => [week.days.map(day), !small && total(week)]),
  );
}

const fitted = (selector, text) => h(selector, { "--letters": text.length }, text);
const count = ({ trades }) => h("small.count", format.count(trades, "trade"));
