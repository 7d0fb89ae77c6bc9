"""Dated money: the one table that every report reads, and the one place where currencies are converted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from itertools import repeat
from typing import NamedTuple, get_args

import numpy as np

from ...model.account import Account, TransferKind
from ...model.positions.legs import ONE_ORDER
from ...model.rates import Rates, Source
from ...model.row import column
from ...model.trading_day import Period, day_start
from .columns import Columns
from .labels import Floats, Ints, Labels, Mask
from .trades import Trades

KINDS = ("exit", *get_args(TransferKind))


@dataclass(frozen=True, slots=True)
class Amounts:
    """In the order in which they happened."""

    amount: Floats
    time: Floats
    moment: Floats
    """Equal for amounts that are netted before a drawdown is taken: those of one time, or of one order's legs."""
    day: Floats
    """The trading day."""
    currency: Labels
    account: Labels
    kind: Ints
    """An index into `KINDS`."""
    cost: Floats
    """Of an exit: the fees that its amount is net of, or NaN."""
    trade: Ints
    """Of an exit: the slot of its trade, which for a leg is the whole position."""

    def __len__(self) -> int:
        return len(self.amount)

    def __getitem__(self, which: Mask | Ints | slice) -> "Amounts":
        return Amounts(*(getattr(self, name)[which] for name in self.__slots__))

    def within(self, period: Period) -> "Amounts":
        return self if period == Period() else self[period.covers(self.time, self.day)]

    def of_kind(self, *kinds: str) -> Mask:
        return np.array([kind in kinds for kind in KINDS])[self.kind]

    def totals(self) -> dict[str, float]:
        """One sum for each currency."""
        sums = np.bincount(self.currency.codes, self.amount, len(self.currency.names))
        return dict(zip(self.currency.names, sums.tolist(), strict=True))

    def in_currency(self, to: str, rates: Rates) -> "Converted":
        return converted(self.amount, self.currency, self.account, self.day, to, rates)


def exits_of_plain(closed: Trades) -> Amounts:
    """Of trades that each stand alone, with one exit and a known result."""
    kind, time = np.zeros(len(closed), np.intp), closed.time
    return Amounts(
        closed.pnl, time, time, closed.close_day, closed.currency, closed.account, kind, closed.fees, closed.slots
    )


def exits(pages: Trades, whole: Ints) -> Amounts:
    """What each exit made, where that is known. `whole` gives each page's position, by slot."""
    page = np.flatnonzero(pages.status.matches("closed") & ~pages.stepped & ~np.isnan(pages.pnl))
    amount, time, day, cost = pages.pnl[page], pages.time[page], pages.close_day[page], pages.fees[page]
    if pages.stepped.any():
        steps, made = pages.steps, ~np.isnan(pages.steps.made)
        page = np.append(page, steps.trade[made])
        amount, cost = np.append(amount, steps.made[made]), np.append(cost, steps.cost[made])
        time, day = np.append(time, steps.time[made]), np.append(day, steps.day[made])
    trade, moment = whole[pages.slots[page]], time
    if (legs := trade != pages.slots[page]).any():
        moment = time.copy()
        moment[legs] = _end_of_order(time[legs], trade[legs])
    kind = np.zeros(len(page), np.intp)
    found = Amounts(amount, time, moment, day, pages.currency[page], pages.account[page], kind, cost, trade)
    return found if (moment[1:] >= moment[:-1]).all() else found[np.argsort(moment, kind="stable")]


def _end_of_order(times: Floats, trades: Ints) -> Floats:
    order = np.lexsort((times, trades))
    last = np.append((np.diff(times[order]) > ONE_ORDER) | (np.diff(trades[order]) != 0), True)
    ends = np.empty(len(times))
    ends[order] = times[order][last][np.cumsum(last) - last]
    return ends


def cash(accounts: Sequence[Account], home: str, zone: tzinfo, columns: Columns) -> Amounts:
    """Deposits, withdrawals, income and the accounts' own fees."""
    moves = sorted(((t.time.timestamp(), t, a) for a in accounts for t in a.transfers), key=lambda move: move[0])
    time = np.array([at for at, _, _ in moves], float)

    def labels(key: str, texts: list[str]) -> Labels:
        vocabulary = columns.vocabularies[column(key)]
        return Labels(np.array(list(map(vocabulary.number, texts)), np.intp), vocabulary)

    return Amounts(
        amount=np.array([transfer.amount for _, transfer, _ in moves], float),
        time=time,
        moment=time,
        day=np.array([day_start(a.day_starts, on_cme=False, zone=zone).day_of(at, zone) for at, _, a in moves], float),
        currency=labels("currency", [transfer.currency or account.currency or home for _, transfer, account in moves]),
        account=labels("account", [account.name for _, _, account in moves]),
        kind=np.array([KINDS.index(transfer.kind) for _, transfer, _ in moves], np.intp),
        cost=np.full(len(moves), np.nan),
        trade=np.full(len(moves), -1, np.intp),
    )


class Converted(NamedTuple):
    values: Floats
    """NaN where there is no rate."""
    used: dict[tuple[str, Source], int]
    """For each currency and source of rates, the most days by which a rate was older than its amount."""
    unrated: dict[str, float]
    """By currency, what could not be converted."""


def converted(amounts: Floats, currency: Labels, account: Labels, days: Floats, to: str, rates: Rates) -> Converted:
    """Each amount at its own day's rate."""
    if (foreign := ~currency.matches(to)).any():
        found = Converted(amounts.copy(), {}, {})
        for code in np.unique(currency.codes[foreign]).tolist():
            these = np.flatnonzero(currency.codes == code)
            _convert(found, these, currency.names[code], account[these], days[these], to, rates)
        return found
    return Converted(amounts, {}, {})


def _convert(
    found: Converted, these: Ints, currency: str, account: Labels, days: Floats, to: str, rates: Rates
) -> None:
    names = [*account.names, ""]
    keys, key_of = np.unique(days.astype(np.intp) * len(names) + account.codes % len(names), return_inverse=True)
    asked, accounts = (keys // len(names)).tolist(), map(names.__getitem__, (keys % len(names)).tolist())
    quotes = list(map(rates.quote, repeat(currency), repeat(to), asked, accounts))
    factors = np.array([quote.rate if quote else np.nan for quote in quotes])
    for source, age in {(quote.source, day - quote.day): 0 for day, quote in zip(asked, quotes, strict=True) if quote}:
        found.used[currency, source] = max(found.used.get((currency, source), 0), age)
    if (lacking := np.isnan(factors[key_of]) & (found.values[these] != 0)).any():
        found.unrated[currency] = float(np.nansum(found.values[these[lacking]]))
    found.values[these] *= np.where(lacking, np.nan, np.nan_to_num(factors[key_of]))
