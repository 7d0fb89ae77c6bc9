"""Runs of wins and of losses. They count positions, and span days."""

from typing import NamedTuple

import numpy as np

from .labels import Floats, Ints
from .positions import positions
from .trades import Trades

LATEST = 64


class Runs(NamedTuple):
    """Entry 0 is before any close, and entry n is after the nth position to close."""

    closers: Trades
    """The ticket that closed each position."""
    wins: Ints
    losses: Ints
    last_loss: Ints
    """An index into `closers`, or -1."""


def runs(closed: Trades) -> Runs:
    """A result of exactly zero ends a run of wins, and neither extends nor ends one of losses."""
    return closed.memo("runs", lambda: _runs(closed))


def signed_results(closed: Trades) -> Floats:
    """What tells a win from a loss: the money, else the R, else the move."""
    if not np.isnan(pnl := closed.pnl).any():
        return pnl
    return np.where(np.isnan(pnl), np.where(np.isnan(closed.pnl_r), closed.return_pct, closed.pnl_r), pnl)


def _runs(closed: Trades) -> Runs:
    result, held = signed_results(closed), positions(closed)
    closers = closed
    if len(held.first) < len(closed):
        by_close = np.argsort(last := held.last)
        closers, result = closed[last[by_close]], held.total(result)[by_close].round(8)
    result = np.append(0, result)
    won, lost = result > 0, result < 0
    wins, losses = np.cumsum(won), np.cumsum(lost)
    return Runs(
        closers,
        wins=wins - np.maximum.accumulate(wins * ~won),
        losses=losses - np.maximum.accumulate(losses * won),
        last_loss=np.maximum.accumulate(np.arange(len(result)) * lost) - 1,
    )


def latest_runs(closed: Trades) -> Runs:
    """Of enough of the latest trades for its last entry to be that of them all."""

    def find() -> Runs:
        size = LATEST
        while size < len(closed):
            found = _runs(closed[-size:])
            middle = len(found.wins) // 2  # the first half may begin inside a position
            if found.wins[middle:].any() and found.last_loss[-1] >= middle:
                return found
            size *= 8
        return runs(closed)

    return closed.memo("latest runs", find)


def streak(closed: Trades) -> int:
    """The run at the end: +3 for three wins, -3 for three losses."""
    found = latest_runs(closed)
    return int(found.wins[-1] - found.losses[-1])
