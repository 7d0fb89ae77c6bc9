"""A thesis beside its symbol's bars."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NotRequired, TypedDict

from ...analytics.prices.prices import Prices
from ...analytics.theses import price_since
from ...model.instruments.instrument import instrument
from ...model.prices.bars import Bars
from ...model.prices.hours import hours_of
from ...model.theses.thesis import Level
from ...model.values import figure, money
from ...store.theses.thesis_lives import Life
from ...store.theses.thesis_page import symbols_in

JUMP = "The bars jump as they would at a split. If so, import bars that are adjusted for it."


class PriceSince(TypedDict):
    when_written: float | None
    """The last close before. Null if the bars do not reach back so far."""
    latest: float | None
    latest_on: date
    change_pct: float | None
    change_pct_at_end: NotRequired[float | None]
    note: NotRequired[str]


class ThesisPrices:
    def __init__(self, life: Life, prices: Prices | None) -> None:
        self._life, self._prices = life, prices
        by_name = "" if any(symbols_in(life.latest.properties)) else life.path.rpartition("/")[2].removesuffix(".md")
        self._symbol = life.latest.symbol or by_name.upper()

    def since_written(self) -> PriceSince | None:
        written = self._life.written.timestamp()
        if not (bars := self._bars(written)) or not (latest := bars.latest):
            return None
        then = price_since.price_at(bars, written)
        shown: PriceSince = {
            "when_written": then and money(then.price),
            "latest": money(latest.price),
            "latest_on": self._day(bars, latest.time),
            "change_pct": figure(price_since.change_pct(then, latest), 2) if then and latest.time > written else None,
        }
        if then and (ended := self._life.ended) and (last := price_since.price_at(bars, ended.timestamp())):
            shown["change_pct_at_end"] = figure(price_since.change_pct(then, last), 2)
        if price_since.has_jump(bars, written):
            shown["note"] = JUMP
        return shown

    def unchecked(self) -> bool:
        """Whether it names a level, and has no bar since."""
        times = (self._life.named_since(level).timestamp() for level in self._life.latest.levels)
        return any(not (bars := self._bars(time)) or bars.end[-1] <= time for time in times)

    def crossed(self) -> Iterator[tuple[Level, str]]:
        """Each level that the price has passed since the thesis named it, and how."""
        for level in self._life.latest.levels:
            since = self._life.named_since(level).timestamp()
            bars = self._bars(since)
            if bars and (found := price_since.crossing(bars, hours_of(instrument(self._symbol)), level, since)):
                named = f"Its target is {level.price:f}" if level.is_target else f"It is wrong at {level.text}"
                verb = "closed" if level.on_close else "traded"
                did = f"{verb} at {found.price:.10g} on {self._day(bars, found.time)}"
                last = f"The latest price is {bars.close[-1]:.10g}."
                yield level, f"{named}, and {self._symbol} {did}. {last}{_doubt(bars, level, since)}"

    def _bars(self, since: float) -> Bars | None:
        return self._prices.bars(self._symbol, since) if self._prices and self._symbol else None

    def _day(self, bars: Bars, bar_end: float) -> date:
        """On the exchange's calendar, for daily bars."""
        assert self._prices
        if bars.daily:
            return date.fromordinal(int(bars.closed_by(bar_end).day[-1]))
        return datetime.fromtimestamp(bar_end - 1, self._prices.zone).date()


def _doubt(bars: Bars, level: Level, since: float) -> str:
    if (then := price_since.price_at(bars, since)) and price_since.is_beyond(level, then.price):
        return " It was already past that level when the level was named: check it, and whether there has been a split."
    return f" {JUMP}" if price_since.has_jump(bars, since) else ""
