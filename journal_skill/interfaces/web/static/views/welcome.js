import { card, h, heading, note } from "../parts/dom.js";
import { to } from "../parts/route.js";

export const welcome = (title) => [
  heading(title),
  h("div.empty", h("strong", "No trades yet"), h("p", "The charts, the calendar and your habits appear with the first one.")),
  h(
    "div.columns.three",
    card(
      "Bring your history",
      note("Drop in a statement from your broker, or a spreadsheet of your own."),
      h("a.button.primary", { href: to("import") }, "Import a statement"),
    ),
    card(
      "Tell your agent",
      note("Connect it once, then say what you traded and why."),
      h("pre", "journal setup claude-code"),
    ),
    card("Look around first", note("Build a simulated journal, and serve that."), h("pre", "journal --root demo demo\njournal --root demo serve")),
  ),
];
