// What to change: where the money went, and then what has passed a test.

import { call } from "../parts/api.js";
import { card, h, link, list, money, note, r, table } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { across, to } from "../parts/route.js";
import { tradesAddress } from "../parts/trade_list.js";
import { inScreenWords } from "../parts/wording.js";
import { ruleAddress } from "./rule/question.js";

const HOLDING = [
  ["Strategy", (each) => h("b", each.strategy ?? "All trades"), "name"],
  ["Trades", (each) => format.number(each.sample_size), "num wide"],
  ["Winners held", (each) => format.duration(each.avg_hold_winners), "num"],
  ["Losers held", (each) => format.duration(each.avg_hold_losers), "num"],
  ["Quarter Kelly", (each) => format.share(each.kelly_fraction_suggested, 2), "num wide"],
  ["Your risk ÷ Kelly", (each) => format.ratio(each.lot_vs_kelly_ratio), "num wide"],
];

export async function draw({ account }) {
  const [found, { behaviors }] = await Promise.all([call("get_habits", { account }), call("get_behavioral_analysis", { account })]);
  const { summary, habits, not_found, exits, tentative } = found;
  return [
    card("Where the money went", h("p", summary.join(" ")), habits.length > 1 && note("One trade can show several habits, so the costs below do not add up.")),
    habits.length > 0 && h("div.habits", habits.map(habit)),
    patterns(found),
    exits.length > 0 && card(["Exits", link(across("rule"), "Try a stop or a target")], list(exits.map((text) => inScreenWords(text)))),
    h(
      "div.columns",
      not_found.length > 0 && card("Looked for, and not found", list(not_found.map(({ name, evidence }) => [h("b", `${name}. `), evidence]))),
      tentative.length > 0 && card("Rules of thumb", list(tentative), note("These are not tested, and may be chance.")),
    ),
    card("Holding and sizing", table(HOLDING, behaviors), note("Holding times are averages. Quarter Kelly is a share of equity to risk on one trade.")),
  ];
}

function habit({ name, evidence, advice, cost, trades, rule }) {
  const amount = ([currency, lost]) =>
    h(`p.large.${lost > 0 ? "down" : "none"}`, lost > 0 ? "Cost " : "Made ", h("span.figure", format.amount(Math.abs(lost), currency)));
  return card(
    name,
    Object.entries(cost).map(amount),
    h("p", evidence, advice && h("b", ` ${advice}`)),
    h(
      "div.row.leads",
      h("a.button", { href: tradesAddress({ by: "habit_found", group: name }) }, format.count(trades, "trade")),
      rule && h("a.button", { href: ruleAddress(rule) }, "Try a rule"),
    ),
  );
}

function patterns({ patterns: found, groups_tried }) {
  const verdict = `${found.length ? "These differ" : "None differs"} by more than chance explains, of ${format.count(groups_tried, "group")} tried.`;
  return card(
    ["Patterns that hold up", found.length > 0 && link(to("adjustments"), "Adjustments")],
    found.length > 0 && list(found.map(pattern)),
    note(groups_tried ? verdict : "There are too few closed trades to tell yet."),
  );
}

const pattern = ({ name, where, trades, win_rate, mean_r, others_mean_r, pnl, rule }) =>
  h(
    "div.pattern",
    h(
      "div",
      h("b", link(tradesAddress({ by: "pattern_found", group: name }), Object.entries(where).map(([fact, value]) => `${format.fact(fact)}: ${value}`).join(" · "))),
      note(`${format.count(trades, "position")}, ${format.percent(win_rate, 1)} won. They average `, r(mean_r), ", and the others ", r(others_mean_r), "."),
    ),
    h("b", Object.entries(pnl).map(([currency, net]) => h("div", money(net, currency)))),
    h("a.button", { href: ruleAddress(rule), "aria-label": `Try a rule on ${name}` }, "Try a rule"),
  );
