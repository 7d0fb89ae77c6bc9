"""Tickets that were opened together are one decision, and one piece of evidence."""

from typing import NamedTuple

import numpy as np

from . import stats
from .columns import Floats, Ints, Mask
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
    """Where only the day of entry is known, tickets are together if they also share the entry price."""
    return trades.memo(("positions", within), lambda: _positions(trades, within))


class Outcomes(NamedTuple):
    """Of each position, in the order of entry."""

    r: Floats
    won: Mask
    days: Ints


def outcomes(closed: Trades) -> Outcomes:
    """The tickets of a position average their R by what each risked. Without stops their results add up, and
    are measured against what a whole position usually loses."""
    return closed.memo("outcomes", lambda: _outcomes(closed))


def _outcomes(closed: Trades) -> Outcomes:
    held, (each, estimated) = positions(closed), stats.results(closed)
    r = each[held.first]
    if len(r) < len(closed):
        risk = np.nan_to_num(closed.number("_risk"))
        risk[held.any(risk <= 0)[held.codes]] = 1
        r = held.total(each * risk) / held.total(risk)
        if (unstopped := ~held.any(~estimated)).any():
            totals = held.total(each)[unstopped]
            r[unstopped] = totals * stats.usual_loss(each[estimated]) / stats.usual_loss(totals)
    pnl, days = held.total(closed.number("pnl")), closed.number("_day")[held.first].astype(np.intp)
    return Outcomes(r, np.where(np.isnan(pnl), r, pnl) > 0, days - days.min(initial=days.max(initial=0)))


def _positions(trades: Trades, within: float) -> Positions:
    began = trades.number("_began")
    if (began[1:] - began[:-1] > within).all():  # one at a time
        return Positions(alone := np.arange(len(trades)), alone)
    side = 2 * trades.groups("symbol").codes + trades.matches("direction", "short")
    for name in ("strategy", "agent"):  # two that enter together have each made a decision
        side = side * (len(trades) + 1) + trades.groups(name).codes + 1
    order = np.lexsort((began, side))
    opened, ended, price = (trades.number(name)[order] for name in ("opened", "_at", "entry_price"))
    gap, timed = np.diff(opened), ~np.isnan(trades.number("_hour"))[order]
    overlap = (gap == 0) | (opened[1:] < ended[:-1])
    near = np.where(timed[1:] & timed[:-1], (gap <= within) & overlap, (gap == 0) & (np.diff(price) == 0))
    starts = np.ones(len(trades), bool)
    starts[1:] = ~near | (np.diff(side[order]) != 0)
    stretch = (began[order] - began[order][starts][np.cumsum(starts) - 1]) // LONGEST_ENTRY
    starts[1:] |= np.diff(stretch) != 0
    first = order[starts]
    by_entry = np.lexsort((first, began[first]))
    codes = np.empty(len(trades), np.intp)
    codes[order] = np.argsort(by_entry)[np.cumsum(starts) - 1]
    return Positions(codes, first[by_entry])
