"""Each trade's excursions in R and in money: from its page if it has them, and else from bars."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..table.labels import Floats
from ..table.trades import Trades
from .chart import Chart
from .excursions import excursion_of
from .prices import Prices
from .typed import Scale, Typed, scale_of, typed


class Reach(NamedTuple):
    """One way, of one trade or of each. `r` and `money` are negative against the trader, and before costs."""

    price: Floats
    r: Floats
    money: Floats


@dataclass(frozen=True, eq=False)
class Reaches:
    trades: Trades
    prices: Prices | None

    @cached_property
    def chart(self) -> Chart | None:
        return Chart(self.trades, self.prices) if self.prices else None

    @cached_property
    def scale(self) -> Scale:
        return scale_of(self.trades)

    @cached_property
    def mae(self) -> Typed:
        return typed(self.trades, "mae")

    @cached_property
    def mfe(self) -> Typed:
        return typed(self.trades, "mfe")

    @cached_property
    def each(self) -> tuple[Reach, Reach]:
        """The worst and the best."""
        return self.of(list(range(len(self.trades))))

    def of(self, which: list[int]) -> tuple[Reach, Reach]:
        """The worst and the best of these alone. A position of several legs has no bars of its own."""
        trades, scale, found = self.trades, self.scale, np.full((len(self.trades), 6), np.nan)
        if chart := self.chart:
            for index in which if len(which) == 1 else np.intersect1d(chart.with_bars, which).tolist():
                if path := chart.path(index):
                    found[index] = excursion_of(path)
        worst_price, best_price, adverse, favourable, lowest, highest = found.T
        point = scale.per_point / np.nan_to_num(trades.quantity, nan=1.0)
        worst = Reach(worst_price, adverse / scale.stop_distance, lowest * point)
        best = Reach(best_price, favourable / scale.stop_distance, highest * point)
        worst, best = self._outranked(worst, self.mae, -1), self._outranked(best, self.mfe, 1)
        return Reach._make(column[which] for column in worst), Reach._make(column[which] for column in best)

    def _outranked(self, bars: Reach, page: Typed, way: int) -> Reach:
        price = self.trades.entry_price + way * self.scale.side * page.distance
        stated = ~(np.isnan(page.money) & np.isnan(page.r) & np.isnan(page.distance))
        own = price, way * page.r, way * page.money
        return Reach._make(np.where(stated, mine, theirs) for mine, theirs in zip(own, bars, strict=True))
