// How a trade went: its figures, its legs, its fills, and how far the price ran. All are of get_trade_reflection.

import { badge, card, facts, h, money, note, pageLink, r, table, tiles, tradeLink } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { inScreenWords } from "../../parts/wording.js";

export function figureTiles(trade, held, currency) {
  const { status, pnl, realised_pnl: realised, fees, stop_price: stop, quantity } = trade;
  const costs = fees != null && `Fees ${format.amount(fees, currency)}`;
  const isOpen = status === "open";
  return (
    status !== "hold" &&
    tiles(
      isOpen ? ["Realised so far", money(realised, currency), costs] : ["Net P&L", money(pnl, currency), costs],
      !isOpen && ["Result", r(trade.pnl_r), stop == null ? "No stop recorded" : `First stop ${format.price(stop)}`],
      ["Entry", format.average(trade.entry_price), trade.opened && format.clock(trade.opened)],
      isOpen ? stopTile(trade) : ["Exit", format.average(trade.exit_price), trade.closed && format.clock(trade.closed)],
      isOpen ? ["Still held", format.number(held), held !== quantity && `Of ${format.number(quantity)} entered`] : ["Size", format.number(quantity)],
    )
  );
}

const stopTile = ({ stop_price: first, last_stop: last }) =>
  ["Stop", format.price(last ?? first), last && first != null && `First stop ${format.price(first)}`];

export const details = ({ account, target_price: target, multiplier, source }) =>
  facts([
    ["Account", account ?? "None"],
    ["Target", format.price(target)],
    multiplier != null && multiplier !== 1 && ["Money per point", format.number(multiplier)],
    source && ["Source", pageLink(source, format.plain(source))],
  ]);

export function position({ legs, legs_total, status, net, currency }, id) {
  const columns = [
    ["Leg", (leg) => (leg.memory_id === id ? h("b", leg.symbol) : tradeLink(leg.memory_id, leg.symbol)), "name"],
    ["Side", (leg) => leg.direction],
    ["Size", (leg) => format.number(leg.quantity), "num"],
    ["Entry", (leg) => format.average(leg.entry_price), "num wide"],
    ["Net P&L", (leg) => (leg.status === "closed" ? money(leg.pnl, currency) : badge(leg.status)), "num"],
  ];
  return card(
    [`A position of ${legs_total} legs`, status === "closed" ? h("b", money(net, currency)) : badge(status)],
    table(columns, legs),
    note("The figures above are this leg's. Notes and tags reach all the legs.", legs.length < legs_total && ` These are the latest ${legs.length}.`),
  );
}

export function fills({ fills: shown, fills_total: total }, currency) {
  const columns = [
    ["Time", (fill) => format.clock(fill.time), "time"],
    ["Side", (fill) => fill.side],
    ["Size", (fill) => format.number(fill.quantity), "num"],
    ["Price", (fill) => format.price(fill.price), "num"],
    ["Fees", (fill) => (fill.fees == null ? "" : format.amount(fill.fees, currency)), "num wide"],
  ];
  return shown && card("Fills", table(columns, shown), total && note(`The first ${shown.length} of ${format.number(total)}. Its page has them all.`));
}

export function excursion({ excursion: reach, excursion_note: said }, currency) {
  if (!reach) return null;
  const line = (price, ...rest) => [format.average(price), rest.filter(Boolean).map((each) => [" · ", each])];
  const { after_exit: after } = reach;
  return card(
    "How far it ran",
    facts([
      ["Worst", line(reach.worst_price, reach.mae_r != null && r(reach.mae_r), reach.worst_pnl != null && money(reach.worst_pnl, currency))],
      ["Best", line(reach.best_price, reach.mfe_r != null && r(reach.mfe_r), reach.best_pnl != null && money(reach.best_pnl, currency))],
      reach.kept_pct != null && ["Kept of the best", format.percent(reach.kept_pct, 1)],
      after && ["Best after the exit", line(after.best_price, after.best_r != null && r(after.best_r))],
      after && ["Worst after the exit", line(after.worst_price, after.worst_r != null && r(after.worst_r))],
    ]),
    note("Before costs. ", said && inScreenWords(said)),
  );
}
