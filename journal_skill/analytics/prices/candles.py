"""The bars around one trade, few enough to draw."""

from typing import NamedTuple

import numpy as np

from ...model.prices.bars import Bars
from ..table.labels import Ints
from .chart import Overlay
from .fills import Fills

MOST_CANDLES, LEAST_AROUND = 120, 20


class Candles(NamedTuple):
    bars: Bars
    each: int
    """How many of the file's bars make one."""
    fills: Fills
    holding: Ints
    """For each fill, its candle."""


def candles_around(overlay: Overlay, trade: int, *, closed: bool) -> Candles:
    """An open trade's run up to the latest bar."""
    bars, own = overlay.series.bars, overlay.fills.trade == trade
    held = overlay.fit.bar[own]
    first, last = int(held.min()), int(held.max()) if closed else len(bars) - 1
    margin = max(LEAST_AROUND, (last - first) // 4)
    start = max(0, first - margin)
    shown = bars[start : last + margin + 1]
    each = -(-len(shown) // MOST_CANDLES)
    return Candles(_joined(shown, each), each, overlay.fills.only(own), (held - start) // each)


def _joined(bars: Bars, each: int) -> Bars:
    firsts = np.arange(0, len(bars), each)
    opening, closing = bars[firsts], bars[np.minimum(firsts + each, len(bars)) - 1]
    high, low = np.maximum.reduceat(bars.high, firsts), np.minimum.reduceat(bars.low, firsts)
    return Bars(bars.size, opening.start, closing.end, opening.open, high, low, closing.close, opening.day)
