"""Tickets that were opened together, and copies of a trade in other accounts, are one decision and one piece of
evidence. The legs of a spread have been joined before this, by `leg_groups`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...model.positions.legs import ONE_ORDER
from . import stats
from .labels import Floats, Ints, Mask
from .leg_groups import by_hand
from .trades import Trades

TOGETHER = 600.0
"""Seconds between entries, for tickets that were then open at the same time."""
LONGEST_ENTRY = 3 * TOGETHER
"""A bot that adds a ticket every few minutes, all year, has not taken just one position."""


class Positions(NamedTuple):
    codes: Ints
    """For each ticket, its position. Positions are numbered in the order of their entries."""
    first: Ints
    """For each position, its first ticket."""
    accounts: Ints | int = 1
    """For each position, how many accounts took it."""

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.codes, values, len(self.first)).astype(float)

    def mean(self, values: Floats) -> Floats:
        return self.total(values) / np.bincount(self.codes, minlength=len(self.first))

    def any(self, mask: Mask) -> Mask:
        return np.bincount(self.codes[mask], minlength=len(self.first)) > 0

    @property
    def last(self) -> Ints:
        """For each position, the ticket that closed it."""
        found = self.first.copy()
        np.maximum.at(found, self.codes, np.arange(len(self.codes)))
        return found

    def largest(self, values: Floats) -> Floats:
        found = values[self.first]
        np.fmax.at(found, self.codes, values)
        return found


def positions(trades: Trades, within: float = TOGETHER) -> Positions:
    return trades.memo(("positions", within), lambda: _positions(trades, within))


class Outcomes(NamedTuple):
    """Of each position, in the order of entry."""

    r: Floats
    won: Mask
    days: Ints


def outcomes(closed: Trades) -> Outcomes:
    """The tickets of a position average their R by what each risked. Without stops their results in one account add
    up, and are measured against what a whole position usually loses."""
    return closed.memo("outcomes", lambda: _outcomes(closed))


def _outcomes(closed: Trades) -> Outcomes:
    held, (each, estimated) = positions(closed), stats.in_r(closed)
    r = each[held.first]
    if len(r) < len(closed):
        risk = np.nan_to_num(closed.risk)
        risk[held.any(risk <= 0)[held.codes]] = 1
        r = held.total(each * risk) / held.total(risk)
        if (unstopped := ~held.any(~estimated)).any():
            totals = (held.total(each) / held.accounts)[unstopped]
            r[unstopped] = totals * stats.usual_loss(each[estimated]) / stats.usual_loss(totals)
    pnl, days = held.total(closed.pnl), closed.entry_day[held.first].astype(np.intp)
    return Outcomes(r, np.where(np.isnan(pnl), r, pnl) > 0, days - days.min(initial=days.max(initial=0)))


def _positions(trades: Trades, within: float) -> Positions:
    if (trades.began[1:] - trades.began[:-1] > within).all():  # one at a time
        return Positions(alone := np.arange(len(trades)), alone)
    by_entry = np.argsort(trades.began, kind="stable")
    by_contract = by_entry[stats.by_code(trades.contract.values[by_entry])]
    began, contract = trades.began[by_contract], trades.contract.values[by_contract]
    if ((began[1:] - began[:-1] > within) | (contract[1:] != contract[:-1])).all():  # one at a time in each contract
        return Positions(_places(by_entry), by_entry)
    tickets = _tickets(trades, by_entry, within)
    if len(trades.account.names) + (not trades.account.known.all()) < 2:
        return tickets
    copies = _copies(trades[tickets.first], tickets.largest(_ended(trades)), within)
    return Positions(copies.codes[tickets.codes], tickets.first[copies.first], np.bincount(copies.codes))


def _tickets(trades: Trades, by_entry: Ints, within: float) -> Positions:
    """In one account. Where only the day of entry is known, tickets are together if they also share the entry price.
    Two strategies that enter together have each made a decision, and so has a trader who parts them by hand."""
    side = _side(
        trades, trades.strategy.values, trades.account.values, np.where(by_hand(trades), trades.position.values, -1)
    )
    order = by_entry[stats.by_code(side[by_entry])]
    opened, ended, price = trades.opened[order], _ended(trades)[order], trades.entry_price[order]
    gap, timed = np.diff(opened), ~np.isnan(trades.hour)[order]
    overlap = (gap == 0) | (opened[1:] < ended[:-1])
    near = np.where(timed[1:] & timed[:-1], (gap <= within) & overlap, (gap == 0) & (np.diff(price) == 0))
    starts = np.append(True, ~near | (np.diff(side[order]) != 0))
    if starts.all():
        return _numbered(trades, order, starts)
    began = trades.began[order]
    starts[1:] |= np.diff((began - began[starts][np.cumsum(starts) - 1]) // LONGEST_ENTRY) != 0
    return _numbered(trades, order, starts)


def _copies(trades: Trades, ended: Floats, within: float) -> Positions:
    """Of trades that are alike and at one time, each account's first is one position, and its second the next.
    They come in the order of their entries."""
    side = _side(trades)
    order = stats.by_code(side)
    began, timed = trades.began[order], ~np.isnan(trades.hour)[order]
    gap = np.diff(began)
    overlap = (gap == 0) | (began[1:] < ended[order][:-1])
    near = np.where(timed[1:] & timed[:-1], (gap <= within) & overlap, gap <= ONE_ORDER)
    run = np.cumsum(np.append(True, ~near | (np.diff(side[order]) != 0)))
    nth, shared = np.zeros(len(trades), np.intp), np.flatnonzero(np.bincount(run)[run] > 1)
    nth[shared] = _nth_of_account(trades[order[shared]], ended[order[shared]], run[shared])
    copy_of = run * len(trades) + nth
    by_copy = np.argsort(copy_of, kind="stable")
    return _numbered(trades, order[by_copy], np.diff(copy_of[by_copy], prepend=-1) != 0)


def _nth_of_account(trades: Trades, ended: Floats, run: Ints) -> Ints:
    """For each trade, how many of its run and its account come before it."""
    account, nth = trades.account.values, np.empty(len(trades), np.intp)
    order = np.lexsort((trades.entry_price, ended, trades.began, account, run))
    starts = (np.diff(run[order], prepend=-1) != 0) | (np.diff(account[order], prepend=-1) != 0)
    nth[order] = np.arange(len(trades)) - np.flatnonzero(starts)[np.cumsum(starts) - 1]
    return nth


def _side(trades: Trades, *more: Ints) -> Ints:
    """Equal for trades in one contract and direction, by one agent, that also agree in `more`."""
    side = 2 * trades.contract.values + trades.direction.matches("short")
    for codes in (trades.agent.values, *more):
        if (most := int(codes.max())) >= 0:
            side = side * (most + 2) + codes + 1
    return side


def _ended(trades: Trades) -> Floats:
    return np.where(trades.status.matches("open"), np.inf, trades.time)


def _numbered(trades: Trades, order: Ints, starts: Mask) -> Positions:
    """`starts` marks where a position begins among the trades, taken in this order."""
    first = np.sort(order[starts])
    first = first[np.argsort(trades.began[first], kind="stable")]
    codes = np.empty(len(trades), np.intp)
    codes[first] = np.arange(len(first))
    codes[order] = codes[order[starts]][np.cumsum(starts) - 1]
    return Positions(codes, first)


def _places(order: Ints) -> Ints:
    """Where each index stands in an order."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def relatives_of(trades: Trades, pages: Trades, whole: Ints, ids: Iterable[str]) -> dict[str, list[str]]:
    """For each of these pages, the ids of the other legs of its trade, and of that trade's copies in other accounts.
    `whole` gives each page's trade, by slot."""
    trade = trades.index_of(whole[pages.slots])
    position, account = positions(trades).codes[trade], pages.account.codes
    found: dict[str, list[str]] = {id: [] for id in ids}
    concerned = np.flatnonzero(np.isin(position, position[pages.has_id(found)]))
    id_of, members = dict(zip(concerned.tolist(), pages[concerned].ids(), strict=True)), defaultdict(list)
    for page in id_of:
        members[position[page]].append(page)

    def related(page: int) -> list[str]:
        others = (other for other in members[position[page]] if other != page)
        return [id_of[other] for other in others if trade[other] == trade[page] or account[other] != account[page]]

    return found | {id: related(page) for page, id in id_of.items() if id in found}
