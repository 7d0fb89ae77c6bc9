"""What open trades are worth at the latest price."""

from typing import NamedTuple

import numpy as np

from ...model.prices.bars import Quote
from ...model.trading_day import day_start
from ..risk.open_risk import Holdings
from .chart import Chart, Overlay
from .fills import Fills
from .misfit import Unused
from .prices import Prices

IMPLAUSIBLE = 1.8
"""Bars that begin after the entry cannot be checked against it. A price this many times off may be a split."""


class Value(NamedTuple):
    unrealised: float
    """Of what is still held, before costs, in the trade's currency. NaN without the value of a point."""
    quote: Quote


class Valuation:
    def __init__(self, held: Holdings, prices: Prices) -> None:
        self._held, self._zone, self._chart = held, prices.zone, Chart(held.pages, prices)

    def of(self, page: int) -> Value | Unused | None:
        """None where there are no bars."""
        chart = self._chart
        fills, overlays = chart.fills.of(page), chart.overlays(page)
        if not (overlays and len(fills.time) and chart.sides[page]):
            return None
        overlays = sorted(overlays, key=lambda overlay: -overlay.series.bars.end[-1])
        doubts = [self._doubt(overlay, page, fills) for overlay in overlays]
        telling = (doubt for each, doubt in zip(overlays, doubts, strict=True) if not _is_restated(each, page, fills))
        if split := next((doubt for doubt in telling if doubt and doubt.cause == "split"), None):
            return split  # other bars may fit the entry, and still end with the price of a smaller share
        if all(doubts):
            return doubts[0]
        bars = overlays[doubts.index(None)].series.bars
        quote = Quote(float(bars.close[-1]), float(bars.end[-1]))
        points = chart.sides[page] * (quote.price - self._held.costs[page]) * self._held.held[page]
        return Value(float(points * self._held.point_value(page)), quote)

    def _doubt(self, overlay: Overlay, page: int, fills: Fills) -> Unused | None:
        bars, name = overlay.series.bars, overlay.series.of.name
        if page in overlay.misfit_set:
            return overlay.why_not(page)
        if bars.end[-1] < fills.time[-1]:
            return Unused("no_bars", f"The bars of {name} end before this trade's latest fill. Import newer ones.")
        if split := overlay.split_since(fills):
            return split
        checked = overlay.fit.inside[overlay.fills.trade == page]
        day = day_start(None, on_cme=True, zone=self._zone).day_of
        if overlay.stand_in and not (checked[-1] and day(bars.end[-1] - 1, self._zone) <= fills.day[-1]):
            return Unused("contract", f"The bars of {name} may be another contract's by now. Import this month's.")
        ratio = abs(bars.close[-1] / (fills.price[-1] or np.nan))
        if not (checked.any() or overlay.traded.option or 1 / IMPLAUSIBLE < ratio < IMPLAUSIBLE):
            why = f"The latest price is {ratio:.2g} times the entry's, as after a split. Import bars from the entry on."
            return Unused("split", why)
        return None


def _is_restated(overlay: Overlay, page: int, fills: Fills) -> bool:
    """Whether the page already has the shares of a split, and these bars have the old ones at its entry."""
    return page in overlay.misfit_set and overlay.split_since(fills) is not None
