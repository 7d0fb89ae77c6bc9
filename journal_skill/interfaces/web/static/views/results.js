import { call } from "../parts/api.js";
import { bars } from "../parts/charts.js";
import { card, empty, field, h, heading, link, money, note, r, select, table } from "../parts/dom.js";
import { filters } from "../parts/filters.js";
import * as format from "../parts/format.js";
import { across, change, selection } from "../parts/route.js";

const BIN = 0.5;

export async function results(query, choices) {
  const by = query.by ?? (choices.strategies.length > 1 ? "strategy" : "symbol");
  const top = heading("Results", filters(choices, query));
  const choose = (options) => field("Group by", select("by", options.map((name) => [name, format.words(name)]), by, (by) => change({ by })));
  const [found, spread] = await Promise.all([
    call("get_breakdown", { ...selection(), by, currency: query.currency }),
    call("get_r_distribution", selection()),
  ]);
  const { groups, currency } = found;
  if (!groups.length) return [top, empty("No closed trades here", "Widen the filters.")];
  const name = format.words(by);
  const ends = groups.flatMap((group) => [group.expectancy_r, ...(group.interval ?? [])]);
  const scale = { "--least": Math.min(-0.1, ...ends), "--most": Math.max(0.1, ...ends) };
  const columns = [
    [name, (group) => h("b", link(across("trades", { by, group: group.name }), group.name)), "name"],
    ["Trades", (group) => format.number(group.trade_count), "num"],
    ["Win rate", (group) => format.percent(group.win_rate), "num wide"],
    ["Profit factor", (group) => format.ratio(group.profit_factor), "num wide"],
    ["Net P&L", (group) => money(group.total_pnl, currency), "num wide"],
    ["Average", (group) => r(group.expectancy_r), "num"],
    ["90% interval", (group) => interval(group.expectancy_r, group.interval, scale), "uncertain"],
  ];
  const net = (group) => ({
    at: group.name,
    value: group.total_pnl,
    good: group.total_pnl > 0,
    hover: `${group.name}: ${format.money(group.total_pnl, currency)}`,
  });
  return [
    top,
    card(
      [`By ${name.toLowerCase()}`, h("div.row", choose(found.properties))],
      table(columns, groups),
      note(
        "A grey interval spans zero, so the record cannot yet tell that group from break-even. ",
        "About one interval in ten misses by chance; ",
        link(across("habits"), "Habits"),
        " lists what holds up after allowing for that.",
        found.groups_left_out > 0 && ` ${format.count(found.groups_left_out, "more group")} not shown: filter to see them.`,
      ),
    ),
    h("div.columns", card(`Net P&L in ${currency}`, bars(`Net P&L by ${name}`, groups.map(net))), distribution(spread)),
  ];
}

// The style sheet places the marks on a scale from --least to --most.
function interval(mean, bounds, scale) {
  if (!bounds) return h("span.note", "too few trades");
  const [low, high] = bounds;
  const kind = low > 0 ? "up" : high < 0 ? "down" : "none";
  const track = h(`span.track.${kind}`, { ...scale, "--low": low, "--high": high, "--mean": mean }, h("i"), h("b"));
  return h("span.interval", track, h("small", format.range(bounds)));
}

export function distribution({ bins, median, worst, best, estimated }) {
  const bar = ({ above, up_to, trades }) => {
    const span = above == null ? `${format.r(up_to, 2)} or worse` : up_to == null ? `over ${format.r(above, 2)}` : format.range([above, up_to], 2);
    return { at: above ?? up_to - BIN, value: trades, good: above != null && above >= 0, hover: `${span}: ${format.count(trades, "trade")}` };
  };
  const gathered = bins.some((bin) => bin.above == null || bin.up_to == null);
  return card(
    ["Distribution of R", h("span.note", `worst ${format.r(worst)} · median ${format.r(median)} · best ${format.r(best)}`)],
    bars("The number of trades in each half R", bins.map(bar), { type: "linear", dtick: 1, ticksuffix: "R", tickangle: 0 }, { offset: 0.03, width: 0.44 }),
    (estimated > 0 || gathered) &&
      note(
        estimated > 0 && `For ${format.count(estimated, "trade")} with no stop, 1R is your usual loss. `,
        gathered && "Results beyond the axis are in the bar at its end.",
      ),
  );
}
