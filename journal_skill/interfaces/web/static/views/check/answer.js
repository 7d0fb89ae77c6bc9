// What the check says: the verdict, the size and why.

import { badge, card, facts, h, link, list, money, note, pageLink, r, tiles, tradeLink } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field, form } from "../../parts/forms.js";
import { LIMITS } from "../../parts/rooms.js";
import { pick, to } from "../../parts/route.js";
import { inScreenWords } from "../../parts/wording.js";
import { LABELS, circumstances } from "./question.js";

const VERDICTS = { go: "up", reduce: "caution", skip: "down" };
const CARRIED = ["symbol", "direction", "entry_price", "stop_price", "strategy_name", "account", "multiplier", "currency"];

export function answer(checked, query, needs) {
  const { verdict, reasons, size_multiplier, quantity, risk, edge, similar_trades, worst_loss, playbook, thesis } = checked;
  const priced = query.entry_price && query.stop_price && `${query.symbol} at ${query.entry_price}, stop ${query.stop_price}`;
  const isTooBig = quantity === 0 && verdict !== "skip";
  const allowed = isTooBig ? "No size fits at this stop" : `${format.share(size_multiplier)} of your risk per trade`;
  return [
    h(`div.verdict.${VERDICTS[verdict]}`, h("strong", format.words(verdict)), h("span", allowed)),
    risk && quantity == null && priced && lacksPoint(query),
    tiles(
      ["Size, at most", quantity == null ? format.number(null) : format.count(quantity, needs.unit), priced || "It needs an entry and a stop"],
      ["Risk, at most", h("span.figure", format.amount(risk?.amount, risk?.currency)), startingBalance(needs)],
      ["Expected", r(edge.expectancy_r), `90%: ${format.range(edge.interval)}`],
    ),
    h("div.row", h(`a.button${verdict === "skip" || isTooBig ? "" : ".primary"}`, { href: recording(checked, query) }, "Record this trade")),
    playbook && checklist(playbook, query),
    card("Why", list(reasons.map((said) => inScreenWords(said, LABELS)))),
    similar_trades.length > 0 && card("Similar trades", list(similar_trades.map(precedent)), worst_loss && [h("h3", "The worst loss"), h("div", precedent(worst_loss))]),
    h("div.columns", limitsLeft(checked), thesis && thesisCard(thesis)),
  ];
}

// The size is the one in mind if that was allowed, and else the advised one.
const recording = ({ verdict, quantity }, query) =>
  to("record", {
    ...pick(query, CARRIED),
    ...circumstances(query),
    direction: query.direction ?? sideOfStop(query),
    lot_size: (verdict === "go" && query.lot_size) || quantity || null,
  });

const sideOfStop = ({ entry_price, stop_price }) => entry_price && stop_price && (Number(stop_price) < Number(entry_price) ? "long" : "short");

function lacksPoint({ symbol }) {
  const fillIn = (name, text) => h("button", { onClick: () => document.querySelector(`.fields [name=${name}]`).focus() }, text);
  return h(
    "div.warning.stack",
    h("p", `A size needs to know what one lot of ${symbol} makes on a move of 1, and in which currency. “Why” says which is lacking.`),
    h("div.row", fillIn("multiplier", "Give the money per point"), fillIn("currency", "Give its currency")),
  );
}

const startingBalance = ({ starting_balance, currency, balance_is_in_settings }) =>
  starting_balance != null && link(to(balance_is_in_settings ? "settings" : "accounts"), `Started with ${format.amount(starting_balance, currency)}`);

// The ticks are for this trade alone, and are not saved.
function checklist({ broken, confirm, notes = [] }, query) {
  const confirmed = ({ values }) => (confirm.every((rule) => values[rule]) ? badge("All confirmed", "up") : badge("Confirm each before you trade", "caution"));
  return card(
    "Your playbook",
    broken.map((rule) => h("p", badge("Broken", "down"), ` ${rule}`)),
    confirm.length > 0 &&
      form({ id: `confirm ${to("check", query)}`, question: true, submit() {} }, confirm.map((rule) => field(rule, rule, { kind: "check" })), confirmed),
    !broken.length && !confirm.length && !notes.length && note("It keeps every rule."),
    notes.map((said) => note(inScreenWords(said, LABELS))),
  );
}

function limitsLeft({ limits_left }) {
  const shown = ([name, left]) => {
    const [label, written] = LIMITS[name] ?? [format.words(name), format.number];
    return left != null && [label, written === format.amount ? format.ratio(left) : written(left)];
  };
  const left = Object.entries(limits_left).map(shown);
  return left.some(Boolean) && card("Left of your limits", facts(left));
}

const thesisCard = ({ path, title, claim, wrong_if }) => card("Your thesis", h("b", pageLink(path, title)), h("p", claim), wrong_if && note(`Wrong if: ${wrong_if}`));

const precedent = (trade) => [
  h(
    "div.row.apart",
    h("b", tradeLink(trade.memory_id, `${trade.symbol} ${trade.direction ?? ""}`)),
    h("span.row", money(trade.pnl, trade.currency), trade.pnl_r != null && r(trade.pnl_r)),
  ),
  note(format.clock(trade.time), " ", format.plain(trade.reflection ?? trade.context ?? "")),
];
