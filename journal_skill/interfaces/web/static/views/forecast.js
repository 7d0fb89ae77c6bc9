// The range of the next trades, and an account's odds.

import { call } from "../parts/api.js";
import { card, empty, h, link, list, money, note, problem, tiles } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { field } from "../parts/forms.js";
import { addressForm, orRefusal } from "../parts/question.js";
import { changed, pick, to } from "../parts/route.js";
import { inScreenWords } from "../parts/wording.js";
import { scaleOf, track } from "./results/interval.js";

const LABELS = { trades: "Trades ahead", size_factor: "Size, times your own" };

export async function draw(query, choices) {
  const asked = { trades: "20", size_factor: "1", ...query };
  const found = await orRefusal(call("forecast", pick(asked, ["account", ...Object.keys(LABELS)])));
  const fields = Object.entries(LABELS).map(([name, label]) => field(name, label, { kind: "number", size: 5 }));
  return [
    addressForm("forecast", asked, changed, h("div.row", fields, h("button.primary", "Forecast"))),
    found.refusal ? problem(found.refusal, LABELS) : found.interval ? answer(found, query, choices) : empty("Too early to tell", found.summary[0]),
  ];
}

function answer(found, query, choices) {
  const { trades, interval, median, drawdown, chance_of_loss, currency, summary } = found;
  return [
    tiles(
      ["Middle result", money(median, currency), `of the next ${format.count(trades, "trade")}`],
      ["Chance of a loss", chance(chance_of_loss), "over them all"],
      ["Drawdown", h("span.figure", format.amount(drawdown, currency)), "passed one time in ten"],
    ),
    odds(found),
    card(
      "Their total, nine times in ten",
      h("p.large", money(interval[0], currency), " to ", money(interval[1], currency)),
      h("div.forecast", track(median, interval, scaleOf(interval))),
      note("The dot is the middle result, and the line is zero."),
    ),
    card("What this rests on", list(summary.slice(1).map((sentence) => inScreenWords(sentence))), towardsOdds(found, query, choices)),
  ];
}

// No simulation can rule a thing out.
const chance = (share) => (share < 0.01 ? "under 1%" : share > 0.99 ? "over 99%" : format.share(share, 0));

function odds({ chance_of_breach: breach, chance_of_target: target, chance_of_daily_limit: daily }) {
  const tile = (name, share, detail) => share != null && [name, chance(share), detail];
  const known = [
    tile("Chance of a breach", breach, "of the floor, or else the daily limit"),
    tile("Chance of the target", target, "reached before a breach"),
    tile("Chance of the daily limit", daily, "on any one of these days"),
  ];
  return known.some(Boolean) && tiles(...known);
}

function towardsOdds(found, { account }, { accounts, backtests }) {
  if (!("chance_of_breach" in found)) return note("For the chance of a breach or a target, give an account its rules under ", link(to("accounts"), "Accounts"), ".");
  const real = accounts.filter((name) => !backtests.includes(name));
  const unknown = !account && found.chance_of_breach == null && found.chance_of_target == null;
  return unknown && h("div.row", real.map((name) => h("a.button", { href: changed({ account: name }) }, name)));
}
