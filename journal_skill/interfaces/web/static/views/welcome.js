// What a view of trades shows until there is one.

import { save } from "../parts/actions.js";
import { call } from "../parts/api.js";
import { card, facts, h, link, note } from "../parts/dom.js";
import { dropZone } from "../parts/dropped.js";
import * as format from "../parts/format.js";
import { form } from "../parts/forms.js";
import { pick, to } from "../parts/route.js";
import { BROWSER_ZONE, asChanges, currencyField, moneyField, zoneField } from "../parts/setting_fields.js";

export async function draw(_, choices) {
  const { settings } = await call("get_settings");
  return [
    h("div.empty", h("strong", "No trades yet"), h("p", "The charts, the calendar and your habits appear with the first one.")),
    h(
      "div.columns.three",
      card("1. Set up", settings.currency && settings.timezone ? asSet(choices) : firstSettings(settings)),
      card("2. Bring your history", dropZone(), note("Or ", link(to("record"), "record a trade by hand"), ".")),
      card(
        "3. Size your next trade",
        h("p", "Give an entry and a stop, and get a size that keeps to your limits. It needs no history."),
        h("a.button", { href: to("check") }, "Check a trade"),
      ),
    ),
    h(
      "div.columns",
      card("Tell your agent", note("Connect it once, then say what you traded and why."), h("pre", "journal setup claude-code")),
      card("Look around first", note("Build a simulated journal, and serve that."), h("pre", "journal --root demo demo\njournal --root demo serve")),
    ),
  ];
}

function firstSettings({ currency, timezone, starting_equity }) {
  const offered = { currency: currency || "USD", timezone: timezone || BROWSER_ZONE, starting_equity };
  const submit = (values, typed) => save("edit_settings", asChanges({ ...pick(values, ["currency", "timezone"]), ...typed }), "The journal is set up.");
  return form(
    { id: "first settings", class: "fields", saved: offered, submit },
    currencyField("Currency", { required: true }),
    moneyField("starting_equity", "Starting balance"),
    zoneField("Time zone", { required: true, class: "whole" }),
    h("div.whole", h("button.primary", "Save")),
  );
}

const asSet = ({ currency, timezone, starting_equity }) => [
  facts([
    ["Currency", currency],
    ["Time zone", timezone],
    ["Starting balance", format.amount(starting_equity, currency)],
  ]),
  link(to("settings"), "Change these, or your limits"),
];
