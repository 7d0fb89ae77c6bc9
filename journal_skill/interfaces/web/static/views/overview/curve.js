// Equity, or the running result, above its drawdown.

import { ACROSS, chart, hover, stroke } from "../../parts/charts.js";
import { card, empty, h, link, note } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { to } from "../../parts/route.js";

const DAY = 86_400_000;
const STACKED = { type: "linear", position: "left", stack: "curve" };
const TICKS = { millisecond: "HH:mm:ss", second: "HH:mm:ss", minute: "HH:mm", hour: "d MMM HH:mm", day: "d MMM", month: "MMM yyyy" };

export function curveCard(curve, query, choices) {
  const { kind, values, currency } = curve;
  const title = kind === "equity" ? "Equity and drawdown" : "Net P&L and drawdown";
  return card(
    [title, h("strong.figure", format.amount(values.at(-1), currency))],
    values.length ? chart(title, 330, (c) => figure(curve, c)) : empty("Nothing to draw", `None of these trades has a result in ${currency}.`),
    kind !== "equity" && !(query.strategy_name || query.symbol || query.currency) && balanceWanted(query, choices),
  );
}

function balanceWanted({ account }, { accounts, backtests, starting_equity }) {
  if (backtests.includes(account)) return null;
  const ofAccount = starting_equity != null || accounts.length > 1;
  return note("For equity and position sizes, ", link(to(ofAccount ? "accounts" : "settings"), "give the starting balance"), ".");
}

// A time is read without its offset, so the axis shows the journal's clock wherever the browser is.
function figure({ kind, opening, times, values, drawdowns, currency }, c) {
  const x = times.map((time) => Date.parse(time.slice(0, 19)));
  const along = (figures) => figures.map((y, at) => ({ x: x[at], y }));
  const fall = (value) => (kind === "equity" ? format.share(value) : format.amount(value, currency));
  const days = (x.at(-1) - x[0]) / DAY;
  const stacked = (stackWeight, maxTicksLimit, text) => ({ ...STACKED, stackWeight, ticks: { maxTicksLimit, callback: (value) => text(value) } });
  return {
    type: "line",
    data: {
      datasets: [
        { data: along(values), yAxisID: "y", fill: { value: opening }, ...stroke(c.accent, c["accent-wash"], x.length) },
        { data: along(drawdowns), yAxisID: "fall", fill: "origin", ...stroke(c.loss, c["loss-wash"], x.length), borderWidth: 1.2 },
      ],
    },
    options: {
      scales: {
        x: { ...ACROSS, type: "time", time: { displayFormats: TICKS, unit: days > 120 ? "month" : days > 3 || !days ? "day" : false } },
        fall: { ...stacked(5, 3, kind === "equity" ? format.share : format.number), reverse: true, min: 0 },
        gap: { ...STACKED, stackWeight: 2, ticks: { display: false }, grid: { display: false } },
        y: { ...stacked(18, 6, format.number), suggestedMin: opening, suggestedMax: opening },
      },
      interaction: { axis: "x" },
      plugins: hover((at) => [format.clock(times[at]), format.amount(values[at], currency), `${fall(drawdowns[at])} below the peak`]),
    },
  };
}
