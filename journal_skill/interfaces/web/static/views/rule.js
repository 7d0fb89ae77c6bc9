// What a rule would have saved, and the plan that enforces it.

import { button, save } from "../parts/actions.js";
import { call } from "../parts/api.js";
import { badge, card, facts, h, later, link, list, money, note, problem, table, warning } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { addressForm, orRefusal } from "../parts/question.js";
import { across, to } from "../parts/route.js";
import { inScreenWords } from "../parts/wording.js";
import { ruleFields } from "./rule/fields.js";
import { ruleAddress, ruleIn, written } from "./rule/question.js";

const LABELS = { size_factor: "Then", max_loss: "Largest loss", stop_r: "Stop, in R", target_r: "Target, in R" };
const USUAL = {
  "Stop after two losses in a day": { fact: "losses_today", test: ">=", value: "2" },
  "Wait half an hour after a loss": { fact: "minutes_since_loss", test: "<=", value: "30" },
  "No more than three trades a day": { fact: "trades_today", test: ">=", value: "3" },
};

export async function draw(query, choices) {
  const { account } = query;
  const { conditions, ...changes } = ruleIn(query);
  const asked = conditions.length > 0 || Object.values(changes).some(Boolean);
  const testable = await call("list_rule_facts", { account });
  const untold = testable.facts.find(({ name, known_before }) => !known_before && conditions.some(({ fact }) => fact === name));
  const tried = async () => {
    const found = await orRefusal(call("what_if", { account, skip_when: conditions.map(written), ...changes }));
    return found.refusal ? problem(found.refusal, LABELS) : [answer(found), found.plan && plan(found.plan, untold, changes)];
  };
  return h(
    "div.columns.trail.loose",
    addressForm("rule", query, (values) => ruleAddress(ruleIn(values)), ruleFields(testable.facts, choices.currency)),
    asked ? later(tried) : suggestions(),
  );
}

const suggestions = () =>
  card(
    "Rules that traders often try",
    list(Object.entries(USUAL).map(([text, condition]) => link(ruleAddress({ conditions: [condition] }), text))),
    note(link(across("habits"), "What to change"), " offers rules that fit your own record."),
  );

function answer({ summary, saved, trades, beyond_chance, interval, upper_bound, halves, currency }) {
  const said = list(summary.map((sentence) => inScreenWords(sentence, LABELS)));
  if (!trades && !saved) return card("It changes no trade", said);
  const verb = saved < 0 ? `Cost ${upper_bound ? "at least " : ""}` : `Saved ${upper_bound ? "at most " : ""}`;
  const columns = [
    ["Half of the record", ({ since, until }) => [h("span.figure", since), " to ", h("span.figure", until)]],
    ["Trades", (half) => format.number(half.trades), "num"],
    ["Saved", (half) => money(half.saved, currency), "num"],
    ["", (half) => chance(half.beyond_chance, half.saved), "right"],
  ];
  return card(
    ["What it would have done", chance(beyond_chance, saved)],
    saved != null && h(`p.large.${saved < 0 ? "down" : "up"}`, verb, h("span.figure", format.amount(Math.abs(saved), currency))),
    facts([
      ["Trades changed", format.number(trades)],
      interval && ["90% interval of the saving", [money(interval[0], currency), " to ", money(interval[1], currency)]],
    ]),
    halves.length > 0 && table(columns, halves),
    said,
  );
}

const chance = (beyond, saved) => (beyond ? badge("Beyond chance", "up") : saved > 0 && badge(beyond == null ? "Not tested" : "May be luck", "caution"));

function plan(made, untold, { max_loss, stop_r, target_r }) {
  const { type, factor, note: reminder } = made.planned_action;
  const does = {
    skip_trade: "say to skip these trades",
    reduce_size: `give these trades ${format.share(factor)} of the size`,
    remind: `remind you: “${reminder}”`,
  };
  const make = () => save("create_trading_plan", made, ({ plan: text }) => `The plan is made: ${text}`);
  return card(
    "Enforce it",
    untold
      ? warning(`Check a trade is not told of “${format.fact(untold.name)}”, so no plan can enforce this rule.`)
      : [
          h("p", `For ${made.expiry_days} days, Check a trade and your agent will ${does[type]}.`),
          (max_loss || stop_r || target_r) && note("No plan places a stop or a target. That is for you to do."),
          h("div.row", button({ id: `plan ${JSON.stringify(made)}`, class: "primary" }, "Make the plan", make), link(to("adjustments"), "Your plans")),
        ],
  );
}
