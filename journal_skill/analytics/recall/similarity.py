"""How alike a past trade is to a setup. Outcomes play no part."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ...model.instruments.instrument import instrument
from ..table.labels import Floats, Ints
from ..table.trades import Trades

UNLIKE = 0.4
"""The factor for a property that differs. One that the trade does not record counts as `UNKNOWN`."""
UNKNOWN = 0.55
NO_WORDS = 0.25
WIDTHS = {"rsi": 15.0, "bollinger_position": 0.25}
"""Of the Gaussian kernel, for indicators on a fixed scale. Others are compared in proportion."""
RELATIVE_WIDTH = 0.3


@dataclass(frozen=True)
class Setup:
    """A trade that is being considered, under the names that trade pages use."""

    categories: Mapping[str, str] = field(default_factory=dict)
    """Its `symbol` is the underlying, so that evidence carries over a contract roll."""
    numbers: Mapping[str, float] = field(default_factory=dict)
    words: str = ""
    symbol: str | None = None
    """As it was asked."""
    lists: Mapping[str, list[str]] = field(default_factory=dict)
    """Such as `tags`. Only rules read them."""

    @classmethod
    def of(cls, properties: Mapping[str, object], words: str = "") -> "Setup":
        flags = {name: str(value).lower() for name, value in properties.items() if isinstance(value, bool)}
        symbol = asked if isinstance(asked := properties.get("symbol"), str) else None
        given = {**properties, **flags, "symbol": symbol and instrument(symbol).underlying}
        return cls(
            {name: value for name, value in sorted(given.items()) if isinstance(value, str)},
            {name: float(value) for name, value in sorted(given.items()) if isinstance(value, int | float)},
            words,
            symbol,
            {name: list(map(str, value)) for name, value in given.items() if isinstance(value, list)},
        )


def similarity(trades: Trades, setup: Setup) -> Floats:
    """From 0 to 1: a product of one factor for each thing that was asked."""
    alike = np.ones(len(trades))
    for name, label in setup.categories.items():
        if (recorded := trades.labels(name).known).any():
            alike *= UNKNOWN + recorded * (UNLIKE - UNKNOWN) + trades.matches(name, label) * (1 - UNLIKE)
    for name, value in setup.numbers.items():
        values = trades.numbers(name)
        if not (unknown := np.isnan(values)).all():
            width = WIDTHS.get(name) or RELATIVE_WIDTH * abs(value) or 1.0
            kernel = np.exp(-0.5 * np.minimum(np.abs(values - value) / width, 8) ** 2)
            alike *= np.where(unknown, UNKNOWN, UNLIKE + (1 - UNLIKE) * kernel)
    if setup.words and (best := (scores := trades.bm25(setup.words)).max(initial=0)):
        alike *= NO_WORDS + (1 - NO_WORDS) * scores / best
    return alike


def nearest(trades: Trades, setup: Setup, limit: int) -> tuple[Ints, Floats]:
    """The closest trades, and their distances. Asked about indicators, the distance is theirs alone,
    trades without them are skipped, and the rest of the setup only breaks ties."""
    alike = similarity(trades, setup)
    scales = {"rsi": 100.0, "bollinger_position": 1.0}
    gaps = [np.abs(trades.numbers(n) - setup.numbers[n]) / s for n, s in scales.items() if n in setup.numbers]
    distance = np.round(np.sum(gaps, axis=0) if gaps else 1 - alike, 9)
    found = np.flatnonzero(~np.isnan(distance))
    if len(found) > limit:
        found = found[distance[found] <= np.partition(distance[found], limit - 1)[limit - 1]]
    found = found[np.lexsort((-found, -alike[found], distance[found]))[:limit]]
    return found, distance[found]


def top(values: Floats, count: int) -> Ints:
    """Where the largest values are, largest first. Of equals, the later comes first."""
    if count <= 0:
        return np.empty(0, np.intp)
    bar = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    above = np.flatnonzero(values > bar)
    found = np.concatenate((above, np.flatnonzero(values == bar)[::-1][: count - len(above)]))
    return found[np.lexsort((-found, -values[found]))]
