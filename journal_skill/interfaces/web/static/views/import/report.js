// What an import would do, or did.

import { badge, facts, h, list, money, note, table } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { to } from "../../parts/route.js";
import { screen } from "../../parts/screen.js";
import { inScreenWords } from "../../parts/wording.js";

const FIRST_TRADES = [
  ["Opened", (trade) => format.clock(trade.time), "time"],
  ["Symbol", (trade) => trade.symbol, "name"],
  ["Side", (trade) => trade.direction, "wide"],
  ["Size", (trade) => format.number(trade.quantity), "num"],
  ["Net P&L", (trade) => format.price(trade.pnl), "num"],
];

export function report(reply) {
  const state = reply.dry_run ? badge("Preview: nothing is saved yet", "accent") : reply.source ? badge("Imported", "up") : badge("Nothing new to import");
  return [
    h("h3.row", state, badge(reply.format === "spreadsheet" ? "Your own sheet" : `Read as ${reply.format.replaceAll("-", " ")}`)),
    reply.dry_run && isKnown(reply) && note("Its trades are all in the journal already."),
    figures(reply),
    reply.first_trades?.length > 0 && table(FIRST_TRADES, reply.first_trades),
    reply.skipped.length > 0 && skippedRows(reply),
  ];
}

const isKnown = ({ imported, updated, removed, unchanged }) => unchanged > 0 && !imported && !updated && !removed;

function figures({ account, imported, updated, unchanged, removed, open, transfers, net, income, account_fees, file_total }) {
  const counted = (name, count) => count > 0 && [name, format.number(count)];
  const summed = (name, sums, shown) => Object.entries(sums ?? {}).map(([currency, sum]) => [name, shown(sum, currency)]);
  return facts([
    account && ["Account", account],
    ["New trades", format.number(imported)],
    counted("Updated", updated),
    counted("Already in the journal", unchanged),
    counted("Taken out", removed),
    counted("Still open", open),
    counted("Deposits and withdrawals", transfers),
    ...summed("Net P&L", net, money),
    ...summed("Dividends and interest", income, money),
    ...summed("The account's own fees", account_fees, format.amount),
    file_total && ["The file's own total", [format.ratio(file_total.stated), " ", agreement(file_total)]],
  ]);
}

const agreement = ({ agrees, difference }) => (agrees ? badge("agrees", "up") : badge(`off by ${format.ratio(difference)}`, "down"));

const skippedRows = ({ skipped, skipped_total = skipped.length, skipped_also = {} }) =>
  h(
    "details",
    h("summary", `${format.count(skipped_total, "row")} skipped`),
    list([
      ...skipped.map(({ row, why }) => (row ? `Row ${row}: ` : "") + inScreenWords(why)),
      ...Object.entries(skipped_also).map(([why, count]) => `${format.number(count)} more: ${inScreenWords(why)}`),
    ]),
  );

// A backtest's trades are seen only under its account.
export function onward({ account, closed, open }) {
  const { accounts, backtests } = screen.choices;
  const own = account?.split(", ").find((name) => backtests.includes(name)) ?? (accounts.includes(account) ? account : null);
  const status = open && !closed ? "open" : null;
  return [
    h("a.button.primary", { href: to("trades", { account: own, status }) }, "See the trades"),
    h("a.button", { href: to("overview", { account: own }) }, "See the overview"),
  ];
}
