import { call } from "../parts/api.js";
import { badge, card, empty, facts, h, heading, list, money, note, pageLink, r, tiles } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { markup, prose, render } from "../parts/rendered.js";
import { to } from "../parts/route.js";
import { commits } from "./page.js";

const IN_TILES = ["type", "id", "status", "symbol", "direction", "pnl", "pnl_r", "entry_price", "exit_price", "quantity", "opened", "closed", "currency"];

export async function trade({ id }, choices) {
  const found = await call("get_trade_reflection", { trade_id: id });
  const [page, thesis] = await Promise.all([
    render(found.path),
    found.thesis_at_entry && render(found.thesis_path_at_entry ?? found.thesis, found.thesis_commit),
  ]);
  const { trade } = found;
  const currency = trade.currency ?? choices.currency;
  const text = prose(page);
  text.querySelector(":scope > h1:first-child")?.remove();
  const others = Object.entries(page.properties).filter(([name]) => !IN_TILES.includes(name) && !name.startsWith("_"));
  return [
    heading([trade.symbol, " ", trade.direction && badge(trade.direction), " ", badge(trade.status)], h("a.button", { href: to("page", { path: found.path }) }, "Page and history")),
    tiles(
      ["Net P&L", money(trade.pnl, currency), trade.realised_pnl != null && `${format.money(trade.realised_pnl, currency)} realised so far`],
      ["Result", r(trade.pnl_r), trade.stop_price == null ? "no stop recorded" : `first stop at ${format.price(trade.stop_price)}`],
      ["Entry", format.price(trade.entry_price), trade.opened && format.clock(trade.opened)],
      ["Exit", format.price(trade.exit_price), trade.closed && format.clock(trade.closed)],
      ["Size", format.number(trade.quantity)],
    ),
    h(
      "div.columns.loose",
      h(
        "div.stack",
        card("The trade", text.children.length ? text : note("Nothing is written about it yet.")),
        card("Details", facts(others.map(([name, html]) => [format.words(name), markup("span", html)]))),
      ),
      h("div.stack", belief(found, thesis), since(found)),
    ),
  ];
}

function belief(found, thesis) {
  const title = ["Thesis at entry", found.thesis && pageLink(found.thesis, "As it is now")];
  if (!thesis) return card(title, empty("No thesis at entry", found.thesis_note ?? "Link one in the trade's thesis property, and it appears here as it then stood."));
  return card(title, found.thesis_note && note(found.thesis_note), prose(thesis, found.thesis_commit));
}

function since({ thesis, thesis_changes, thesis_revisions, filed_since }) {
  const lines = (thesis_changes ?? "").split("\n").filter((line) => line.length > 1 && !line.startsWith("@@"));
  if (!lines.length && !filed_since.length) return null;
  return card(
    "Since the entry",
    lines.length > 0 && [
      h("div.diff", lines.map((line) => h(line.startsWith("+") ? "ins" : "del", format.plain(line.slice(1))))),
      commits(thesis_revisions, thesis),
    ],
    filed_since.length > 0 && [h("h3", "Sources filed"), list(filed_since.map((path) => pageLink(path)))],
  );
}
