"""The trader's record as it stood at one moment."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...model.account import is_backtest
from ...model.account_rules.rules import AccountRules
from ...model.positions.whole import combined, with_result
from ...model.row import Row
from ...model.settings import Limits
from ...model.trading_day import DAWN, NEVER, Cutoff, Period
from . import money
from .finances import Finances
from .labels import Floats, Ints, Mask
from .money import Amounts
from .trades import Trades


@dataclass(frozen=True, eq=False)
class Record:
    """Past `until`, later trades do not exist, and those that closed later are still open."""

    trades: Trades
    """As they are counted, with a position of several legs once, whatever `until` is. Statistics read `closed`,
    `evidence`, `open`, `holds` or `decisions`."""
    pages: Trades
    """The same, with each leg by itself."""
    whole: Ints
    """By a page's slot, the slot of what it counts as."""
    all_cash: Amounts
    finances: Finances
    account: str | None = None
    """That it is of, if it is of one."""
    is_whole_journal: bool = True
    """Whether no trade is in another account."""
    until: Cutoff = NEVER
    timeless: "Record | None" = None
    """The same with no `until`, whose money is worked out once for all moments."""

    def as_of(self, until: Cutoff) -> "Record":
        if until.time >= self.until.time:
            return self
        then = replace(self, until=until, timeless=self.timeless or self)
        return then if self.pages is self.trades else then._between_legs()

    def within(self, period: Period) -> "Record":
        """As it stood at the period's end, without what was over before its start."""
        if period.after == DAWN:
            return self.as_of(period.until)
        trades = self.trades
        days = np.where(np.isnan(trades.close_day), trades.entry_day, trades.close_day)
        return self.only(~period.after.covers(trades.time, days)).as_of(period.until)

    def only(self, kept: Mask) -> "Record":
        """Some of `trades`, with their legs. Deposits and income belong to none of them."""
        trades = self.trades[kept]
        pages = trades if self.pages is self.trades else self.pages[trades.index_of(self.whole[self.pages.slots]) >= 0]
        return replace(self, trades=trades, pages=pages, all_cash=self.all_cash[:0], timeless=None)

    def in_account(self, account: str, of_all: int) -> "Record":
        """Of a record with no `until`. The journal has `of_all` pages."""
        mine, cash = self.only(self.trades.account.matches(account)), self.all_cash
        alone = not is_backtest(account) and len(mine.pages) == of_all
        return replace(mine, all_cash=cash[cash.account.matches(account)], account=account, is_whole_journal=alone)

    def of_account(self, account: str) -> "Record":
        """Of the whole journal's record: one account's, at the same moment."""
        whole = self.timeless or self
        own = whole.trades.memo(("account", account), lambda: whole.in_account(account, len(whole.pages)))
        return self.closed.memo(("account then", account), lambda: own.as_of(self.until))

    def of_ruled_accounts(self) -> list["Record"]:
        """Itself, if it is of an account that has rules. Of the whole journal, one for each such account."""
        if self.account:
            return [self] if self.rules else []
        return [self.of_account(account.name) for account in self.finances.ruled]

    @property
    def rules(self) -> AccountRules:
        return self.finances.rules_of(self.account)

    @property
    def limits(self) -> Limits:
        """The journal's, or the account's own in their place."""
        return self.rules.over(self.finances.settings.limits)

    def in_symbol(self, symbol: str) -> "Record":
        """Asked about one contract, or one side of a pair, a leg stands by itself."""
        found = self.pages.matches("symbol", symbol)
        if self.pages is self.trades:
            return self.only(found)
        pages, whole = self.pages[found], self.whole.copy()
        apart = pages.slots[np.isin(whole[pages.slots], whole[self.pages.slots[~found]])]
        whole[apart] = apart
        return replace(self._regrouped(pages, whole), all_cash=self.all_cash[:0])

    def _between_legs(self) -> "Record":
        """A position whose next leg had yet to begin, as over the weekend of an assignment, was closed as it stood."""
        resting = self.open[~np.isin(self.open.slots, self.whole[self.open_pages.slots])]
        if not len(resting):
            return self
        whole = self.whole.copy()
        for index, slot in enumerate(resting.slots):
            so_far, every_leg = self.legs(resting, index), self.pages.slots[whole[self.pages.slots] == slot]
            whole[every_leg] = every_leg
            if len(so_far) > 1:
                whole[so_far.slots] = so_far.columns.slot_of(combined(so_far.rows()))
        return self._regrouped(self.pages, whole)

    def _regrouped(self, pages: Trades, whole: Ints) -> "Record":
        slots = sorted(np.unique(whole[pages.slots]).tolist(), key=pages.columns.places.__getitem__)
        return replace(
            self, trades=Trades(pages.columns, np.array(slots, np.intp)), pages=pages, whole=whole, timeless=None
        )

    @cached_property
    def closed(self) -> Trades:
        """In the order of their closes. Each has `won`; `pnl` and `pnl_r` may be unknown."""
        return self.trades[self._has_closed(self.trades)]

    @cached_property
    def closed_pages(self) -> Trades:
        return self.closed if self.pages is self.trades else self.pages[self._has_closed(self.pages)]

    @cached_property
    def open(self) -> Trades:
        """In the order of their entries."""
        return self._still_open(self.trades)

    @cached_property
    def open_pages(self) -> Trades:
        return self.open if self.pages is self.trades else self._still_open(self.pages)

    @cached_property
    def holds(self) -> Trades:
        """Decisions not to trade."""
        return self.trades[self.trades.status.matches("hold") & self._has_begun(self.trades)]

    @cached_property
    def entered(self) -> Trades:
        """Closed and open together, without outcomes."""
        return self.trades[self._has_begun(self.trades) & ~self.trades.status.matches("hold")].undecided()

    @cached_property
    def held(self) -> Floats:
        """For each of `open_pages`, the quantity that is still held."""
        held, steps = self.open_pages.quantity.copy(), self.open_pages.steps
        done = self.until.covers(steps.time, steps.day)
        held[steps.trade[done]] = steps.held[done]  # of a trade's steps, the last is what stays
        return held

    @cached_property
    def exits(self) -> Amounts:
        """What every exit made, partial ones and legs too."""
        if self.pages is self.trades and not (self.pages.stepped.any() or np.isnan(self.closed.pnl).any()):
            return money.exits_of_plain(self.closed)
        found = self.timeless.exits if self.timeless else money.exits(self.pages, self.whole)
        return found if self.until == NEVER else found[self.until.covers(found.time, found.day)]

    @cached_property
    def cash(self) -> Amounts:
        """Deposits, withdrawals, income and the accounts' own fees."""
        found = self.all_cash
        return found if self.until == NEVER or not len(found) else found[self.until.covers(found.time, found.day)]

    @cached_property
    def realised(self) -> Floats:
        """For each open trade, the net of its partial exits and closed legs."""
        if not len(self.open) or (self.pages is self.trades and not self.open.stepped.any()):
            return np.zeros(len(self.open))
        owner = self.open.index_of(self.exits.trade)
        return np.bincount(owner + 1, self.exits.amount, len(self.open) + 1)[1:].round(8).astype(float)

    @cached_property
    def evidence(self) -> Trades:
        """The closed trades, and the losses already taken in those still open: rolling a loser does not hide it."""
        if not len(losers := np.flatnonzero(self.realised < 0)):
            return self.closed
        last_exit = np.zeros(len(self.open) + 1, np.intp)
        last_exit[self.open.index_of(self.exits.trade)] = np.arange(len(self.exits))
        slots = np.array([self._loss_taken(index, last_exit[index]) for index in losers.tolist()], np.intp)
        taken = Trades(self.closed.columns, slots)
        taken = taken[np.argsort(taken.time, kind="stable")]
        places = np.searchsorted(self.closed.time, taken.time, side="right")
        return Trades(taken.columns, np.insert(self.closed.slots, places, taken.slots))

    def legs(self, trades: Trades, index: int) -> Trades:
        """The pages of one of these trades that exist by `until`."""
        pages = self.pages[self.whole[self.pages.slots] == trades.slots[index]]
        return pages[self._has_begun(pages)]

    def legs_of(self, trade_id: str) -> list[Row]:
        """Of the position that a page is in, as they stood at `until`. Empty for a page that stands alone."""
        if self.pages is self.trades or (place := self.pages.place_of(trade_id)) is None:
            return []
        legs = self.legs(Trades(self.pages.columns, self.whole[self.pages.slots]), place)
        return self.as_they_stood(legs) if len(legs) > 1 else []

    def as_they_stood(self, pages: Trades) -> list[Row]:
        """In the order of their entries."""
        closed = self._has_closed(pages)
        return [
            pages.row(index) if closed[index] else replace(pages.undecided().row(index), status="open")
            for index in np.argsort(pages.began, kind="stable")
        ]

    def _loss_taken(self, index: int, last_exit: int) -> int:
        loss, time = float(self.realised[index]), float(self.exits.time[last_exit])
        return self.open.columns.slot_of(with_result(self.open.row(index), loss, time, int(self.exits.day[last_exit])))

    def _has_begun(self, trades: Trades) -> Mask:
        return self.until.covers(trades.began, trades.entry_day)

    def _has_closed(self, trades: Trades) -> Mask:
        closed = trades.status.matches("closed")
        return closed if self.until == NEVER else closed & self.until.covers(trades.time, trades.close_day)

    def _still_open(self, trades: Trades) -> Trades:
        still_open = trades.status.matches("open")
        if self.until != NEVER:
            still_open = (still_open | (trades.status.matches("closed") & ~self._has_closed(trades))) & self._has_begun(
                trades
            )
        found = trades[still_open]
        return found[np.argsort(found.began, kind="stable")].undecided()
