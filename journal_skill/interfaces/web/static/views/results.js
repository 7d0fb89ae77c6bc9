// Results by any property, each group with its uncertainty.

import { call } from "../parts/api.js";
import { bars } from "../parts/charts.js";
import { card, h, link, money, note, pager, r, table } from "../parts/dom.js";
import * as format from "../parts/format.js";
import { labelled, menu } from "../parts/forms.js";
import { across, change, changed, pick, selection } from "../parts/route.js";
import { tradesAddress } from "../parts/trade_list.js";
import { distribution } from "./results/distribution.js";
import { scaleOf, track } from "./results/interval.js";
import { nothingClosed } from "./results/nothing.js";

const SHOWN = 36;
// Where a name alone leaves open which end of a trade is meant.
const NAMES = {
  weekday: "Weekday of entry",
  hour: "Hour of entry",
  day: "Day of exit",
  week: "Week of exit",
  month: "Month of exit",
  broke: "Rule broken",
};
const named = (by) => (Object.hasOwn(NAMES, by) ? NAMES[by] : format.fact(by));
const inSentence = (by) => named(by).replace(/^.(?![A-Z])/, (first) => first.toLowerCase());

export async function draw(query, choices) {
  const by = query.by ?? (choices.strategies.length > 1 ? "strategy" : "symbol");
  const found = await call("get_breakdown", { ...selection(), ...pick(query, ["currency", "sort", "ascending", "offset"]), by, limit: SHOWN });
  const { groups, currency, other_currencies: others } = found;
  if (!found.total) return nothingClosed();
  const spread = await call("get_r_distribution", { ...selection(), currency });
  const options = found.properties.map((name) => [name, named(name)]).toSorted(([, a], [, b]) => a.localeCompare(b));
  const bar = ({ name, total_pnl }) => ({ at: name, value: total_pnl, good: total_pnl > 0, said: [name, format.money(total_pnl, currency)] });
  return [
    card(
      [`By ${inSentence(by)}`, h("div.row", labelled("Group by", menu("by", options, by, (by) => change({ by, sort: null, ascending: null }))))],
      others && note(`These are the trades in ${currency}. For those in ${others.join(", ")}, choose that currency above.`),
      table(columns(found, query), groups, ({ name }) => name),
      pager(found, SHOWN),
      note(
        "Where the 90% interval of the average spans zero, the record cannot yet tell that group from break-even. About one interval in ten misses by chance; ",
        link(across("habits"), "What to change"),
        " lists what holds up after allowing for that.",
      ),
    ),
    h("div.columns", card(`Net P&L in ${currency}`, bars(`Net P&L by ${inSentence(by)}`, groups.map(bar))), distribution(spread)),
  ];
}

function columns({ by, groups, currency, other_currencies: others }, query) {
  const scale = scaleOf(groups.flatMap((group) => group.interval ?? []));
  const trades = (group) => tradesAddress({ by, group, where: others && [`currency = ${currency}`] });
  const bounds = ({ interval }) => (interval ? format.range(interval) : "too few");
  const sorting = (sort, text) => {
    const ascending = sort === query.sort ? !query.ascending : sort === "name";
    return link(changed({ sort, ascending: ascending || null }), text, sort === query.sort && (query.ascending ? " ↑" : " ↓"));
  };
  return [
    [sorting("name", named(by)), ({ name }) => h("b", link(trades(name), name)), "name"],
    [sorting("trade_count", "Trades"), (group) => format.number(group.trade_count), "num"],
    [sorting("win_rate", "Win rate"), (group) => format.percent(group.win_rate), "num wide"],
    [sorting("profit_factor", "Profit factor"), (group) => format.ratio(group.profit_factor), "num wide"],
    [sorting("total_pnl", "Net P&L"), (group) => money(group.total_pnl, currency), "num"],
    [sorting("expectancy_r", "Average"), (group) => [r(group.expectancy_r), h("small.bounds", bounds(group))], "num"],
    ["90% interval", (group) => h("span.interval", group.interval && track(group.expectancy_r, group.interval, scale), h("small", bounds(group))), "uncertain wide"],
  ];
}
