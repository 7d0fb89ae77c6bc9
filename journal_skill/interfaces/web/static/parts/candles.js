// One trade over the bars that it lived through.

import { call } from "./api.js";
import { chart, hover, upward } from "./charts.js";
import { card, h, later, link, note } from "./dom.js";
import * as format from "./format.js";
import { to } from "./route.js";
import { inScreenWords } from "./wording.js";

// By field: its name, and its colour.
const LEVELS = { stop_price: ["Stop", "down"], last_stop: ["Moved stop", "caution"], target_price: ["Target", "up"] };

// A card that loads by itself. Without bars it is a line that says how to get them.
export const candles = (tradeId) =>
  later(async () => {
    const found = await call("get_candles", { trade_id: tradeId });
    if (found.candles.length) return drawn(found);
    const why = found.why_none ? `No candles: ${inScreenWords(found.why_none)}` : `For candles here, drop a file of ${found.symbol}'s bars.`;
    return note(why, " ", link(to("import"), "Import"));
  });

function drawn(found) {
  const { bars_of, bar_size, bars_in_each, direction } = found;
  const levels = Object.entries(LEVELS).filter(([name]) => found[name] != null);
  const [entry, exit] = direction === "short" ? "▼▲" : "▲▼";
  return card(
    ["Candles", h("span.note", `${bars_of} · ${bars_in_each > 1 ? `${bars_in_each} × ` : ""}${bar_size}`)],
    chart(`Candles of ${bars_of}, with the trade's entries and exits`, 320, (c) => figure(found, levels, c)),
    h(
      "div.row.note",
      h("span.figure", h("span.entry-mark", entry), " Entry"),
      found.fills.some(({ is_entry }) => !is_entry) && h("span.figure", h("span.exit-mark", exit), " Exit"),
      levels.map(([name, [text, colour]]) => h("span.figure", h(`span.${colour}`, "╌╌"), ` ${text} ${format.price(found[name])}`)),
    ),
  );
}

// Each candle has its own place on the axis, so nights and weekends leave no gap.
function figure(found, levels, c) {
  const { candles, fills, direction } = found;
  const backgroundColor = candles.map(({ open, close }) => (close >= open ? c.gain : c.loss));
  const floating = (from, until) => ({ data: candles.map((each, x) => ({ x, y: [each[from], each[until]] })), backgroundColor, grouped: false, order: 2 });
  const marks = (entries) => ({
    type: "scatter",
    data: fills.filter(({ is_entry }) => is_entry === entries).map(({ candle, price }) => ({ x: candle, y: price })),
    pointStyle: "triangle",
    rotation: entries === (direction === "short") ? 180 : 0,
    radius: 9,
    hoverRadius: 9,
    backgroundColor: entries ? c.accent : c.text,
    borderColor: c.card,
    borderWidth: 1.5,
  });
  const level = ([name, [, colour]]) => ({
    type: "line",
    data: candles.map((_, x) => ({ x, y: found[name] })),
    borderColor: c[colour],
    borderDash: [5, 4],
    borderWidth: 1.2,
    pointStyle: false,
    order: 1,
  });
  const wicks = { ...floating("low", "high"), barThickness: 1 };
  const bodies = { ...floating("open", "close"), minBarLength: 1, categoryPercentage: 0.8, maxBarThickness: 14 };
  return {
    type: "bar",
    data: { datasets: [wicks, bodies, marks(true), marks(false), ...levels.map(level)] },
    options: {
      scales: { x: timeAxis(candles), y: { ...upward(format.price), beginAtZero: false, grace: "4%", position: "right" } },
      interaction: { mode: "nearest", axis: "x" },
      plugins: hover((at) => said(found, at)),
    },
  };
}

function timeAxis(candles) {
  const callback = (at) => candles[at] && format.clock(candles[at].time).replace(/^\d+-(?=.* )/, "").split(" ").toReversed();
  const ticks = { callback, maxRotation: 0, autoSkipPadding: 24, maxTicksLimit: 8, precision: 0, includeBounds: false };
  return { type: "linear", offset: false, min: -1, max: candles.length, grid: { display: false }, ticks };
}

function said({ candles, fills }, at) {
  const prices = ["open", "high", "low", "close"].map((name) => `${format.words(name)} ${format.price(candles[at][name])}`);
  const fill = ({ is_entry, price, time }) => `${is_entry ? "Entry" : "Exit"} at ${format.price(price)}, ${format.clock(time)}`;
  return [format.clock(candles[at].time), ...prices, ...fills.filter(({ candle }) => candle === at).map(fill)];
}
