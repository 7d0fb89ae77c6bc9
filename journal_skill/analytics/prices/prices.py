"""The bars that the journal has, as they were known at one moment."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import tzinfo

from ...model.instruments.instrument import Instrument, instrument, names_sought
from ...model.prices.bars import Bars, Quote
from ...model.prices.hours import Hours, hours_of
from ...model.trading_day import NEVER, Cutoff, day_start, end_of_day
from .series import FiledBars, Series, joined


@dataclass(frozen=True, eq=False)
class Prices:
    """No bar is seen that had not closed by `until`. It is false if the journal has no bars at all."""

    families: frozenset[str]
    """The `Instrument.family` of each symbol that has bars."""
    load: Callable[[str, Hours], list[Series]]
    until: Cutoff
    zone: tzinfo
    version: Callable[[], Hashable]
    """It changes with any file of bars, so what follows from them can be kept under it."""

    @classmethod
    def of_file(cls, file: FiledBars, zone: tzinfo) -> "Prices":
        return cls(frozenset({file.of.family}), lambda _, hours: joined([file], hours), NEVER, zone, object)

    def __bool__(self) -> bool:
        return bool(self.families)

    def bars(self, symbol: str, since: float | None = None) -> Bars | None:
        """One run of a symbol's bars, whose prices can be compared with each other: of those that reach back to
        `since`, the one that ends latest. A coin's name finds its pairs."""
        named = instrument(symbol)
        for traded in (named, *map(instrument, sorted(names_sought(symbol) - {named.name}, reverse=True))):
            if found := [series.bars for series in self.series(traded) if not is_stand_in(series.of, traded)]:
                return max(found, key=lambda bars: (since is None or bars.end[0] <= since, bars.end[-1], -bars.size))
        return None

    def latest(self, symbol: str) -> Quote | None:
        bars = self.bars(symbol)
        return bars.latest if bars else None

    def series(self, traded: Instrument) -> list[Series]:
        """All that may be this instrument's: its own first, and the finest first. Never an option's underlying."""
        if traded.family not in self.families:
            return []
        time, loaded = self.time_for(traded), self.load(traded.family, hours_of(traded))
        known = [each._replace(bars=each.bars.closed_by(time)) for each in loaded if _may_be(each.of, traded)]
        return sorted((each for each in known if len(each.bars)), key=lambda s: (s.of.name != traded.name, s.bars.size))

    def time_for(self, traded: Instrument) -> float:
        if self.until.day is None:
            return self.until.time
        return end_of_day(day_start(None, on_cme=traded.on_cme, zone=self.zone), self.until.day)


def is_stand_in(filed: Instrument, traded: Instrument) -> bool:
    """Whether only one of them names a future's month, so that the bars may be another contract's."""
    return filed.name != traded.name and "future" in (filed.kind, traded.kind)


def _may_be(filed: Instrument, traded: Instrument) -> bool:
    if {filed.kind, traded.kind} == {"share", "future"}:
        return False
    return not is_stand_in(filed, traded) or filed.name == filed.underlying or traded.name == traded.underlying
