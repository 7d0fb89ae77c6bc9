"""From an edge to a share of the user's risk per trade, and from that to shares or lots."""

import math
from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import instrument
from ..recall.similarity import Setup
from ..table import stats
from ..table.labels import Floats, Mask
from ..table.trades import Trades
from .estimate import Edge, Evidence, edge, evidence

FEWEST, ENOUGH = 10, 20
"""Of a setup's own positions: for a Kelly fraction, and for full size on an edge that is not yet clear."""
CAUTION = 0.43
"""The cautious edge is this many deviations under the mean: the edge is above it two times in three."""
SURENESS, SHARES = (-0.25, 0.25, CAUTION), (0.0, 0.9, 1.0)
"""The size for an edge so many deviations above zero: none at a 40% chance of being positive, most at 60%."""
LEAST, TRIAL, UNPROVEN = 0.1, 0.25, 0.5
THIN, REST_DAYS = 30, 7
"""A skip brings no new evidence. So a setup that is not a clear loser keeps the `LEAST` size while it has fewer
positions than the first, and has it again once none like it has closed for the second."""
NOTABLE = 0.1
"""In R: a part of the edge that is worth a word."""


class Sizing(NamedTuple):
    edge: Edge
    evidence: Evidence
    about: str | None
    """The field whose value picks out the setup's `own` positions. None picks them all."""
    own: Mask
    kelly: float
    """A quarter Kelly on the cautious edge, as a fraction of equity at 1R. NaN on too few trades."""
    share: float
    too_wild: bool = False
    """The size of wins and losses, not doubt about the edge, is what holds the share down."""
    retry: float | None = None
    """Where the edge leans to a loss that is not proven, the time from which it is tried at the least size."""

    @property
    def own_r(self) -> Floats:
        return self.evidence.r[self.own]


def sizing(closed: Trades, setup: Setup, risk_pct: float, now: float) -> Sizing:
    """What the record alone allows."""
    found, known = edge(closed, setup), evidence(closed)
    about = next(
        (n for n in ("strategy", "symbol") if n in setup.categories and known.trades.labels(n).known.any()), None
    )
    own = known.trades.matches(about, setup.categories[about]) if about else np.ones(len(known.r), bool)
    r, losing = known.r[own], found.interval[1] < 0
    share = float(np.interp(found.mean / found.deviation, SURENESS, SHARES))
    quarter = kelly(found.mean - CAUTION * found.deviation, r) / 4 if len(r) >= FEWEST else np.nan
    sized = Sizing(found, known, about, own, quarter, 0.0)
    if len(r) < FEWEST and not (losing and 2 * len(r) >= FEWEST):
        return sized._replace(share=min(max(share, TRIAL), UNPROVEN))
    if share < LEAST:
        closes = known.trades.time[own & _alike(known.trades, setup, found)]
        if losing and len(closes) >= FEWEST:
            return sized
        retry = 0.0 if len(r) < THIN and not losing else float(closes.max(initial=0)) + REST_DAYS * 86400
        return sized._replace(share=LEAST if now >= retry else 0.0, retry=retry)
    if found.interval[0] <= 0:
        share = min(share, float(np.interp(len(r), (FEWEST, ENOUGH), (UNPROVEN, 1))))
    most = max(kelly(found.mean, r) / 2 / (risk_pct / 100), TRIAL)
    return sized._replace(share=min(share, most), too_wild=most < share)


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
    sizes = stats.known(trades.where(symbol=symbol)[-50:].quantity)
    places = next((n for n in range(8) if np.allclose(sizes, np.round(sizes, n), rtol=0, atol=1e-9)), 8)
    if instrument(symbol).kind == "coin":
        places = max(places, 5)
    elif instrument(symbol).point_value is None and (places or quantity < 100):
        places = max(places, 2)
    return float(math.floor(quantity * 10**places + 1e-7) / 10**places)
