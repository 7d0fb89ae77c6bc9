// One trade: how it went, and all that can be written on it.

import { call } from "../parts/api.js";
import { candles } from "../parts/candles.js";
import { badge, card, h, heading, warning } from "../parts/dom.js";
import { form, saveRow } from "../parts/forms.js";
import { markup } from "../parts/rendered.js";
import { to } from "../parts/route.js";
import { details, excursion, figureTiles, fills, position } from "./trade/course.js";
import { corrections, whileOpen } from "./trade/figures.js";
import { notesFields, notesOf } from "./trade/notes.js";
import { screenshots } from "./trade/screenshots.js";
import { sinceTheEntry, thesisAtEntry } from "./trade/thesis.js";

export async function draw({ id }, choices) {
  const [sheet, found, labels] = await Promise.all([
    call("get_trade_sheet", { trade_id: id }),
    call("get_trade_reflection", { trade_id: id }),
    call("get_labels"),
  ]);
  const { trade, path } = found;
  const currency = trade.currency ?? choices.currency;
  return [
    heading(
      [trade.symbol, " ", trade.direction && badge(trade.direction), " ", badge(trade.status === "hold" ? "passed on" : trade.status)],
      h("div.row", h("a.button", { href: to("edit", { path }) }, "Edit the page"), h("a.button", { href: to("page", { path }) }, "Page and history")),
    ),
    found.note && warning(found.note),
    figureTiles(trade, sheet.still_held, currency),
    found.position && position(found.position, id),
    trade.status !== "hold" && candles(id),
    h(
      "div.columns.loose",
      h(
        "div.stack",
        card("Notes", form({ ...notesOf(sheet, trade.symbol), class: "stack" }, notesFields(sheet, labels), saveRow())),
        card("Screenshots and more", sheet.html && markup("div.prose", sheet.html), screenshots(id, trade.symbol)),
      ),
      h(
        "div.stack",
        trade.status === "open" && whileOpen(sheet, choices),
        card("Figures", details(trade), corrections(sheet, trade.fills, choices)),
        fills(trade, currency),
        excursion(found, currency),
        thesisAtEntry(found),
        sinceTheEntry(found),
      ),
    ),
  ];
}
