"""Laying each trade over bars that fit it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import Instrument
from ...model.prices.bars import DAY, MINUTE, Bars
from ..table.labels import Ints, Mask
from ..table.trades import Trades
from .fills import Fills, Fit, fills_of, fit
from .holes import Holes
from .misfit import Unused, diagnosis, likely_shift, may_split, splits_in
from .prices import Prices, is_stand_in
from .series import Series

FEWEST_BARS = 2
"""That lie wholly within a trade."""
NEIGHBOURS, FEWEST_MISFITS, MOST_MISFITS, NEAR = 10, 3, 0.2, 0.2
"""A trade can fit wrong bars by chance. They are not trusted if over a fifth of the trades around it miss
them narrowly."""
MOST_ASKED = 20


@dataclass(frozen=True, eq=False)
class Overlay:
    """One run of bars, and the fills of all the trades in one contract."""

    traded: Instrument
    series: Series
    fills: Fills

    @cached_property
    def fit(self) -> Fit:
        return fit(self.series, self.fills)

    @cached_property
    def holes(self) -> Holes:
        return Holes(self.series)

    @cached_property
    def splits(self) -> Ints:
        return splits_in(self.series.bars) if may_split(self.traded) else np.empty(0, np.intp)

    def split_since(self, fills: Fills) -> Unused | None:
        """Since an open trade's latest fill, so that its page may still have the old shares."""
        bars, at = self.series.bars, self.splits
        later = at[bars.day[at] > fills.day[-1] if bars.daily else bars.end[at - 1] >= fills.time[-1]]
        if not len(later):
            return None
        jump = f"The bars jump overnight from {bars.close[later[0] - 1]:g} to {bars.open[later[0]]:g}, as at a split."
        advice = "If it was one, restate the trade in the new shares and import adjusted bars."
        return Unused("split", f"{jump} {advice} If not, the move is real, and the price is {bars.close[-1]:g}.")

    @property
    def stand_in(self) -> bool:
        return is_stand_in(self.series.of, self.traded)

    @cached_property
    def misfits(self) -> Ints:
        """The trades that these bars must not be used for."""
        fills, bars, outside = self.fills, self.series.bars, self.fit.outside
        checked = np.unique(fills.trade[self.fit.bar >= 0])
        if self.elsewhere:
            return checked
        narrowly = outside & (np.abs(fills.price / bars.close[self.fit.bar] - 1) < NEAR)
        missed, voters = _around(np.isin(checked, fills.trade[narrowly])), _around(np.ones(len(checked), bool))
        return np.union1d(fills.trade[outside], checked[(missed >= FEWEST_MISFITS) & (missed > MOST_MISFITS * voters)])

    @cached_property
    def misfit_set(self) -> frozenset[int]:
        return frozenset(self.misfits.tolist())

    def why_not(self, trade: int) -> Unused:
        """Of a misfit, judged with those nearest to it."""
        if self.elsewhere:
            return self.elsewhere[1]
        at = int(np.searchsorted(self.misfits, trade))
        nearest = self.misfits[max(0, at - MOST_ASKED // 2) : at + MOST_ASKED // 2]
        together = diagnosis(self.series, self.traded, self.fills.only(np.isin(self.fills.trade, nearest)))
        alone = diagnosis(self.series, self.traded, self.fills.of(trade))
        return alone if alone.cause == "split" or together.cause == "split" else together

    @cached_property
    def elsewhere(self) -> tuple[int, Unused] | None:
        """Bars of the day session in a wrong zone may miss the trades' hours altogether. How many trades, and why."""
        fills, bars = self.fills, self.series.bars
        missed = (bars.start[0] - DAY < fills.time) & (fills.time < bars.end[-1] + DAY) & (self.fit.bar < 0)
        sample = fills.only(missed).only(slice(-2 * MOST_ASKED, None))
        if missed.sum() <= max(1, self.fit.inside.sum()) or not likely_shift(self.series, sample):
            return None
        return len(np.unique(fills.trade[missed])), diagnosis(self.series, self.traded, sample)

    def why_uncovered(self, trade: int) -> Unused:
        fills, bars = self.fills.of(trade), self.series.bars
        if fills.dated.any() and not bars.daily:
            return Unused("coarse", "The trade has no times of day, so only daily bars can be laid over it.")
        if self.elsewhere and bars.start[0] - DAY < fills.time[0] < bars.end[-1] + DAY:
            return self.elsewhere[1]
        if bars.start[0] < fills.time[0] and fills.time[-1] < bars.end[-1]:
            return GAPS
        return Unused("no_bars", f"The bars of {self.series.of.name} do not cover this trade. Import some that do.")


GAPS = Unused("gaps", "Bars are missing during this trade, and its extremes may be in them. Import a whole run.")
ROLLED = Unused("contract", "A continuous future may have rolled since the entry. Import this month's bars.")


class Path(NamedTuple):
    """A trade, and the bars that it lived through."""

    overlay: Overlay
    fills: Fills
    side: int
    """1 for a long, and -1 for a short."""
    first: int
    last: int
    """These two: the bars that hold the entry, and the exit or else the latest."""
    whole: slice
    """The bars that lie wholly within it."""
    closed: bool

    @property
    def bars(self) -> Bars:
        return self.overlay.series.bars


class Chart:
    """Of pages, each leg by itself. Closed and open ones are charted apart."""

    def __init__(self, pages: Trades, prices: Prices) -> None:
        self.pages, self._prices = pages, prices
        self._overlays: dict[int, list[Overlay]] = {}

    @cached_property
    def fills(self) -> Fills:
        return fills_of(self.pages, self._prices.until)

    @cached_property
    def sides(self) -> Ints:
        return self.pages.direction.matches("long").astype(np.intp) - self.pages.direction.matches("short")

    @cached_property
    def with_bars(self) -> Ints:
        """The pages whose instrument has any."""
        codes, firsts = np.unique(self._contracts, return_index=True)
        charted = [code for code, at in zip(codes.tolist(), firsts.tolist(), strict=True) if self.overlays(at)]
        return np.flatnonzero(np.isin(self._contracts, charted) & np.isnan(self.pages.legs))

    def overlays(self, index: int) -> list[Overlay]:
        """Those that may be this page's, the best first."""
        if (code := int(self._contracts[index])) not in self._overlays:
            traded = self.pages.row(index).instrument
            runs = self._prices.series(traded)
            fills = self.fills.only(self._contracts[self.fills.trade] == code) if runs else self.fills
            self._overlays[code] = [Overlay(traded, series, fills) for series in runs]
        return self._overlays[code]

    def path(self, index: int) -> Path | None:
        return next(
            (path for overlay in self.overlays(index) if isinstance(path := self._lay(overlay, index), Path)), None
        )

    def holding(self, index: int) -> Overlay | None:
        """Bars to draw it on: they hold all its fills, though they may be too coarse to measure it by."""
        if path := self.path(index):
            return path.overlay
        for overlay in self.overlays(index):
            held = overlay.fit.bar[overlay.fills.trade == index]
            if len(held) and held.min() >= 0 and index not in overlay.misfit_set:
                return overlay
        return None

    def why_no_path(self, index: int) -> Unused | None:
        """Of the runs of bars that come nearest to being of use. None where there are no bars at all."""
        overlays = self.overlays(index)
        if overlays and not self._is_known(index, self.fills.of(index)):
            return Unused(
                "no_entry", "An excursion needs the direction, the entry's time and price, and the exit price."
            )
        reasons = [self._lay(overlay, index) or self._why_unlaid(overlay, index) for overlay in overlays]
        known = [reason for reason in reasons if isinstance(reason, Unused)]
        return min(known, key=lambda reason: (reason.cause == "no_bars", reason.cause == "coarse"), default=None)

    def misfit(self) -> tuple[int, Unused] | None:
        """How many pages do not fit their bars, and why the middle one of the contract with the most does not."""
        firsts = self.with_bars[np.unique(self._contracts[self.with_bars], return_index=True)[1]].tolist()
        overlays = [self.overlays(first)[0] for first in firsts]
        if worst := max((each for each in overlays if len(each.misfits)), key=lambda o: len(o.misfits), default=None):
            return sum(len(each.misfits) for each in overlays), worst.why_not(worst.misfits[len(worst.misfits) // 2])
        for overlay in overlays:
            if overlay.elsewhere:
                return overlay.elsewhere
        return None

    @cached_property
    def _contracts(self) -> Ints:
        """One ticker may be a share in one currency and something else in another."""
        pages = self.pages
        kinds = [labels.codes + 1 for labels in (pages.contract, pages.currency, pages.derivative)]
        return np.ravel_multi_index(kinds, [int(codes.max(initial=0)) + 1 for codes in kinds])

    def _is_known(self, index: int, fills: Fills) -> bool:
        has_exit = np.isnan(self.pages.close_day[index]) or (len(fills.time) > 1 and fills.change[-1] < 0)
        return bool(len(fills.time) and fills.change[0] > 0 and self.sides[index] and has_exit)

    def _why_unlaid(self, overlay: Overlay, index: int) -> Unused:
        return overlay.why_not(index) if index in overlay.misfit_set else overlay.why_uncovered(index)

    def _lay(self, overlay: Overlay, index: int) -> Path | Unused | None:
        """None where the bars do not fit the fills, or do not hold them all."""
        span = slice(*overlay.fills.trade.searchsorted((index, index + 1)))
        fills, held, bars = overlay.fills.only(span), overlay.fit.bar[span].tolist(), overlay.series.bars
        if not self._is_known(index, fills) or index in overlay.misfit_set or min(held) < 0:
            return None
        closed = not np.isnan(self.pages.close_day[index])
        first, last = held[0], held[-1] if closed else len(bars) - 1
        if not closed and (doubt := ROLLED if overlay.stand_in else overlay.split_since(fills)):
            return doubt
        ends_whole = not closed or (not fills.dated[-1] and not bars.daily and fills.time[-1] >= bars.end[last])
        whole = slice(first + (not _starts_with(bars, first, fills)), last + ends_whole)
        if whole.stop - whole.start < FEWEST_BARS:
            return Unused("coarse", f"Bars of {bars.size_text} are too coarse for this trade. Import shorter ones.")
        if overlay.holes.spoil(first, last):
            return GAPS
        return Path(overlay, fills, int(self.sides[index]), first, last, whole, closed)


def _starts_with(bars: Bars, at: int, fills: Fills) -> bool:
    """Whether the entry came as its bar began. A time that is cut to the minute needs the price to bear that out."""
    if fills.dated[0] or fills.time[0] != bars.start[at]:
        return False
    return bars.size > MINUTE or bool(abs(fills.price[0] - bars.open[at]) <= (bars.high[at] - bars.low[at]) / 4)


def _around(marked: Mask) -> Ints:
    """How many are marked among each one and its neighbours."""
    counts, places = np.append(0, np.cumsum(marked)), np.arange(len(marked))
    found: Ints = counts[np.minimum(places + NEIGHBOURS + 1, len(marked))] - counts[np.maximum(places - NEIGHBOURS, 0)]
    return found
