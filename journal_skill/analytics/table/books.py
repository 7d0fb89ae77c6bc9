"""The books: every trade in memory, changed one page at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...model.account import is_backtest
from ...model.account_rules.fees import charged
from ...model.names import fold
from ...model.row import Row, column, redated
from ...model.trading_day import NEVER, Cutoff
from . import money
from .columns import Columns
from .finances import Finances
from .labels import Ints
from .leg_groups import LegGroups
from .record import Record
from .trades import Trades

FEW = 32
ACCOUNT = column("account")


class Books:
    def __init__(self, finances: Finances) -> None:
        self._columns = Columns()
        self._groups = LegGroups(self._columns)
        self._order: Ints = np.empty(0, np.intp)
        """The pages' slots, in trade-time order."""
        self._slot_of: dict[str, int] = {}
        self.refinance(finances)

    @property
    def wasted(self) -> int:
        """How many slots hold rows that no longer count."""
        return len(self._columns) - len(self._order) - len(self._groups.legs)

    def record(self, account: str | None = None, until: Cutoff = NEVER) -> Record:
        """Without backtests, unless one is named. It is the same object for the same question until something
        changes, so what it has computed is kept."""
        return self._records(account, until)

    def update(self, added: Sequence[bytes], removed: Iterable[str] = ()) -> None:
        """Drop the pages at the `removed` paths, then add encoded rows."""
        gone = [self._slot_of.pop(path) for path in removed if path in self._slot_of]
        if gone:
            self._order = self._order[~np.isin(self._order, gone)]
        own_terms = self.finances.own_day_starts or self.finances.own_fees
        new = self._columns.add(list(map(self._on_its_accounts_terms, added)) if own_terms else added)
        self._place(new)
        pages = Trades(self._columns, self._order)
        self._groups.update(pages, new, gone)
        self._start_afresh(pages)

    def refinance(self, finances: Finances) -> None:
        """The accounts' days and fees must be as they were."""
        self.finances, settings = finances, finances.settings
        self._cash = money.cash(finances.accounts, settings.base_currency, settings.zone, self._columns)
        self._start_afresh(Trades(self._columns, self._order))

    def _place(self, new: range) -> None:
        places = self._columns.places
        self._slot_of |= {places[slot][-1]: slot for slot in new}
        if len(new) > FEW:
            self._order = np.array(sorted([*self._order.tolist(), *new], key=places.__getitem__), np.intp)
        else:
            for slot in new:
                at = bisect_left(self._order, places[slot], key=places.__getitem__)
                self._order = np.concatenate((self._order[:at], [slot], self._order[at:]))

    def _on_its_accounts_terms(self, encoded: bytes) -> bytes:
        row, finances = Row.decoded(encoded), self.finances
        start, fee = finances.own_day_starts.get(name := fold(row.account or "")), finances.own_fees.get(name)
        row = redated(row, start, finances.settings.zone) if start else row
        return (charged(row, fee) if fee else row).encoded() if start or fee else encoded

    def _start_afresh(self, pages: Trades) -> None:
        for selection in list(self._columns.selections):
            selection.forget()
        self.everything = Record(self._groups.counted(pages), pages, self._groups.whole, self._cash, self.finances)
        """With the backtests."""
        self.backtests = list(filter(is_backtest, pages.account.names)) if self._columns.has_had(ACCOUNT) else []
        self._records = lru_cache(6)(self._record)

    def _record(self, account: str | None, until: Cutoff) -> Record:
        if until != NEVER:
            return self._records(account, NEVER).as_of(until)
        everything, cash = self.everything, self._cash
        if account:
            return everything.in_account(account, len(self._records(None, NEVER).pages))
        if simulated := {*self.backtests, *filter(is_backtest, cash.account.names)}:
            trades, amounts = (
                ~np.any([labels.matches(name) for name in simulated], axis=0)
                for labels in (everything.trades.account, cash.account)
            )
            return replace(everything.only(trades), all_cash=cash[amounts])
        return everything
