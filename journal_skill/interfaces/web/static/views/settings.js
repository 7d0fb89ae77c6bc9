// The journal's currency, clock, balance and limits, as settings.md states them.

import { save } from "../parts/actions.js";
import { call } from "../parts/api.js";
import { card, h, heading, link, note, problem, warning } from "../parts/dom.js";
import { form, saveRow } from "../parts/forms.js";
import { to } from "../parts/route.js";
import { BROWSER_ZONE, asChanges, currencyField, limitFields, moneyField, zoneField } from "../parts/setting_fields.js";

const PAGE = { path: "settings.md" };
const IF_CHANGED = {
  currency:
    "Recorded trades stay in their own currency, and totals are converted to the new one. Starting balances and account limits " +
    "that name no currency keep their figure and are not converted, so check those.",
  timezone:
    "Times that were recorded with no zone keep their clock time, and are read in the new zone. Others stay the same moment, " +
    "so some trades may move to another day.",
};
const FIRST_CURRENCY = "Trades and balances that name no currency have been taken as USD. They keep their figures, and will be in this one.";

export async function draw(_, choices) {
  const found = await call("get_settings");
  const submit = (_, typed) => save("edit_settings", asChanges(typed), "The settings are saved.");
  return [
    heading("Settings", found.exists && link(to("page", PAGE), "Page and history")),
    found.problem && problem(`No figure can be shown until this is mended. ${found.problem}`, { currency: "Currency", timezone: "Time zone" }),
    found.settings
      ? form({ id: "settings", class: "stack narrow", saved: found.settings, submit }, (state) => journal(state, choices), limits(), saveRow())
      : h("div.row", h("a.button.primary", { href: to("edit", PAGE) }, "Mend the page")),
  ];
}

function journal({ values, typed, set, saved }, choices) {
  const useBrowsers = h("button", { type: "button", onClick: () => set("timezone", BROWSER_ZONE) }, `Use this browser's zone, ${BROWSER_ZONE}`);
  return card(
    "The journal",
    h(
      "div.fields",
      currencyField("Currency", { placeholder: "USD", hint: "Of totals, and of trades that name none" }),
      zoneField("Time zone", { placeholder: "UTC", hint: "It decides when a day ends" }),
      values.timezone !== BROWSER_ZONE && h("div.whole", useBrowsers),
      moneyField("starting_equity", "Starting balance", { hint: "Before the first trade" }),
    ),
    choices?.trades !== 0 && Object.entries(IF_CHANGED).map(([name, said]) => name in typed && warning(name === "currency" && !saved(name) ? FIRST_CURRENCY : said)),
  );
}

const limits = () =>
  card(
    "Limits",
    h("div.fields", limitFields()),
    note("Percentages are of equity. A blank count is no limit. Each of your ", link(to("accounts"), "accounts"), " can have its own."),
  );
