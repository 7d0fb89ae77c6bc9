"""Why fills lie outside their bars."""

from typing import Literal, NamedTuple

import numpy as np

from ...model.instruments.instrument import Instrument
from ...model.prices.bars import HOUR, Bars
from ..table.labels import Ints
from .fills import Fills, fit
from .series import Series

Cause = Literal["timezone", "split", "contract", "prices", "coarse", "gaps", "no_bars", "no_entry"]
SHIFTS = [side * hours for hours in (*range(1, 15), 3.5, 4.5, 5.5, 9.5, 10.5) for side in (1, -1)]
"""In hours."""
SPLITS = (1.5, *range(2, 11), 12, 15, 16, 20, 25, 30, 40, 50, 100)
FEWEST_FILLS = 6
LEAST_SPLIT = 1.8
"""A smaller jump over a night is far more often news."""


class Unused(NamedTuple):
    cause: Cause
    why: str


def diagnosis(series: Series, traded: Instrument, fills: Fills) -> Unused:
    """`fills` are those of some trades of one time that do not fit."""
    found, bars = fit(series, fills), series.bars
    middles = (bars.high[found.bar] + bars.low[found.bar]) / 2
    ratios = (fills.price / middles)[found.outside]
    ratio = float(np.median(ratios)) if len(ratios) else 1.0
    start = f"The fills lie outside the bars of {series.of.name}, which are not used."
    if may_split(traded) and (split := _split(ratio)):
        restated = len(splits_in(bars[max(int(found.bar.max()), 0) :]))  # these bars show the split themselves
        advice = f"Import bars that are {'' if restated else 'not '}adjusted for it."
        return Unused("split", f"{start} A split is likely: the fills are {split} the bars' prices. {advice}")
    is_future = "future" in (traded.kind, series.of.kind)
    if shift := likely_shift(series, fills):
        moved = f"They fit if the bars are moved {abs(shift):g} h {'later' if shift > 0 else 'earlier'}"
        advice = "Import the bars again with the right timezone, unless it is the trades' that is wrong."
        if is_future and len(fills.time) < FEWEST_FILLS:
            advice += " So few fills may fit by chance, and the bars be another contract's."
        return Unused("timezone", f"{start} A wrong time zone is likely. {moved}. {advice}")
    off = f"the fills are {abs(ratio - 1):.2%} {'above' if ratio > 1 else 'below'} them"
    if is_future:
        advice = "Import the bars of the very month that was traded."
        return Unused("contract", f"{start} They are likely another contract's, or adjusted for rolls: {off}. {advice}")
    causes = "They may be adjusted for dividends, or of another market, or a price or a time on the page is wrong"
    return Unused("prices", f"{start} {causes}: {off}.")


def likely_shift(series: Series, fills: Fills) -> float | None:
    """The hours by which the bars would have to move for nearly all of these fills to fit."""
    fills = fills.only(~fills.dated)
    if series.bars.daily or not len(fills.time):
        return None
    shares = [fit(series, fills._replace(time=fills.time - hours * HOUR)).inside.mean() for hours in SHIFTS]
    best = int(np.argmax(shares))
    return SHIFTS[best] if shares[best] >= 0.8 and shares[best] > fit(series, fills).inside.mean() else None


def may_split(traded: Instrument) -> bool:
    return traded.kind in ("share", "unknown")


def splits_in(bars: Bars) -> Ints:
    """The bars that open a session at a half or a tenth of the last close, or ten times it, or the like."""
    before, after = bars.close[:-1], bars.open[1:]
    jumps = np.flatnonzero((before > LEAST_SPLIT * after) | (after > LEAST_SPLIT * before))
    nightly = jumps if bars.daily else jumps[bars.start[jumps + 1] - bars.end[jumps] >= HOUR]
    return np.array([at + 1 for at in nightly.tolist() if _split(before[at] / after[at])], np.intp)


def _split(ratio: float) -> str | None:
    times = max(ratio, 1 / ratio) if ratio > 0 else 1
    nearest = min(SPLITS, key=lambda split: abs(times / split - 1))
    if abs(times / nearest - 1) > 0.06:
        return None
    return f"{nearest:g} times" if ratio > 1 else f"1/{nearest:g} of"
