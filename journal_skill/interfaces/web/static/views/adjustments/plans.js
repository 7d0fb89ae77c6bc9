// The plans that the check applies, and ending one.

import { button, save } from "../../parts/actions.js";
import { card, h, list, note, pageLink } from "../../parts/dom.js";
import * as format from "../../parts/format.js";
import { inScreenWords } from "../../parts/wording.js";

export const plansInForce = (plans) => plans.length > 0 && card("Your plans", list(plans.map(plan)));

function plan({ path, text, expiry }) {
  const cancel = () => save("edit_page", { path, properties: { status: "cancelled" } }, "The plan is cancelled.");
  return h(
    "div.row.apart",
    h("div", h("b", pageLink(path, inScreenWords(text))), note(expiry ? `Until ${format.clock(expiry)}` : "It has no end date")),
    button({ id: `cancel ${path}` }, "Cancel the plan", cancel),
  );
}
