// Asking for the starting balance that a size needs.

import { save } from "../../parts/actions.js";
import { card, h, note } from "../../parts/dom.js";
import { form } from "../../parts/forms.js";
import { currencyField, moneyField, trimmed } from "../../parts/setting_fields.js";

// One of the `lacks_balance` of get_check_fields.
export function balanceForm({ account, currency, currency_is_set }) {
  const submit = (values) => save(account ? "edit_account" : "edit_settings", { account, ...trimmed(values) }, "The starting balance is saved.");
  return h(
    "div",
    { key: account },
    card(
      account ? `What did ${account} start with?` : "What did you start with?",
      note(`A size is a share of your equity. Give the balance before the first trade. You can correct it later, under ${account ? "Accounts" : "Settings"}.`),
      form(
        { id: `balance ${account ?? ""}`, class: "fields", saved: { currency }, submit },
        moneyField("starting_equity", currency_is_set ? `Starting balance, ${currency}` : "Starting balance", { required: true }),
        !currency_is_set && currencyField(account ? "The account's currency" : "The journal's currency", { required: true }),
        h("div.whole", h("button.primary", "Save the balance")),
      ),
    ),
  );
}
