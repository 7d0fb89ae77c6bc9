// What was believed, beside what followed.

import { save } from "../parts/actions.js";
import { call } from "../parts/api.js";
import { badge, card, empty, facts, h, heading, list, money, note, pageLink, pager, r, table, tone, tradeLink, warning } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { field, form, labelled, menu, saveRow } from "../parts/forms.js";
import { change, go, pick, to } from "../parts/route.js";
import { inScreenWords } from "../parts/wording.js";

const SHOWN = 20;
const STATUSES = ["watching", "active", "closed", "invalidated"];
const VERDICTS = [["", "None yet"], "right", "wrong", "unclear"];
const LEVELS = [
  ["Level", ([name]) => format.words(name)],
  ["Positions", ([, level]) => format.number(level.positions), "num"],
  ["Win rate", ([, level]) => format.percent(level.win_rate), "num"],
  ["Average", ([, level]) => r(level.mean_r), "num"],
];

const nameOf = ({ path, title }) => title ?? path.split("/").at(-1).replace(/\.md$/, "");

export async function draw(query) {
  const found = await call("review_theses", { ...pick(query, ["status", "offset"]), limit: SHOWN });
  const { theses, needs_a_look: looks, notes = [] } = found;
  const statuses = labelled("Status", menu("shown", [["", "All theses"], ...STATUSES], query.status, (status) => change({ status })));
  const top = heading("Theses", h("div.row", (found.total > 0 || query.status) && h("div.filters", statuses), newThesis()));
  if (!found.total) return [top, empty("No thesis here", "A thesis says what you expect of a symbol, and what would prove you wrong. Name one above to start it.")];
  return [
    top,
    looks.length > 0 && card("Need a look", list(looks.map((look) => [h("b", pageLink(look.path, nameOf(look))), " ", inScreenWords(look.why)]))),
    h("div.columns", theses.map((each) => thesis(each, found.net_currency))),
    pager(found, SHOWN),
    notes.length > 0 && note(notes.map((text) => `${inScreenWords(text)} `)),
    h("div.columns.loose", meaning("Has conviction paid?", found.conviction), meaning("Has confidence paid?", found.confidence)),
  ];
}

function newThesis() {
  const submit = async ({ name }) => go(to("edit", { path: (await call("open_page", { kind: "thesis", name })).path, title: name }));
  return form(
    { id: "new thesis", class: "filters", submit },
    field("name", "Name of a new thesis", { placeholder: "Name a new thesis", required: true, size: 16 }),
    h("button.primary", "Start it"),
  );
}

function thesis(each, currency) {
  const { path, symbol, direction, conviction, first_conviction: first, trades, wins, net, price, open = [] } = each;
  const submit = (_, typed) => {
    const properties = Object.fromEntries(Object.entries(typed).map(([name, value]) => [name, value || null]));
    return save("edit_page", { path, properties }, `${nameOf(each)} is saved.`);
  };
  const position = (held) => h("div", tradeLink(held.memory_id, held.symbol), held.unrealised_pnl != null && [" ", money(held.unrealised_pnl, held.currency)]);
  const badges = [each.needs_a_look && badge("needs a look", "caution"), [symbol, direction].map((text) => text && badge(text))];
  return h(
    "section.card",
    { key: path },
    h("header", h("h2", pageLink(path, nameOf(each))), h("div.row", badges)),
    each.wrong_if && h("p", h("span.none", "Wrong if: "), format.plain(each.wrong_if)),
    facts([
      ["Written", each.written],
      conviction && ["Conviction", first ? `${conviction}, at first ${first}` : conviction],
      ["Closed trades", trades ? [`${format.number(wins)} of ${format.number(trades)} won, `, money(net, currency)] : "none"],
      open.length > 0 && [`Open (${format.number(each.open_trades)})`, open.map(position)],
      price?.change_pct != null && ["Price since", [h(`span.figure.${tone(price.change_pct)}`, format.change(price.change_pct)), ` to ${price.latest_on}`]],
    ]),
    price?.note && warning(price.note),
    form(
      { id: `thesis ${path}`, class: "fields leads", saved: pick(each, ["status", "verdict"]), submit },
      field("status", "Status", { options: each.status ? STATUSES : [["", "Not stated"], ...STATUSES] }),
      field("verdict", "Verdict", { options: VERDICTS }),
      (state) => state.dirty && saveRow()(state),
    ),
  );
}

function meaning(title, { text, levels, verdicts = {} }) {
  const judged = ([level, counts]) => `Begun with ${level} conviction: ${Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`).join(", ")}. `;
  const rows = Object.entries(levels);
  return card(title, h("p", text), rows.length > 0 && table(LEVELS, rows), Object.keys(verdicts).length > 0 && note(Object.entries(verdicts).map(judged)));
}
