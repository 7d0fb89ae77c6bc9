// The journal's currency, clock, balance and limits, as settings.md states them.

import { save } from "../parts/actions.js";
import { call } from "../parts/api.js";
import { card, h, heading, link, note } from "../parts/dom.js";
import { field, form, saveRow } from "../parts/forms.js";
import { to } from "../parts/route.js";

const LIMITS = [
  ["risk_per_trade_pct", "Risk per trade, % of equity"],
  ["max_open_risk_pct", "Risk open at once, %"],
  ["max_daily_loss_pct", "Loss in a day, %"],
  ["max_drawdown_pct", "Drawdown, %"],
  ["max_trades_per_day", "Trades in a day"],
  ["max_consecutive_losses", "Losses in a row"],
];

export async function draw() {
  const { settings } = await call("journal_rules");
  const submit = (_, typed) => save("edit_page", { path: "settings.md", properties: blanksRemoved(typed) }, "The settings are saved.");
  return [
    heading("Settings", link(to("page", { path: "settings.md" }), "Page and history")),
    form(
      { id: "settings", class: "stack narrow", saved: settings, submit },
      card(
        "The journal",
        h(
          "div.fields",
          field("currency", "Currency", { known: Intl.supportedValuesOf("currency"), placeholder: "USD" }),
          field("timezone", "Time zone", { known: Intl.supportedValuesOf("timeZone"), placeholder: "UTC" }),
          field("starting_equity", "Starting balance", { kind: "number", hint: "Before the first trade" }),
        ),
      ),
      card("Limits", h("div.fields", LIMITS.map(([name, label]) => field(name, label, { kind: "number" }))), note("An account can have its own.")),
      saveRow(),
    ),
  ];
}

const blanksRemoved = (typed) => Object.fromEntries(Object.entries(typed).map(([name, value]) => [name, value.trim() || null]));
