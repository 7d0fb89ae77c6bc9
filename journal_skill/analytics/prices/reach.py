"""Each trade's excursions in R and in money: from its page if it has them, and else from bars."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..table.labels import Floats, Mask
from ..table.trades import Trades
from .chart import Chart, Path
from .excursions import Excursion, excursion_of
from .prices import Prices
from .typed import Scale, Typed, scale_of, typed


class Reach(NamedTuple):
    """One way, for each trade. `r` and `money` are negative against the trader, and before costs."""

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
    def point_values(self) -> Floats:
        """The money that one share, contract or lot makes on a move of 1."""
        values: Floats = self.scale.per_point / np.nan_to_num(self.trades.quantity, nan=1.0)
        return values

    @cached_property
    def each(self) -> tuple[Reach, Reach]:
        """The worst and the best."""
        return self.of(self.paths(np.ones(len(self.trades), bool)))

    def paths(self, among: Mask) -> Iterator[tuple[int, Path]]:
        """Of those that have bars which will do. A position of several legs has none of its own."""
        if (chart := self.chart) and among.any():
            yield from (
                (at, path) for at in chart.with_bars[among[chart.with_bars]].tolist() if (path := chart.path(at))
            )

    def of(self, paths: Iterable[tuple[int, Path]]) -> tuple[Reach, Reach]:
        """The worst and the best, with the bars of these trades alone."""
        found, distance = np.full((len(self.trades), len(Excursion._fields)), np.nan), self.scale.stop_distance
        for index, path in paths:
            found[index] = excursion_of(path, distance[index])
        worst_price, best_price, mae_r, mfe_r, lowest, highest = found.T
        worst = Reach(worst_price, mae_r, lowest * self.point_values)
        best = Reach(best_price, mfe_r, highest * self.point_values)
        return self._outranked(worst, self.mae, -1), self._outranked(best, self.mfe, 1)

    def _outranked(self, bars: Reach, page: Typed, way: int) -> Reach:
        price = self.trades.entry_price + way * self.scale.side * page.distance
        stated = ~(np.isnan(page.money) & np.isnan(page.r) & np.isnan(page.distance))
        own = price, way * page.r, way * page.money
        return Reach._make(np.where(stated, mine, theirs) for mine, theirs in zip(own, bars, strict=True))
