// Putting a rule together from lists.

import { card, h, note } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { field } from "../../parts/forms.js";
import { PLACES, conditionAt } from "./question.js";

const OF_LABELS = [["=", "is"], ["!=", "is not"]];
const OF_NUMBERS = [[">=", "is at least"], [">", "is over"], ["<=", "is at most"], ["<", "is under"], ...OF_LABELS];
const SIZES = [["", "Skip it"], ["0.25", "Take a quarter of the size"], ["0.5", "Take half the size"], ["0.75", "Take three quarters of the size"]];
const EXAMPLES = { hour: "14:30", drawdown_pct: "0.1", pnl_today: "-500", minutes_since_loss: "30", size_vs_usual: "2" };

export const ruleFields = (facts, currency) => (state) => {
  const last = PLACES.findLastIndex((place) => state.value(`fact${place}`));
  return card(
    "The rule",
    PLACES.slice(0, last + 2).map((place) => condition(state, place, facts)),
    field("size_factor", "Then", { options: SIZES }),
    h("h3", "Or another exit, for every trade"),
    h(
      "div.exits",
      field("max_loss", `Largest loss, ${currency}`, { kind: "money" }),
      field("stop_r", "Stop, in R", { kind: "number" }),
      field("target_r", "Target, in R", { kind: "number" }),
    ),
    h("button.primary", "Try it"),
    note("The rule is run over your own trades, in order. Nothing is saved."),
  );
};

function condition(state, place, facts) {
  const { fact } = conditionAt(state.values, place);
  const testsOf = (name) => (facts.find((each) => each.name === name)?.is_number ? OF_NUMBERS : OF_LABELS);
  const onChange = ({ target: { value: chosen } }) => {
    state.set(`fact${place}`, chosen);
    state.set(`test${place}`, testsOf(chosen)[0][0]);
    state.set(`value${place}`, "");
  };
  const options = [["", fact ? "Remove this" : "Choose…"], ...facts.map(({ name }) => [name, format.fact(name)])];
  const known = facts.find(({ name }) => name === fact)?.values;
  const kind = fact === "pnl_today" ? "money" : fact !== "hour" && testsOf(fact) === OF_NUMBERS ? "number" : "text";
  const placeholder = known?.length > 1 ? known.slice(0, 2).join(" | ") : Object.hasOwn(EXAMPLES, fact) && EXAMPLES[fact];
  return h(
    "div.condition",
    field(`fact${place}`, place === 1 ? "When, before a trade" : "And", { options, onChange }),
    fact && [field(`test${place}`, "Test", { options: testsOf(fact) }), field(`value${place}`, "Value", { kind, known, placeholder, required: true })],
  );
}
