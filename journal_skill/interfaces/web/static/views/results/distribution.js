// How many trades ended in each half R.

import { ACROSS, bars } from "../../parts/charts.js";
import { card, h, note } from "../../parts/dom.js";
import * as format from "../../parts/format.js";

const HALF_BIN = 0.25;

export function distribution({ bins, median, worst, best, estimated }) {
  if (!bins.length) return null;
  const items = bins.map(bar);
  const ticks = { ...ACROSS.ticks, stepSize: 1, callback: (value) => format.r(value, 0) };
  const x = { ...ACROSS, ticks, type: "linear", offset: false, min: Math.floor(items[0].at), max: Math.ceil(items.at(-1).at) };
  const gathered = bins.some((bin) => bin.above == null || bin.up_to == null);
  return card(
    ["Distribution of R", h("span.note", `worst ${format.r(worst)} · median ${format.r(median)} · best ${format.r(best)}`)],
    bars("The number of trades in each half R", items, x),
    (estimated > 0 || gathered) &&
      note(
        estimated > 0 && `For ${format.count(estimated, "trade")} with no stop, 1R is your usual loss. `,
        gathered && "Results beyond the axis are in the bar at its end.",
      ),
  );
}

function bar({ above, up_to, trades }) {
  const span = above == null ? `${format.r(up_to, 1)} or worse` : up_to == null ? `Over ${format.r(above, 1)}` : format.range([above, up_to], 1);
  const at = above == null ? up_to - HALF_BIN : above + HALF_BIN;
  return { at, value: trades, good: at > 0, said: [span, format.count(trades, "trade")] };
}
