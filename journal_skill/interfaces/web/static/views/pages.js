// The journal's pages and sources: searching them, looking through a folder, and starting a new one.

import { call } from "../parts/api.js";
import { badge, card, empty, h, heading, link, list, note, pageLink, pager, warning } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { field, form, labelled, menu } from "../parts/forms.js";
import { change, changed, go, to } from "../parts/route.js";
import { redraw } from "../parts/screen.js";
import { inScreenWords } from "../parts/wording.js";

// Each is [folder, name, what to do while it is empty].
const SHELVES = [
  ["journal/theses/", "Theses", "Write down why a trade should work, and what would prove it wrong."],
  ["journal/playbooks/", "Playbooks", "Give a strategy its rules, and see what breaking them costs."],
  ["journal/days/", "Day plans", "Plan a day before the open."],
  ["journal/reviews/", "Reviews", "A review sums up a day, a week or a month."],
  ["journal/notes/", "Notes", "For anything else worth keeping."],
  ["journal/tickers/", "Tickers", "Each symbol that you trade gets a page."],
  ["journal/plans/", "Plans", "Ask your agent to remember what to do when a condition is met."],
  ["journal/accounts/", "Accounts", "Describe one under Accounts."],
  ["raw/", "Sources", "Statements, filings and pictures are kept here, unchanged."],
];
const FOLDERS = [["", "Everywhere"], ...SHELVES.map(([folder, name]) => [folder, name]), ["journal/trades/", "Trades"]];
const KINDS = [["note", "Note"], ["thesis", "Thesis"], ["playbook", "Playbook"], ["day", "Day plan"]];
const [ON_A_SHELF, HITS, LISTED] = [5, 20, 50];

export async function draw({ query, prefix, offset }) {
  return [
    heading("Pages", h("div.row", pageLink("journal/index.md", "Index"), pageLink("journal/log.md", "Log"))),
    searchBar(query, prefix),
    query?.trim() ? await hits(query, prefix, offset) : [newPage(), await (prefix ? folder(prefix, offset) : shelves())],
  ];
}

function searchBar(query, prefix) {
  async function seek(search, where) {
    const words = search.values.query;
    change({ query: words, prefix: where });
    await redraw();
    if (search.values.query === words) search.reset();
  }
  return form(
    { id: "search pages", question: true, role: "search", class: "filters page-search", saved: { query }, submit: (_, __, search) => seek(search, prefix) },
    field("query", "Search", { kind: "search", placeholder: 'Words, "a phrase", pre*, AND, OR, NOT' }),
    (search) => labelled("Where", menu("prefix", FOLDERS, prefix, (where) => seek(search, where))),
    h("button.primary", "Search"),
  );
}

function newPage() {
  async function submit({ kind, name, day }, _, started) {
    const { path } = await call("open_page", { kind, name: kind === "day" ? day : name });
    go(to("edit", { path, title: kind === "day" ? null : name }));
    started.reset();
  }
  return form(
    { id: "new page", question: true, class: "card new-page", "aria-label": "New page", saved: { kind: "note" }, submit },
    field("kind", "New page", { options: KINDS }),
    ({ values: { kind } }) =>
      kind === "day"
        ? field("day", "Day", { kind: "date", required: true })
        : field("name", kind === "playbook" ? "Strategy" : "Name", { required: true, pattern: ".*\\S.*" }),
    h("button", "Start writing"),
  );
}

async function hits(query, prefix, offset) {
  const found = await call("search_marked", { query, prefix, offset, limit: HITS }).catch((refusal) => ({ refusal }));
  if (found.refusal) return warning(found.refusal.message);
  const hit = ({ path, title, page, offset }, at) => [
    h("b", link(to("page", { path, find: query, page, offset }), title)),
    note(path, page && `, page ${page}`),
    h("p", snippet(found.marked[at])),
  ];
  const unread = found.not_searched?.map(({ path, why }) => [pageLink(path), `: ${inScreenWords(why)}`]);
  return [
    found.results.length
      ? card("Best matches", found.note && note(found.note), list(found.results.map(hit)), pager(found, HITS))
      : empty("Nothing found", "Try fewer words, or the start of one followed by *."),
    unread && h("details.warning", h("summary", `${format.count(found.not_searched_total ?? unread.length, "file")} not fully searched`), list(unread)),
  ];
}

// The marks of markdown run across the pieces.
const snippet = (pieces) => format.plain(pieces.join("\0")).split("\0").map((text, at) => (at % 2 ? h("mark.found", text) : text));

async function folder(prefix, offset) {
  const found = await call("newest_pages", { prefix, offset, limit: LISTED });
  const entry = ({ path, title, type }) => [pageLink(path, title), " ", type && badge(type), note(path)];
  if (!found.total) return empty("Nothing here yet", SHELVES.find(([each]) => each === prefix)?.[2]);
  return card([format.count(found.total, "page"), note("Newest first")], list(found.pages.map(entry)), pager(found, LISTED));
}

async function shelves() {
  const shelf = async ([prefix, name, advice]) => {
    const { pages, total } = await call("newest_pages", { prefix, limit: ON_A_SHELF });
    const all = total > ON_A_SHELF && h("a", { href: changed({ prefix }), "aria-label": `All ${name.toLowerCase()}` }, `All ${format.number(total)}`);
    return card([name, all], total ? list(pages.map(({ path, title }) => pageLink(path, title))) : note(`None yet. ${advice}`));
  };
  return h("div.columns.three", await Promise.all(SHELVES.map(shelf)));
}
