// The day's page, edited in place.

import { save } from "../../parts/actions.js";
import { card, h, note, pageLink } from "../../parts/dom.js";
import { field, form, saveRow } from "../../parts/forms.js";

const PROMPTS = "The market: bias, levels, news.\nWhat I will trade.\nWhen I stop.";

export const planId = (date) => `day ${date}`;

export function plan({ date, page }) {
  const submit = (_, parts, { dirty }) => dirty && save("write_day", { date, parts }, "The day's page is saved.");
  return card(
    ["Plan", page && pageLink(page.path, "Page and history")],
    form(
      { id: planId(date), class: "stack", saved: page, submit },
      field("plan", "Before the open", { kind: "area", rows: 7, placeholder: PROMPTS }),
      page?.late && note("The journal has no plan from before the day's first entry."),
      page?.plan_before && h("details.folded", h("summary", "As it read before the first entry"), h("pre", page.plan_before)),
      field("notes", "Notes on the day", { kind: "area", rows: 3 }),
      saveRow("Save the day"),
    ),
  );
}
