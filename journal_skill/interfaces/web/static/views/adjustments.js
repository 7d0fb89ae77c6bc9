import { call } from "../api.js";
import { badge, card, empty, h, heading, note, pageLink, showing } from "../dom.js";
import { redraw, to } from "../route.js";

// By status: its colour, and the moves from it.
const STAGES = {
  proposed: ["accent", { Approve: "approved", Reject: "rejected" }],
  approved: ["caution", { Apply: "applied", Reject: "rejected" }],
  applied: ["up", { Retire: "retired" }],
  retired: ["plain", { "Propose again": "proposed" }],
  rejected: ["plain", { "Propose again": "proposed" }],
};

export async function adjustments(_, choices) {
  const found = await call("review_adjustments");
  // Not by status: a card that moved when it was approved would put another's button under the pointer.
  const inPlace = found.adjustments.toSorted((a, b) => a.path.localeCompare(b.path));
  const outcome = h("div", { role: "status" });
  const move = (id, status) => showing(outcome, () => call("review_adjustments", { id, status }).then(() => void redraw()));
  const adjustment = ({ path, status, rule, evidence }, at) => {
    const [kind, moves] = STAGES[status];
    const button = ([text, next], place) =>
      h(place || kind === "plain" || kind === "up" ? "button" : "button.primary", { id: `move-${at}-${place}`, onclick: () => move(path, next) }, text);
    return card([rule, badge(status, kind)], note(evidence), h("div.row", Object.entries(moves).map(button), pageLink(path, "Its page")));
  };
  const review = (period) => {
    const write = async () => {
      const [latest] = (await call("list_trades", { limit: 1 })).trades;
      const { path } = await call("reflect", { period, date: latest?.time });
      location.assign(to("page", { path }));
    };
    return h("button", { onclick: () => showing(outcome, write) }, `Review the latest ${period}`);
  };
  return [
    heading("Adjustments", choices.trades > 0 && h("div.row", review("week"), review("month"))),
    note("Reviews propose rules from your record. Only one that you approve and then apply changes the pre-trade check, and none raises size."),
    outcome,
    found.adjustments.length
      ? h("div.columns.three", inPlace.map(adjustment))
      : empty("Nothing is proposed", "A review proposes an adjustment when the evidence for one is strong enough."),
    found.note && note(found.note),
  ];
}
