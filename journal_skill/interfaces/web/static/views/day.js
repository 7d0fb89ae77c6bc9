// One trading day: its plan beside its trades, to be gone through from the keyboard.

import { button, save } from "../parts/actions.js";
import { Refusal, call } from "../parts/api.js";
import { card, empty, h, heading, link, list, money, note, pageLink, pager, tiles, tradeLink } from "../parts/dom.js";
import { hasDraft } from "../parts/drafts.js";
import * as format from "../parts/format.js";
import { field, form, labelled, menu } from "../parts/forms.js";
import { LIMITS } from "../parts/rooms.js";
import { change, changed, go, pick, to } from "../parts/route.js";
import { screen } from "../parts/screen.js";
import { inScreenWords } from "../parts/wording.js";
import { plan, planId } from "./day/plan.js";
import { isUnsaved, walk } from "./day/walk.js";

const SHOWN = 50;
const SOURCES = { playbook: "Playbook", plan: "Plan", account: "Account", settings: "Limit" };
const LIMIT_NAMES = Object.fromEntries(Object.entries(LIMITS).map(([name, [label]]) => [name, label]));

let shown;

export async function draw(query, choices) {
  // A trade that arrives for a later day must not take this one away from under the keyboard.
  const date = query.date ?? (screen.loading ? null : shown);
  const [day, labels] = await Promise.all([call("get_day", { ...pick(query, ["account", "offset"]), date, limit: SHOWN }), call("get_labels")]);
  shown = day.date;
  const none = () => empty("No trades on this day", link(to("record"), "Record a trade"), " or ", link(to("import"), "import a statement"), ".");
  return [
    heading(format.day(day.date), days(day, query, choices)),
    (query.strategy_name || query.symbol) && note("This is the whole day, in every strategy and symbol."),
    day.total > 0 && results(day),
    h(
      "div.columns.lead.loose.day",
      card("Trades", day.trades.length ? walk(day, labels, `${day.date} ${query.account} ${query.offset}`) : none(), pager(day, SHOWN)),
      h("div.stack", plan(day), day.total > 0 && [broken(day), review(day, query)]),
    ),
  ];
}

function days({ date, previous, next }, { account }, { today, accounts }) {
  const step = (other, text) => other && other !== date && h("a.button", { href: changed({ date: other }) }, text);
  return h(
    "div.filters",
    step(previous, "Previous day"),
    step(next, "Next day"),
    step(today, "Today"),
    form({ id: `go to ${date}`, class: "filters", saved: { date }, submit: change }, field("date", "Day", { kind: "date", required: true }), h("button", "Go")),
    (accounts.length > 1 || account) && labelled("Account", menu("account", [["", "All accounts"], ...accounts], account, (name) => change({ account: name }))),
  );
}

function results({ net, net_currency, totals, total, broken }) {
  const each = Object.entries(totals).map(([currency, sum], place) => [place > 0 && " · ", money(sum, currency)]);
  return tiles(
    ["Net P&L", money(net, net_currency), Object.keys(totals).some((currency) => currency !== net_currency) ? each : "Of this day's exits"],
    ["Trades", format.number(total), "Entered or exited"],
    ["Rules broken", format.number(broken.length)],
  );
}

function broken({ broken, trades, room, notes }) {
  const symbolOf = (id) => trades.find((trade) => trade.id === id)?.symbol ?? id;
  const rule = ({ source, rule, trades: by }) => [
    h("p", source === "account" || source === "settings" ? inScreenWords(rule, LIMIT_NAMES) : rule),
    note(SOURCES[source], by.map((id) => [" · ", tradeLink(id, symbolOf(id))])),
  ];
  const used = ({ account, rule, limit, used }) =>
    note(account && `${account}: `, `${LIMIT_NAMES[rule] ?? format.words(rule)}: ${format.number(used)} used of ${format.number(limit)}`);
  return card(
    "Rules",
    broken.length ? list(broken.map(rule)) : h("p", "None was broken."),
    room.length > 0 && h("div", room.map(used)),
    notes.map((said) => note(inScreenWords(said))),
  );
}

function review({ date, trades, review: path }, { account }) {
  async function write() {
    const unsaved = [...trades.filter(isUnsaved).map(({ symbol }) => symbol), ...(hasDraft(planId(date)) ? ["the plan"] : [])];
    if (unsaved.length) throw new Refusal(`The review would leave out what is not saved yet: ${unsaved.join(", ")}. Save or discard that first.`);
    go(to("page", pick(await save("reflect", { period: "day", date, account }, "The review is written."), ["path"])));
  }
  return card(
    "Review",
    note("It sets the plan, the trades and your notes on one page, and keeps what you add there."),
    h("div.row", button({ id: `review ${date}` }, path ? "Write it again" : "Write the day's review", write), path && pageLink(path, "Read it")),
  );
}
