import { call } from "../parts/api.js";
import { badge, card, h, heading, link, list, money, note, r, table, tradeLink } from "../parts/dom.js";
import { filters } from "../parts/filters.js";
import * as format from "../parts/format.js";
import { to } from "../parts/route.js";

const NAMES = { disposition_effect: "Holding losers" };

const FINDINGS = [
  ["Where", ({ where }) => h("b", Object.entries(where).map(([name, value]) => `${format.words(name)}: ${value}`).join(" · ")), "name"],
  ["Positions", (found) => format.number(found.trades), "num wide"],
  ["Win rate", (found) => format.percent(found.win_rate, 1), "num wide"],
  ["Average", (found) => r(found.mean_r), "num"],
  ["The others", (found) => format.r(found.others_mean_r), "num"],
  ["Net P&L", (found) => Object.entries(found.pnl).map(([currency, net]) => h("div", money(net, currency))), "num"],
];

const BEHAVIOR = [
  ["Strategy", (each) => h("b", each.strategy ?? "All trades"), "name"],
  ["Trades", (each) => format.number(each.sample_size), "num wide"],
  ["Winners held", (each) => format.duration(each.avg_hold_winners), "num"],
  ["Losers held", (each) => format.duration(each.avg_hold_losers), "num"],
  ["Quarter Kelly", (each) => format.share(each.kelly_fraction_suggested, 2), "num"],
  ["Your risk ÷ Kelly", (each) => format.ratio(each.lot_vs_kelly_ratio), "num wide"],
];

export async function habits(query, choices) {
  const { account } = query;
  const [{ behaviors, biases }, patterns] = await Promise.all([
    call("get_behavioral_analysis", { account }),
    call("find_patterns", { account }),
  ]);
  const { findings, tentative, lessons } = patterns;
  return [
    heading("Habits", filters(choices, query, ["account"])),
    h("div.columns.three", biases.map(habit)),
    card(
      ["Patterns that hold up", findings.length > 0 && link(to("adjustments"), "Make rules of them")],
      findings.length > 0 && table(FINDINGS, findings),
      note(
        patterns.status === "ok"
          ? `${findings.length ? "These differ" : "None differs"} by more than chance explains, of ${format.count(patterns.groups_tried, "group")} tried.`
          : "There are too few closed trades to tell yet.",
      ),
    ),
    card("Lessons", list(lessons), tentative.length > 0 && [h("h3", "Rules of thumb"), list(tentative.map(({ text }) => text)), note("These are not tested, and may be chance.")]),
    card("Holding and sizing", table(BEHAVIOR, behaviors), note("Holding times are averages. Quarter Kelly is a share of equity to risk on one trade.")),
  ];
}

function habit({ bias, detected, evidence, advice, trades, trade_count, cost_by_currency }) {
  const cost = ([currency, lost]) => h("strong.large", lost > 0 ? h("span.down", `Cost ${format.amount(lost, currency)}`) : `Made ${format.amount(Math.abs(lost), currency)}`);
  return card(
    [NAMES[bias] ?? format.words(bias), detected ? badge("found", "down") : badge("not found")],
    Object.entries(cost_by_currency ?? {}).map(cost),
    h("p", evidence),
    advice && h("p", h("b", advice)),
    trades.length > 0 &&
      h(
        "details",
        h("summary", trade_count > trades.length && `The latest ${trades.length} of `, format.count(trade_count, "trade")),
        list(trades.toReversed().map((id) => tradeLink(id))),
      ),
  );
}
