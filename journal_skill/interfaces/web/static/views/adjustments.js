// The rules that reviews proposed, and moving each along.

import { button, save } from "../parts/actions.js";
import { call } from "../parts/api.js";
import { badge, card, empty, h, heading, note, pageLink } from "../parts/dom.js";
import { go, to } from "../parts/route.js";
import { inScreenWords } from "../parts/wording.js";
import { plansInForce } from "./adjustments/plans.js";

// By status: its colour, and the moves from it.
const STAGES = {
  proposed: ["accent", { Approve: "approved", Reject: "rejected" }],
  approved: ["caution", { Apply: "applied", Reject: "rejected" }],
  applied: ["up", { Retire: "retired" }],
  retired: ["plain", { "Propose again": "proposed" }],
  rejected: ["plain", { "Propose again": "proposed" }],
};
const ONWARD = ["approved", "applied"];

export async function draw(_, choices) {
  const [found, { plans }] = await Promise.all([call("review_adjustments"), call("list_plans")]);
  // Not by status: a card that moved when it was approved would put another's button under the pointer.
  const inPlace = found.adjustments.toSorted((a, b) => a.path.localeCompare(b.path));
  return [
    heading("Adjustments", choices.trades > 0 && h("div.row", review("week"), review("month"))),
    plansInForce(plans),
    note("Reviews propose rules from your record. Only one that you approve and then apply changes the pre-trade check, and none raises size."),
    inPlace.length
      ? h("div.columns.three", inPlace.map(adjustment))
      : empty("Nothing is proposed", "A review proposes an adjustment when the evidence for one is strong enough."),
    found.note && note(inScreenWords(found.note)),
  ];
}

function adjustment({ path, status, rule, evidence }) {
  const [kind, moves] = STAGES[status];
  const move = ([text, next]) =>
    button({ id: `${path} from ${status} to ${next}`, class: ONWARD.includes(next) && "primary" }, text, () =>
      save("review_adjustments", { id: path, status: next }, `${rule}: ${next}.`),
    );
  return card([rule, badge(status, kind)], note(evidence), h("div.row", Object.entries(moves).map(move), pageLink(path, "Its page")));
}

const review = (period) =>
  button({ id: `review ${period}` }, `Review the latest ${period}`, async () => {
    const [latest] = (await call("list_trades", { limit: 1 })).trades;
    const { path } = await save("reflect", { period, date: latest?.time }, "The review is written.");
    go(to("page", { path }));
  });
