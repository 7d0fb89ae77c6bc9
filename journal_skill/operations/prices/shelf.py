"""Keeping the bars in memory in step with their files. A symbol's are read when it is first asked about."""

from datetime import tzinfo
from functools import cache

from ...analytics.prices.prices import Prices
from ...analytics.prices.series import FiledBars, Series, joined
from ...importers.parsing import cells
from ...importers.parsing.source import Source
from ...importers.prices.reader import Reading, read_bars
from ...model.errors import JournalError, invalid
from ...model.instruments.instrument import instrument
from ...model.prices.bars import Bars
from ...model.prices.hours import Hours
from ...model.trading_day import Cutoff
from ...store import price_files
from ...store.pages import price_page
from ...store.pages.price_page import PriceFile
from ...store.store import Store

MOST_BARS = 2_000_000
"""Beyond this many in memory, the symbols that were asked about longest ago are let go."""


class Shelf:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: dict[tuple[str, Hours], tuple[object, list[Series]]] = {}

    def prices(self, until: Cutoff, unreadable: dict[str, str]) -> Prices:
        """Why a file cannot be used is put in `unreadable`, under its page."""
        files, families = listed(self._store, unreadable), dict[str, list[PriceFile]]()
        for file in files:
            families.setdefault(instrument(file.symbol).family, []).append(file)
        load = cache(lambda family, hours: self._series((family, hours), families[family], unreadable))
        version = cache(lambda: tuple(self._stamps(files, unreadable).items()))
        return Prices(frozenset(families), load, until, self._store.settings.zone, version)

    def _series(self, key: tuple[str, Hours], files: list[PriceFile], unreadable: dict[str, str]) -> list[Series]:
        stamps = self._stamps(files, unreadable)
        seen, series = self._kept.pop(key, (None, []))
        if seen != stamps:
            read = []
            for file in stamps:
                try:
                    read.append(FiledBars(instrument(file.symbol), self._bars(file), file.imported_at))
                except JournalError as error:
                    unreadable[file.page] = error.message
            series, seen = joined(read, key[1]), stamps if len(read) == len(stamps) else None
        while self._kept and sum(len(each.bars) for _, kept in self._kept.values() for each in kept) > MOST_BARS:
            del self._kept[next(iter(self._kept))]
        self._kept[key] = seen, series
        return series

    def _stamps(self, files: list[PriceFile], unreadable: dict[str, str]) -> dict[PriceFile, str]:
        stamps = {}
        for file in files:
            try:
                stamps[file] = price_files.stamp(self._store, file)
            except JournalError as error:
                unreadable[file.page] = error.message
        return stamps

    def _bars(self, file: PriceFile) -> Bars:
        if (bars := price_files.copy_of(self._store, file)) is None:
            bars = read_file(file, self._store.read(file.source) or b"", self._store.settings.zone).bars
            price_files.keep_copy(self._store, file, bars)
        return bars


def listed(store: Store, unreadable: dict[str, str]) -> list[PriceFile]:
    """In the order of their imports."""
    files = []
    unreadable |= store.index.problems(under=price_page.FOLDER)
    for page in store.index.of_type(price_page.TYPE):
        try:
            files.append(price_page.read(page.path, page.properties))
        except JournalError as error:
            unreadable[page.path] = error.message
    return sorted(files, key=lambda file: file.imported or "")


def read_file(file: PriceFile, data: bytes, journal_zone: tzinfo) -> Reading:
    if (zone := cells.zone(file.timezone) if file.timezone else None) is None and file.timezone:
        raise invalid(f"{file.timezone!r} is not a time zone. Use a name such as Europe/Athens, or UTC+2.")
    name = file.source.rpartition("/")[2]
    return read_bars(Source(name, data, journal_zone, zone, date_order=file.date_order, decimal_mark=file.decimal_mark))
