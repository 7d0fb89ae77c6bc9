// A field for each question that the importer can ask.

import { h } from "../../parts/dom.js";
import { field } from "../../parts/forms.js";
import { screen } from "../../parts/screen.js";
import { currencyField, zoneField } from "../../parts/setting_fields.js";
import { entryField } from "./columns.js";

export const OPTION_LABELS = {
  account: "Account",
  timezone: "The file's time zone",
  date_order: "Dates",
  decimal_mark: "Numbers",
  currency: "Currency",
  symbol: "Symbol",
  date: "Day",
  treat_as: "Its rows are",
  reread: "Add what an earlier version missed",
  accept_difference: "Import it all the same",
};
const AS_IN_FILE = "As in the file";

const controls = () => ({
  account: { known: screen.choices.accounts, placeholder: AS_IN_FILE },
  date_order: { options: [["", AS_IN_FILE], ["dmy", "Day first: 31/12"], ["mdy", "Month first: 12/31"]] },
  decimal_mark: { options: [["", AS_IN_FILE], [".", "1,234.50"], [",", "1.234,50"]] },
  symbol: { known: screen.choices.symbols, hint: "If all rows are of one" },
  date: { kind: "date", hint: "If all rows are of one" },
  treat_as: { options: [["", "Ask if in doubt"], ["correction", "A correction"], ["new", "New trades"]] },
  reread: { kind: "check", class: "whole" },
  accept_difference: { kind: "check", class: "whole" },
});

export function optionField(name) {
  const label = OPTION_LABELS[name];
  if (!label) return entryField(name);
  if (name === "timezone") return zoneField(label, { placeholder: screen.choices.timezone, hint: "A place, or such as UTC+2" });
  return name === "currency" ? currencyField(label, { placeholder: AS_IN_FILE }) : field(name, label, controls()[name]);
}

// Those that it has asked, and the account, which is always worth a look.
export function optionFields(asked, likely, { values, set, send }) {
  const offer = (name) =>
    likely[name] && !values[name] && h("div.whole", h("button", { type: "button", onClick: () => (set(name, likely[name]), send()) }, `It is ${likely[name]}`));
  return h("div.fields", [...new Set(["account", ...asked])].map((name) => [optionField(name), offer(name)]));
}

export function otherOptions(asked) {
  const others = Object.keys(OPTION_LABELS).filter((name) => !asked.has(name) && !["account", "accept_difference"].includes(name));
  return h("details", h("summary", "Read it another way"), h("div.fields.many", others.map(optionField)));
}
