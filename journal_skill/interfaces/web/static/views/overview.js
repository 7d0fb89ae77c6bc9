import { call } from "../parts/api.js";
import { chart, literal } from "../parts/charts.js";
import { card, empty, facts, field, form, h, heading, input, link, money, note, r, showing, tiles } from "../parts/dom.js";
import { filters } from "../parts/filters.js";
import * as format from "../parts/format.js";
import { across, redraw, selection } from "../parts/route.js";
import { grid } from "./calendar.js";
import { distribution } from "./results.js";
import { shortList } from "./trades.js";

export async function overview(query, choices) {
  const inMoney = { ...selection(), currency: query.currency };
  const [performance, curve, month, spread, recent, open] = await Promise.all([
    call("get_strategy_performance", selection()),
    call("get_equity_curve", { ...inMoney, points: 600 }),
    call("get_pnl_calendar", inMoney),
    call("get_r_distribution", selection()),
    call("list_trades", { ...selection(), limit: 6 }),
    call("list_trades", { ...selection(), since: null, status: "open", limit: 5 }),
  ]);
  const top = heading("Overview", filters(choices, query));
  const held = open.total > 0 && card(["Open positions", link(across("trades", { status: "open", since: null }), `${format.number(open.total)} open`)], shortList(open.trades, "open"));
  if (!recent.total) return [top, empty("No closed trades here", "Widen the filters, or come back after the first exit."), held];
  const { overall } = performance;
  const { currency } = month;
  const sums = overall.by_currency ? (overall.by_currency[currency] ?? {}) : overall.currency === currency ? overall : {};
  const equity = curve.kind === "equity";
  const unfiltered = !Object.values(selection()).some(Boolean);
  return [
    top,
    tiles(
      performance.rates && performance.net != null
        ? ["Net P&L", money(performance.net, performance.net_currency), format.count(overall.trade_count, "closed trade")]
        : ["Net P&L", money(sums.total_pnl, currency), format.count(sums.trade_count ?? 0, "closed trade")],
      ["Win rate", format.percent(overall.win_rate), h("span.meter", { "--percent": overall.win_rate })],
      ["Profit factor", format.ratio(sums.profit_factor), "won for each 1 lost"],
      ["Expectancy", r(overall.expectancy_r), `${format.money(sums.avg_pnl, currency)} a trade`],
      equity
        ? ["Max drawdown", format.share(curve.max_drawdown), "of peak equity"]
        : ["Max drawdown", format.amount(curve.max_drawdown, curve.currency), "from peak P&L"],
    ),
    notes(performance, month),
    h(
      "div.columns.lead",
      card(
        [equity ? "Equity and drawdown" : "Net P&L and drawdown", h("strong", format.amount(curve.values.at(-1), curve.currency))],
        curve.values.length ? curveChart(curve) : empty("Nothing to draw", `None of these trades has a result in ${currency}.`),
        !equity && unfiltered && choices.starting_equity == null && currency === choices.currency && funding(currency),
      ),
      card([format.month(month.month), link(across("calendar"), "Calendar")], grid(month, { small: true })),
    ),
    h("div.columns", distribution(spread), card(["Latest trades", link(across("trades"), "All trades")], shortList(recent.trades))),
    h(
      "div.columns",
      card(
        "Winners and losers",
        facts([
          ["Average winner", money(sums.avg_winner, currency)],
          ["Average loser", money(sums.avg_loser, currency)],
          ["Best trade", money(sums.best_trade, currency)],
          ["Worst trade", money(sums.worst_trade, currency)],
          ["Fees and costs", format.amount(sums.fees, currency)],
        ]),
      ),
      held,
    ),
  ];
}

function funding(currency) {
  const outcome = h("div");
  const save = (values) => showing(outcome, () => call("journal_init", values).then(() => void redraw()));
  const amount = input("starting_equity", { type: "number", step: "any", min: 0, required: true, size: 10 });
  const asked = `For equity and position sizes, your balance in ${currency} before the first trade`;
  return form("row", save, field(asked, amount), h("button", "Save"), outcome);
}

function notes(performance, month) {
  const partial = Object.entries(performance.partial_exits_in_totals ?? {}).filter(([, net]) => net);
  const said = [
    ...(performance.notes ?? []),
    ...partial.map(([currency, net]) => `Partial exits and legs count on their own days: ${format.money(net, currency)} beyond the trades that closed.`),
    performance.expired && `${format.count(performance.expired.length, "expired option")} with no closing row: see Trades, under Expired.`,
    performance.no_rate && `There is no exchange rate for ${Object.keys(performance.no_rate.amounts).join(", ")}.`,
    month.other_currencies &&
      `Averages and the calendar are of the ${month.currency} trades alone. Win rate and R also count those in ${month.other_currencies.join(", ")}.`,
  ].filter(Boolean);
  return said.length > 0 && note(said.join(" "));
}

function curveChart({ kind, opening, times, values, drawdowns, currency }) {
  const equity = kind === "equity";
  const x = times.map((time) => time.slice(0, 19));
  const hover = values.map((value, at) => {
    const fall = equity ? format.share(drawdowns[at]) : format.amount(drawdowns[at], currency);
    return `${format.clock(times[at])}<br>${literal(format.amount(value, currency))}<br>${literal(fall)} below the peak`;
  });
  const line = { x, mode: x.length < 20 ? "lines+markers" : "lines", hovertext: hover, hoverinfo: "text" };
  return chart("The curve over time, above its drawdown", 330, (c) => ({
    data: [
      { x, y: values.map(() => opening), mode: "lines", line: { width: 0 }, hoverinfo: "skip" },
      { ...line, y: values, line: { color: c.accent, width: 2 }, fill: "tonexty", fillcolor: c["accent-wash"] },
      { ...line, y: drawdowns, yaxis: "y2", line: { color: c.loss, width: 1.2 }, fill: "tozeroy", fillcolor: c["loss-wash"] },
    ],
    layout: {
      hovermode: "closest",
      hoverdistance: -1,
      xaxis: { anchor: "y2", nticks: 7, tickangle: 0 },
      yaxis: { domain: [0.27, 1], nticks: 6 },
      yaxis2: { domain: [0, 0.2], autorange: "reversed", nticks: 3, tickformat: equity ? "~%" : ",~r" },
    },
  }));
}
