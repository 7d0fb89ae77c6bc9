// How the trading is going, on one screen.

import { call } from "../parts/api.js";
import { card, facts, h, link, money, note, r, tiles } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { across, selection } from "../parts/route.js";
import { tradeTable } from "../parts/trade_list.js";
import { inScreenWords } from "../parts/wording.js";
import { monthGrid } from "./calendar/month.js";
import { curveCard } from "./overview/curve.js";
import { rooms } from "./overview/rooms.js";
import { distribution } from "./results/distribution.js";
import { nothingClosed } from "./results/nothing.js";

export async function draw(query, choices) {
  const inMoney = { ...selection(), currency: query.currency };
  const [performance, curve, month, spread, recent, open] = await Promise.all([
    call("get_strategy_performance", selection()),
    call("get_equity_curve", { ...inMoney, points: 400 }),
    call("get_pnl_calendar", inMoney),
    call("get_r_distribution", selection()),
    call("list_trades", { ...selection(), limit: 6 }),
    call("list_trades", { ...selection(), since: null, status: "open", limit: 5 }),
  ]);
  const held = open.total > 0 && openPositions(open);
  if (!recent.total && !curve.values.length) return [nothingClosed(), held, rooms(query.account)];
  const { overall } = performance;
  const { currency } = month;
  const sums = overall.by_currency ? (overall.by_currency[currency] ?? {}) : overall.currency === currency ? overall : {};
  return [
    headline(performance, sums, curve, currency, !query.currency),
    notes(performance, month),
    h(
      "div.columns.lead",
      curveCard(curve, query, choices),
      card([format.month(month.month), link(across("calendar"), "Calendar")], monthGrid(month, { small: true })),
    ),
    rooms(query.account),
    h("div.columns", distribution(spread), card(["Latest trades", link(across("trades"), "All trades")], tradeTable(recent.trades, { short: true }))),
    h("div.columns", winnersAndLosers(sums, currency), held),
  ];
}

// `sums` are of the trades in `currency`. Where there are several, the net is of them all, unless one was chosen.
function headline({ overall, net, net_currency, rates }, sums, curve, currency, ofAll) {
  const converted = ofAll && rates && net != null;
  const worth = converted && [", worth ", h("span.figure", format.money(net, net_currency))];
  const which = overall.by_currency ? ` in ${currency}` : "";
  return tiles(
    converted && overall.by_currency
      ? ["Net P&L", money(net, net_currency), `${format.count(overall.trade_count, "closed trade")}, converted`]
      : ["Net P&L", money(sums.total_pnl, currency), [format.count(sums.trade_count ?? 0, "closed trade"), which, worth]],
    ["Win rate", format.percent(overall.win_rate), overall.win_rate != null && h("span.meter", { "--percent": overall.win_rate })],
    ["Profit factor", format.ratio(sums.profit_factor), `won for each 1 lost${which}`],
    ["Expectancy", r(overall.expectancy_r), [h("span.figure", format.money(sums.avg_pnl, currency)), ` a trade${which}`]],
    curve.kind === "equity"
      ? ["Max drawdown", format.share(curve.max_drawdown), "of peak equity"]
      : ["Max drawdown", h("span.figure", format.amount(curve.max_drawdown, curve.currency)), "from peak P&L"],
  );
}

function notes({ notes = [], partial_exits_in_totals: partial = {}, expired, no_rate }, { currency, other_currencies: others }) {
  const beyond = ([held, net]) => net && `Partial exits and legs count on their own days: ${format.money(net, held)} beyond the trades that closed.`;
  const said = [
    ...notes.map((text) => inScreenWords(text)),
    ...Object.entries(partial).map(beyond),
    expired && [link(across("trades", { status: "expired", since: null }), "Some options have expired"), " with no closing row."],
    no_rate && `There is no exchange rate for ${Object.keys(no_rate.amounts).join(", ")}.`,
    others && `Averages and the calendar are of the ${currency} trades alone. Win rate and R also count those in ${others.join(", ")}.`,
  ].filter(Boolean);
  return said.length > 0 && note(said.map((sentence) => [sentence, " "]));
}

const openPositions = ({ trades, total }) =>
  card(
    ["Open positions", link(across("trades", { status: "open", since: null }), `${format.number(total)} open`)],
    tradeTable(trades, { status: "open", short: true }),
  );

const winnersAndLosers = (sums, currency) =>
  card(
    "Winners and losers",
    facts([
      ["Average winner", money(sums.avg_winner, currency)],
      ["Average loser", money(sums.avg_loser, currency)],
      ["Best trade", money(sums.best_trade, currency)],
      ["Worst trade", money(sums.worst_trade, currency)],
      ["Fees and costs", h("span.figure", format.amount(sums.fees, currency))],
    ]),
  );
