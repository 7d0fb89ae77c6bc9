"""From an edge to a share of the user's risk per trade, and from that to shares or lots."""

import math
from typing import Literal, NamedTuple

import numpy as np

from ...model.instruments.instrument import instrument
from ..recall.similarity import Setup
from ..table import stats
from ..table.labels import Floats, Mask
from ..table.trades import Trades
from .estimate import REACH, Edge, Evidence, edge, evidence, is_recorded

FEWEST, ENOUGH = 10, 20
"""Positions: for a Kelly fraction, and for full size on an edge that is not yet clear."""
SHORT_RECORD = (0, FEWEST, ENOUGH), (0.5, 0.9, 1.0)
"""The most that a record of so many positions allows."""
IN_LOSS = -1.0, -0.25
"""The mean result, in standard errors, at which there is no size left, and from which it is full."""
CAUTION = 0.43
"""The cautious edge is this many deviations under the mean: the edge is above it two times in three."""
LOPSIDED = 5
"""A record is guarded once its worst loss is this many times its best win."""
LEAST = 0.1
THIN, REST_DAYS = 30, 7
"""A skip brings no new evidence. So a setup that is not a clear loser keeps the `LEAST` size while it has fewer
positions than the first, and has it again once none like it has closed for the second."""
NOTABLE = 0.1
"""In R: a part of the edge that is worth a word."""


Hold = Literal["record", "setup", "short record", "ruinous loss"]
"""What keeps a share under 1."""


class Sizing(NamedTuple):
    edge: Edge
    evidence: Evidence
    about: str | None
    """The field whose value picks out the setup's `own` positions. None picks them all."""
    own: Mask
    share: float
    held_by: Hold | None = None
    retry: float | None = None
    """Where the edge leans to a loss that is not proven, the time from which it is tried at the least size."""

    @property
    def own_r(self) -> Floats:
        return self.evidence.r[self.own]

    @property
    def kelly(self) -> float:
        """A quarter Kelly on the cautious edge, as a fraction of equity at 1R. NaN on too few trades."""
        r = self.own_r
        return kelly(self.edge.mean - CAUTION * self.edge.deviation, r) / 4 if len(r) >= FEWEST else np.nan


def sizing(closed: Trades, setup: Setup, risk_pct: float, now: float) -> Sizing:
    """What the record alone allows. docs/methods/sizing.md has the rules as a table."""
    found, known = edge(closed, setup), evidence(closed)
    named = (name for name in ("strategy", "symbol") if name in setup.categories)
    about = next((name for name in named if is_recorded(known.trades, name)), None)
    own = known.trades.matches(about, setup.categories[about]) if about else np.ones(len(known.r), bool)
    average = closed.memo("average R", lambda: float(known.r.mean()) if len(known.r) else 0.0)
    guarded = r if about == "strategy" and len(r := known.r[own]) >= FEWEST else known.r
    most: dict[Hold, float] = {
        "record" if average < 0 else "setup": _by_evidence(known.r, average, found),
        "short record": _by_length(len(known.r), found),
        "ruinous loss": _by_worst_loss(guarded, average + found.departure, risk_pct),
    }
    held_by = min(most, key=most.__getitem__)
    sized = Sizing(found, known, about, own, most[held_by], held_by if most[held_by] < 1 else None)
    return sized if sized.share >= LEAST else _trial_or_skip(sized, setup, now)


def _by_evidence(r: Floats, average: float, found: Edge) -> float:
    """The whole record sets the share, and a setup departs from it. A setup that lags is cut once the record's profit
    no longer covers the lag. One that leads must earn its size, since in a losing record such a lead is often luck."""
    expected, sureness = average + found.departure, found.mean / found.deviation
    share = max(_unless_in_loss(min(average, expected), r), _ramp(expected / found.deviation, 0, 1))
    clear_edge, no_clear_loss = _ramp(sureness, REACH / 2, REACH), _ramp(sureness, -REACH, -REACH / 2)
    return min(max(share, clear_edge), no_clear_loss)


def _by_length(positions: int, found: Edge) -> float:
    is_enough = positions >= ENOUGH or (positions >= FEWEST and found.interval[0] > 0)
    return 1.0 if is_enough else float(np.interp(positions, *SHORT_RECORD))


def _by_worst_loss(r: Floats, expected: float, risk_pct: float) -> float:
    """Many small wins can hide a loss that ruins. Such a record gets no more than half Kelly, and no more of its
    worst loss than its profit would pay for."""
    best, worst = float(r.max(initial=0)), -float(r.min(initial=0))
    if not 0 < LOPSIDED * best < worst:
        return 1.0
    expected = min(expected, float(r.mean()))
    bearable = min(kelly(expected, r) / 2 / (risk_pct / 100), expected * len(r) / worst)
    return min(max(bearable, LOPSIDED * best / worst, LEAST if expected > 0 else 0.0), _unless_in_loss(expected, r))


def _unless_in_loss(mean: float, r: Floats) -> float:
    return _ramp(mean * len(r) / math.sqrt(r @ r), *IN_LOSS) if mean < 0 and r.any() else 1.0


def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)


def _trial_or_skip(sized: Sizing, setup: Setup, now: float) -> Sizing:
    trades, own, losing = sized.evidence.trades, int(sized.own.sum()), sized.edge.interval[1] < 0
    if own < (FEWEST // 2 if losing else THIN):
        return sized._replace(share=LEAST, retry=0.0)
    closes = trades.time[sized.own & _alike(trades, setup, sized.edge)]
    if losing and len(closes) >= FEWEST:
        return sized._replace(share=0.0)
    retry = float(closes.max(initial=0)) + REST_DAYS * 86400
    return sized._replace(share=LEAST if now >= retry else 0.0, retry=retry)


def _alike(trades: Trades, setup: Setup, found: Edge) -> Mask:
    """Those that share what counts most against the setup: its label, or its side of a number's median."""
    alike = np.ones(len(trades), bool)
    fields, part = min(found.parts.items(), key=lambda entry: entry[1], default=((), 0))
    for name in fields if part <= -NOTABLE else ():
        if name in setup.numbers:
            values = trades.numbers(name)
            alike &= (values - (middle := np.nanmedian(values))) * (setup.numbers[name] - middle) >= 0
        else:
            alike &= trades.matches(name, setup.categories[name])
    return alike


def kelly(mean: float, r: Floats) -> float:
    """The fraction of equity to risk at 1R, for results shaped like `r` with this mean. Each win and loss
    weighs as its size, so a rare huge one sets the scale, and a full loss is always thought possible."""
    wins, losses = r[r > 0], np.append(-r[r < 0], 1.0)
    if mean <= 0 or not len(wins):
        return 0.0
    return float(min(mean / (wins @ wins / wins.sum()) / (losses @ losses / losses.sum()), 1 / losses.max()))


def tradable(quantity: float, symbol: str, trades: Trades) -> float:
    """Rounded down, to the finest step that the symbol was traded in or that its kind allows."""
    steps = 10 ** decimals(symbol, trades, quantity)
    return float(math.floor(quantity * steps + 1e-7) / steps)


def decimals(symbol: str, trades: Trades, quantity: float) -> int:
    """Of the finest step, for a quantity of about this size."""
    sizes = stats.known(trades.where(symbol=symbol)[-50:].quantity)
    places = next((n for n in range(8) if np.allclose(sizes, np.round(sizes, n), rtol=0, atol=1e-9)), 8)
    if instrument(symbol).kind == "coin":
        places = max(places, 5)
    elif instrument(symbol).point_value is None and (places or quantity < 100):
        places = max(places, 2)
    return places
