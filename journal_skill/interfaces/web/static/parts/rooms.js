// Where an account stands against its rules.

import { badge, h, money, note } from "./dom.js";
import * as format from "./format.js";

const inMoney = format.amount;
const inPercent = (value) => format.percent(value);

// By limit: its name on the screen, and how its figures are written.
export const LIMITS = {
  max_daily_loss: ["Daily loss", inMoney],
  max_drawdown: ["Drawdown", inMoney],
  max_quantity: ["Contracts", format.number],
  max_open_risk_pct: ["Open risk", inPercent],
  max_daily_loss_pct: ["Daily loss, %", inPercent],
  max_drawdown_pct: ["Drawdown, %", inPercent],
  max_trades_per_day: ["Trades today", format.number],
  max_consecutive_losses: ["Losses in a row", format.number],
};
const FLOORS = { static: "It is fixed.", end_of_day: "It rises with each day's close.", trailing: "It rises with open profit." };

// One of the `accounts` of get_agent_state or list_accounts, or the state of one account. It has no heading and no card.
export function accountRoom({ current_equity, currency, pnl_today, limits, floor, profit_target, consistency, breaches = [] }) {
  return h(
    "div.room",
    current_equity != null &&
      h("p.row.apart", h("span.large.figure", inMoney(current_equity, currency)), pnl_today != null && h("span.note", "Today ", money(pnl_today, currency))),
    Object.entries(limits).map(([name, room]) => room.limit != null && room.left != null && limit(name, room, currency, floor)),
    profit_target && target(profit_target, currency),
    consistency && bestDay(consistency, currency),
    breaches.slice(-1).map(({ date, what }) => h("p.note", badge("Broken", "down"), ` ${date}: ${what}`)),
  );
}

function limit(name, { limit, left }, currency, floor) {
  const [label, written] = LIMITS[name] ?? [format.words(name), format.number];
  const said = [h("b.figure", written(left, currency)), " left of ", h("span.figure", written(limit, currency))];
  return gauge(label, said, left / limit, left / limit < 0.25 ? "down" : "up", name === "max_drawdown" && floor && aboutFloor(floor, currency));
}

const aboutFloor = ({ balance, type, rising }, currency) =>
  `${balance == null ? "The floor needs a starting balance." : `The floor is ${inMoney(balance, currency)}.`} ${rising || type === "static" ? FLOORS[type] : "It has stopped rising."}`;

function target({ target, profit, left, reached }, currency) {
  const said = [h("b", money(profit, currency)), " of ", h("span.figure", inMoney(target, currency))];
  return gauge("Profit target", said, profit / target, "accent", reached ? "Reached." : `${inMoney(left, currency)} to go.`);
}

function bestDay({ limit_pct, best_day, best_day_profit, share_pct, more_profit_needed, met }, currency) {
  const said = [h("b.figure", format.percent(share_pct)), " of the profit, at most ", h("span.figure", `${format.number(limit_pct)}%`)];
  const best = best_day ? `The best day, ${best_day}, made ${inMoney(best_day_profit, currency)}.` : "There is no winning day yet.";
  const more = !met && more_profit_needed ? ` It takes ${inMoney(more_profit_needed, currency)} more.` : "";
  return gauge("Consistency", said, share_pct / 100, met ? "up" : "caution", best + more);
}

// `filled` is the scale of the drawing, from 0 to 1. The words say all that the bar shows.
const gauge = (label, said, filled, kind, remark) =>
  h(
    "div.gauge",
    h("p.row.apart", h("span.none", label), h("span", said)),
    h(`span.gauge-bar.${kind}`, { "aria-hidden": "true", "--filled": Math.min(1, Math.max(0, filled || 0)) }),
    remark && note(remark),
  );
