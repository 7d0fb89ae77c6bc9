"""The shapes of a record: a thinned curve, the spread of R, and the uncertainty of an average."""

from itertools import pairwise

import numpy as np

from ..table.labels import Floats, Ints
from ..table.positions import positions
from ..table.trades import Trades

R_EDGES = np.arange(-5, 8.01, 0.5)
FEWEST_POSITIONS = 5
BORROWED = 4
"""How many positions' worth of the whole record's spread each group is given."""
Z_90 = 1.644854


def landmarks(values: Floats, drawdowns: Floats, most: int) -> Ints:
    """At most `most` points that keep a curve's ends, and each stretch's high, low and deepest drawdown."""
    if len(values) <= most:
        return np.arange(len(values))
    kept = [0, len(values) - 1]
    for start, end in pairwise(np.linspace(0, len(values), (most - 2) // 3 + 1).astype(int)):
        part = values[start:end]
        kept += [start + part.argmin(), start + part.argmax(), start + drawdowns[start:end].argmax()]
    return np.unique(kept)


def r_counts(r: Floats) -> Ints:
    """Count n is of results above edge n − 1 and up to edge n, so that zero is a loss. The ends are open."""
    return np.bincount(np.searchsorted(R_EDGES, r), minlength=len(R_EDGES) + 1)


def interval(closed: Trades, r: Floats, members: Ints) -> tuple[float, float] | None:
    """A 90% t interval for the mean R of some trades, in which a position is one piece of evidence.

    It borrows some of the whole record's spread, so that a short run of like results does not look certain."""
    codes = positions(closed).codes
    if len(members) < FEWEST_POSITIONS:
        return None
    squares, count = _scatter(r[members], codes[members])
    if count < FEWEST_POSITIONS:
        return None
    whole, everyone = closed.memo("scatter", lambda: _scatter(r, codes))
    variance = (squares + BORROWED * whole / (everyone - 1)) / (count - 1 + BORROWED)
    middle, half = float(r[members].mean()), _t_90(count - 1) * float(np.sqrt(variance / count))
    return middle - half, middle + half


def _scatter(r: Floats, codes: Ints) -> tuple[float, int]:
    """The positions' squared deviations from the mean, on the scale of one trade, and their number."""
    count = int(np.count_nonzero(np.bincount(codes)))
    deviations = np.bincount(codes, r - r.mean()) * count / len(r)
    return float(np.square(deviations).sum()), count


def _t_90(freedom: int) -> float:
    """Student's quantile by its Cornish-Fisher series."""
    z = Z_90
    terms = z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
