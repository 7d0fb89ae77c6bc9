import { call } from "../parts/api.js";
import { card, h, heading, money, note, tiles, tone } from "../parts/dom.js";
import { filters } from "../parts/filters.js";
import * as format from "../parts/format.js";
import { across, changed, selection } from "../parts/route.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

export async function calendar(query, choices) {
  const month = await call("get_pnl_calendar", { ...selection(), currency: query.currency, month: query.month });
  const { currency } = month;
  const step = (id, sign) => h("a.button", { href: changed({ month: month[id] }), id, "aria-label": `${id} month` }, sign);
  const other = (each) =>
    h(
      `a.cell.${tone(each.pnl)}`,
      { href: changed({ month: each.month }), id: each.month, "aria-current": each.month === month.month && "true" },
      h("small", format.month(each.month, "short")),
      h("strong", format.money(each.pnl, currency)),
      h("small", format.count(each.trades, "trade")),
    );
  return [
    heading("Calendar", filters(choices, query)),
    tiles(
      ["Net P&L", money(month.pnl, currency), format.count(month.trades, "closed trade")],
      ["Days won and lost", [h("span.up", month.winning_days), " / ", h("span.down", month.losing_days)]],
      ["Best day", money(month.best_day, currency)],
      ["Worst day", money(month.worst_day, currency)],
    ),
    card(
      [format.month(month.month), h("div.row", step("previous", "‹"), step("next", "›"))],
      grid(month),
      note(
        `Each exit counts on its own trading day, in ${choices.timezone} time. A CME future's day starts the evening before.`,
        month.other_currencies && ` Trades in ${month.other_currencies.join(", ")} are not shown.`,
      ),
    ),
    month.months.length > 0 && card("Months", h("div.months", month.months.map(other))),
  ];
}

export function grid({ weeks, currency }, { small } = {}) {
  const result = ({ pnl, trades }) => [
    h("strong.full", format.money(pnl, currency)),
    h("strong.brief", format.brief(pnl)),
    h("small.full", format.count(trades, "trade")),
  ];
  const day = (each) => {
    if (!each) return h("div");
    const number = h("small.date", Number(each.date.slice(8)));
    if (!each.trades && each.pnl == null) return h("div.cell", number);
    const label = `${each.date}: ${format.money(each.pnl, currency)}, ${format.count(each.trades, "trade")}`;
    const href = across("trades", { since: each.date, until: each.date });
    return h(`a.cell.${tone(each.pnl)}`, { href, title: label, "aria-label": label }, number, result(each));
  };
  const total = (week) => h(`div.cell.week.${tone(week.pnl)}`, (week.trades > 0 || week.pnl != null) && result(week));
  return h(
    small ? "div.calendar.small" : "div.calendar",
    WEEKDAYS.map((name) => h("small.weekday", name)),
    h("small.weekday.week", "Week"),
    weeks.map((week) => [week.days.map(day), total(week)]),
  );
}
