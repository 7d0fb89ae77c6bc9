import { call } from "../parts/api.js";
import { badge, card, empty, field, form, h, heading, input, list, note, pageLink, pager, select } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { change, changed } from "../parts/route.js";

const SHELVES = {
  Theses: "journal/theses/",
  Reviews: "journal/reviews/",
  Plans: "journal/plans/",
  Tickers: "journal/tickers/",
  Sources: "raw/",
  Accounts: "journal/accounts/",
};
const SHOWN = 6;

export async function pages({ query, prefix, offset }) {
  const folders = [["", "Everywhere"], ...Object.entries(SHELVES).map((shelf) => shelf.toReversed()), ["journal/trades/", "Trades"]];
  return [
    heading("Pages", h("div.row", pageLink("journal/index.md", "Index"), pageLink("journal/log.md", "Log"), pageLink("settings.md", "Settings"))),
    form(
      "filters.search",
      change,
      field("Search", input("query", { type: "search", value: query, placeholder: 'Words, "a phrase", pre*, AND, OR, NOT' })),
      field("Where", select("prefix", folders, prefix, (prefix) => change({ prefix }))),
      h("button.primary", "Search"),
    ),
    await (query?.trim() ? hits(query, prefix, offset) : prefix ? folder(prefix, offset) : shelves()),
  ];
}

async function hits(query, prefix, offset) {
  const found = await call("search", { query, prefix, offset, limit: 20 });
  if (!found.results.length) return empty("Nothing found", "Try fewer words, or the start of one followed by *.");
  const hit = ({ path, title, snippet, page }) => [h("b", pageLink(path, title)), note(path, page && `, page ${page}`), h("p", format.plain(snippet))];
  return card("Best matches", found.note && note(found.note), list(found.results.map(hit)), pager(null, found.next_offset));
}

const entry = ({ path, title, type }) => [pageLink(path, title), " ", type && badge(type), note(path)];

async function folder(prefix, offset) {
  const found = await call("list_pages", { prefix, offset });
  return card(format.count(found.total, "page"), list(found.pages.map(entry)), pager(null, found.next_offset));
}

async function shelves() {
  const shelf = async ([name, prefix]) => {
    const found = await call("list_pages", { prefix, limit: SHOWN });
    const all = found.total > SHOWN && h("a", { href: changed({ prefix }) }, `All ${format.number(found.total)}`);
    return card([name, all], found.total ? list(found.pages.map(({ path, title }) => pageLink(path, title))) : note("None yet."));
  };
  return h("div.columns.three", await Promise.all(Object.entries(SHELVES).map(shelf)));
}
