// A playbook's rules, typed one to a line.

import { save } from "../../parts/actions.js";
import { card } from "../../parts/dom.js";
import { field, form, saveRow } from "../../parts/forms.js";

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;
const EXAMPLES = "hour < 11\nlosses_today < 2\nWait for the retest";
const HINT = "Each says what should be true of a trade. The journal checks a condition, and you confirm plain words.";

export function rules({ path, rules: held }) {
  function submit({ rules: typed }, _, { dirty }) {
    const lines = typed.split("\n").map((line) => line.replace(BULLET, "").trim()).filter(Boolean);
    const said = ({ playbook }) => ["The rules are saved.", ...howRead(playbook)].join(" ");
    return dirty && save("edit_page", { path, properties: { rules: lines } }, said);
  }
  return card(
    "Rules",
    form(
      { id: `rules ${path}`, class: "fields", saved: { rules: held.join("\n") }, submit },
      field("rules", "One on each line", { kind: "area", class: "whole", placeholder: EXAMPLES, hint: HINT }),
      saveRow("Save the rules"),
    ),
  );
}

// Sentences, from the `playbook` of a write's reply.
export const howRead = ({ checked = [], confirm = [], notes = [] } = {}) =>
  [checked.length > 0 && `The journal checks: ${checked.join("; ")}.`, confirm.length > 0 && `You confirm: ${confirm.join("; ")}.`, ...notes].filter(Boolean);
