// An account's name, balance and rules. Here the trader may loosen or remove a limit, which an agent may not.

import { save } from "../../parts/actions.js";
import { card, h, note } from "../../parts/dom.js";
import { field, form, saveRow } from "../../parts/forms.js";
import { to } from "../../parts/route.js";
import { asChanges, currencyField, limitFields, termField } from "../../parts/setting_fields.js";

const FLOORS = [["", "Not said"], ["static", "Is fixed"], ["end_of_day", "Rises at each close"], ["trailing", "Rises with open profit"]];

// `account` is one of list_accounts, or null for a new one.
export function termsForm(account, choices) {
  const said = ({ notes = [] }) => ["The account is saved.", ...notes].join(" ");
  async function submit(_, { account: name, ...typed }) {
    const naming = account ? { account: account.account, rename: name } : { account: name, new: true };
    await save("edit_account", { ...naming, ...asChanges(typed) }, said, (reply) => to("accounts", { id: reply.account }));
  }
  return form(
    { id: `account ${account?.account ?? ""}`, class: "stack", saved: { ...account?.terms, account: account?.account }, submit },
    card(
      "The account",
      h(
        "div.fields",
        field("account", "Name", { required: true, class: "whole", hint: account ? "A new name goes on all its trades" : "As your statements spell it" }),
        termField("starting_equity", "Before its first trade or deposit"),
        currencyField("Currency", { placeholder: choices.currency }),
        field("day_starts", "Its day starts at", { known: ["18:00 America/New_York", "17:00 America/Chicago", "17:00 America/New_York"], placeholder: "As usual" }),
        termField("fee_per_contract", "Each side, where a file has none"),
      ),
    ),
    card("Its rules, in money", h("div.fields", rules()), note("Empty a field to remove the rule.")),
    card("Limits of its own", h("div.fields", limitFields()), note("A blank one is as in Settings.")),
    saveRow(),
  );
}

const rules = () => [
  termField("max_daily_loss"),
  termField("max_drawdown", "The most that may be lost"),
  field("drawdown_type", "The floor", { options: FLOORS }),
  termField("drawdown_locks_at", "A balance"),
  termField("profit_target"),
  termField("consistency_pct", "The best day's most, of the profit"),
  termField("max_quantity"),
];
