"""Keeping the books in memory in step with the pages. Nothing is loaded, numpy included, until it is wanted."""

from functools import cached_property
from typing import TYPE_CHECKING

from ..model.errors import JournalError, invalid
from ..model.rates import Rate, Rates
from ..model.trading_day import NEVER
from ..store import account_pages, ecb
from ..store.index.index import Index
from ..store.index.trade_feed import TradeFeed
from ..store.pages import account_page, price_page, rates_page
from ..store.pages.page import Page
from ..store.paths import RATES
from ..store.store import Store
from ..store.synced.copy_names import standing_in

if TYPE_CHECKING:
    from ..analytics.prices.prices import Prices
    from ..analytics.table.books import Books
    from ..analytics.table.finances import Finances
    from .prices.shelf import Shelf

SPARE_SLOTS = 1000
FINANCES = (account_page.FOLDER, RATES.removesuffix(".md"))
"""How the paths of those pages begin, and of their conflict copies."""


class Bookkeeper:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._index: Index | None = None
        self._finances: Finances | None = None
        self._books: Books | None = None
        self._changed: set[str] = set()
        """Paths that the books have yet to take in."""
        self.unreadable: dict[str, str] = {}
        """By path, why an account's page or the table of rates is left out."""

    @cached_property
    def shelf(self) -> "Shelf":
        from .prices.shelf import Shelf

        return Shelf(self._store)

    def finances(self) -> "Finances":
        index = self._store.index
        if index is not self._index:
            self._index, self._finances, self._books = index, None, None
        if index.changed:
            if any(path.startswith(FINANCES) for path in index.changed):
                self._finances = None
            self._changed |= index.changed if self._books else set()
            index.changed.clear()
        if self._finances is None or self._finances.settings is not self._store.settings:
            self._finances = self._read_finances(index)
        return self._finances

    def books(self) -> "Books":
        finances = self.finances()
        books, self._books = self._books, None  # a failure half way must not leave them half changed
        if books is None or not self._can_update(books, finances):
            books = self._load(finances)
        else:
            if books.finances is not finances:
                books.refinance(finances)
            if self._changed and any(changes := self._feed.changes(self._changed)):
                books.update(*changes)
        self._books, self._changed = books, set()
        return books

    def catch_up(self) -> None:
        """The index, and the books if they have been wanted."""
        if self._store.index is self._index and self._books:
            self.books()

    def uncounted(self) -> dict[str, str]:
        """By path, why a page is not in the books as they were last brought up to date."""
        found = self.unreadable | self._store.index.problems(of_type="trade")
        for id, paths in self._feed.copies.items():
            found |= dict.fromkeys(paths, f"another page has the id {id}. Delete one, or change its id.")
        return found

    def _can_update(self, books: "Books", finances: "Finances") -> bool:
        same_days = books.finances.own_day_starts == finances.own_day_starts
        same_rows = same_days and books.finances.own_fees == finances.own_fees
        return same_rows and len(self._changed) + books.wasted <= SPARE_SLOTS + len(self._feed)

    def _load(self, finances: "Finances") -> "Books":
        from ..analytics.table.books import Books

        self._feed, books = TradeFeed(self._store.index), Books(finances)
        books.update(self._feed.everything())
        return books

    def _read_finances(self, index: Index) -> "Finances":
        from ..analytics.table.finances import Finances

        settings = self._store.settings
        by_name, _, self.unreadable = account_pages.counted(index, settings.zone)
        accounts, own_rates = list(by_name.values()), self._read_rates(index)
        rates = Rates({a.name: a.rates for a in accounts}, own_rates, ecb.quote)
        return Finances(settings, accounts, rates, self._all_prices)

    def _all_prices(self) -> "Prices | None":
        return self.shelf.prices(NEVER, {}) if self._store.index.has_type(price_page.TYPE) else None

    def _read_rates(self, index: Index) -> tuple[Rate, ...]:
        if self._store.is_file(path := standing_in(self._store.root, RATES)):
            try:
                return rates_page.read(_readable(index.page(path)), self._store.settings.base_currency)
            except JournalError as error:
                self.unreadable[path] = error.message
        return ()


def _readable(page: Page) -> Page:
    if page.problem:
        raise invalid(page.problem)
    return page
