"""What a stop or a target would have done to each closed trade, by its bars or by its `mae` and `mfe`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..prices.other_exit import AT_LEVEL, Levels, loss_at_cap, result_with
from ..prices.prices import Prices
from ..prices.reach import Reaches
from ..table.labels import Floats, Mask
from ..table.money import converted
from ..table.record import Record


@dataclass(frozen=True, eq=False)
class Exits:
    """Money is in the journal's currency, and NaN where it is not known."""

    record: Record
    prices: Prices | None

    @cached_property
    def reaches(self) -> Reaches:
        return Reaches(self.record.closed, self.prices)

    @cached_property
    def dips(self) -> Floats:
        """The most that each trade was down."""
        return -self.reaches.each[0].money * self._rates

    def losses_at(self, caps: Floats, stopped: Mask) -> Floats:
        """What each trade loses when it is stopped out at its cap. Only bars can show a gap past it."""
        losses, worth = caps.copy(), self.reaches.point_values * self._rates
        for index, path in self.reaches.paths(stopped & (worth > 0) & np.isnan(self.reaches.mae.money)):
            losses[index] = loss_at_cap(path, caps[index] / worth[index]) * worth[index]
        return losses

    def saved_by(self, levels: Levels) -> Floats:
        """0 for a trade that would have ended as it did. What its page says outranks its bars."""
        reaches, closed = self.reaches, self.record.closed
        saved = self._as_typed(levels)
        has_stop = reaches.scale.stop_distance > 0
        for index, path in reaches.paths(np.isnan(saved) & has_stop):
            result = result_with(path, levels, reaches.scale.stop_distance[index], closed.target_price[index])
            really = -path.side * float(path.fills.price @ path.fills.change)
            saved[index] = 0 if result is None else (result - really) * reaches.point_values[index]
        return np.where(saved == 0, 0, saved * self._rates).round(8)

    def _as_typed(self, levels: Levels) -> Floats:
        """Pages do not say which came first, so the stop is taken to. Nor do they say what came after the exit."""
        reaches, stop, target = self.reaches, levels.stop_r or np.inf, levels.target_r or np.inf
        risk, gross = reaches.scale.risk, reaches.scale.gross
        worst, best = np.maximum(reaches.mae.r, -gross / risk), np.maximum(reaches.mfe.r, gross / risk)
        stopped, took_profit = worst >= stop, best >= target
        no_stop_hit = (worst < min(stop, 1)) | (levels.stop_r is None)
        short_of_target = ((best < target) & ~self._ended_at_target) | (levels.target_r is None)
        cases = [stopped, no_stop_hit & took_profit, no_stop_hit & short_of_target]
        return np.select(cases, [-stop * risk - gross, target * risk - gross, np.zeros(len(risk))], np.nan)

    @property
    def _ended_at_target(self) -> Mask:
        closed, scale = self.record.closed, self.reaches.scale
        return np.less_equal(scale.side * (closed.target_price - closed.exit_price), AT_LEVEL * scale.stop_distance)

    @cached_property
    def _rates(self) -> Floats:
        closed, finances = self.record.closed, self.record.finances
        ones, home = np.ones(len(closed)), finances.settings.base_currency
        return converted(ones, closed.currency, closed.account, closed.close_day, home, finances.rates).values
