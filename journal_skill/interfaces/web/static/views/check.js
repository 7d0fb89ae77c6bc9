// The check before a trade. The question lives in the address, so its answer outlives Back and follows the journal.

import { Refusal, call } from "../parts/api.js";
import { empty, h, heading, live, problem } from "../parts/dom.js";
import { draftOf } from "../parts/drafts.js";
import { form } from "../parts/forms.js";
import { pick, to } from "../parts/route.js";
import { redraw } from "../parts/screen.js";
import { trimmed } from "../parts/setting_fields.js";
import { answer } from "./check/answer.js";
import { balanceForm } from "./check/balance.js";
import { LABELS, argumentsOf, questionFields } from "./check/question.js";

const FORM = "check";

export async function draw(query, choices) {
  const [needs, outcome] = await Promise.all([needsOf(query), query.symbol && check(query)]);
  const draft = draftOf(FORM, false);
  // A size never stands beside prices that it was not worked out for.
  const isAsked = () => Object.entries(draft).every(([name, { value }]) => value.trim() === (query[name] ?? ""));
  const shown = () => (outcome?.refusal ? problem(outcome.refusal.message, LABELS) : answer(outcome, query, needs));
  return [
    heading("Check a trade"),
    h(
      "div.columns.trail.loose",
      h("section.card", form({ id: FORM, class: "fields", question: true, saved: query, submit: ask }, (state) => questionFields(state, needs, choices))),
      h("div.stack.answer", needs.lacks_balance.map(balanceForm), live(() => h("div.stack", { role: "status" }, outcome && isAsked() ? shown() : waiting()))),
    ),
  ];
}

// A mistyped figure is for the check to refuse, beside the form.
const needsOf = (query) =>
  call("get_check_fields", pick(query, ["symbol", "multiplier", "account"])).catch(() => call("get_check_fields"));

const check = (query) =>
  call("check_trade", argumentsOf(query)).catch((refusal) => {
    if (!(refusal instanceof Refusal) || refusal.reason === "unreachable") throw refusal;
    return { refusal };
  });

async function ask(values, typed, state) {
  const address = to("check", trimmed(values));
  if (address !== location.hash) history.pushState(null, "", address);
  await redraw();
  for (const [name, value] of Object.entries(typed)) if (state.value(name) === value) state.drop(name);
  await Vue.nextTick();
  document.querySelector(".answer :is(.card, .verdict, .problem)")?.scrollIntoView({ block: "nearest" });
}

const waiting = () => empty("What does your record say?", "Describe the trade and press Check. With an entry and a stop you also get a size. Nothing is recorded.");
