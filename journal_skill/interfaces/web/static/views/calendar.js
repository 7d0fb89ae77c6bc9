// Results by the day: one month, and its year.

import { call } from "../parts/api.js";
import { card, h, money, note, tiles } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { changed, selection } from "../parts/route.js";
import { inPeriod, monthGrid } from "./calendar/month.js";
import { yearCard } from "./calendar/year.js";
import { nothingClosed } from "./results/nothing.js";

export async function draw(query, choices) {
  const month = query.month && inPeriod(query.month) ? query.month : null;
  const found = await call("get_pnl_calendar", { ...selection(), currency: query.currency, month, whole_year: true });
  if (!found.months.length) return nothingClosed();
  const { currency, other_currencies: others } = found;
  const name = format.month(found.month, "short");
  const net = (title, { pnl, trades }) => [`Net P&L, ${title}`, money(pnl, currency), format.count(trades, "closed trade") + (others ? ` in ${currency}` : "")];
  const step = (way, sign) =>
    inPeriod(found[way]) && h("a.button", { href: changed({ month: found[way] }), key: way, "aria-label": `${format.words(way)} month` }, sign);
  return [
    tiles(
      net(periodName(query, choices), found.period),
      net(name, found),
      ["Days won and lost", [h("span.up", found.winning_days), " / ", h("span.down", found.losing_days)], name],
      ["Best day", money(found.best_day, currency), name],
      ["Worst day", money(found.worst_day, currency), name],
    ),
    card(
      [format.month(found.month), h("div.row", step("previous", "‹"), step("next", "›"))],
      monthGrid(found),
      note(
        `Each exit counts on its own trading day, in ${choices.timezone} time. A CME future's day starts the evening before.`,
        " A week's total includes its days in another month.",
        others && ` Trades in ${others.join(", ")} are not shown.`,
      ),
    ),
    yearCard(found),
  ];
}

function periodName({ since, until }, { periods }) {
  if (!since && !until) return "all time";
  return (!until && Object.keys(periods).find((name) => periods[name] === since)?.toLowerCase()) || "these dates";
}
