"""Revenge that is plain on its face: losses in quick succession at growing size."""

from datetime import datetime
from typing import NamedTuple

import numpy as np

from ..table.labels import Floats, Ints, Labels
from ..table.positions import Positions, positions
from ..table.trades import Trades

QUICK = 1800.0
"""Seconds from a loss to the next entry."""
ONE_ORDER = 60.0
"""Seconds within which tickets are parts of one order."""
STEP, GROWTH, FEWEST = 1.2, 2.0, 3


class Episode(NamedTuple):
    trades: Trades
    losses: int
    growth: float
    """The last size over the first."""

    @property
    def text(self) -> str:
        minutes = (self.trades.time.max() - self.trades.began.min()) / 60
        return f"{self.losses} losses in {minutes:.0f} minutes, while the size grew {self.growth:.3g}-fold"


def revenge_on(closed: Trades, moment: datetime) -> Episode | None:
    """The latest episode that ended on the day of `moment`, and by then. `moment` is on the journal's clock."""
    midnight, at = moment.replace(hour=0, minute=0, second=0, microsecond=0).timestamp(), closed.time
    lead, today = np.searchsorted(at, [midnight - 8 * QUICK, midnight]).tolist()
    end = int(np.searchsorted(at, moment.timestamp(), side="right"))
    if end == today or np.count_nonzero(~closed.won[lead:end]) < FEWEST:
        return None
    found = closed.memo(("episodes", lead, end), lambda: episodes(closed[lead:end]))
    return found[-1] if found and found[-1].trades.time.max() >= midnight else None


def episodes(closed: Trades, *, shrinking: bool = False) -> list[Episode]:
    """Runs of three or more losing positions, each entered within half an hour of the last loss and at least
    a fifth larger, that double the size in all. `shrinking` finds their mirror image, which chance makes as often."""
    held = positions(closed, ONE_ORDER)
    began, ended = closed.began[held.first], held.largest(closed.time)
    pnl = held.total(closed.pnl)
    lost = np.where(np.isnan(pnl), ~closed.won[held.first], pnl <= 0)
    earlier, wait = np.arange(len(began))[:-1], began[1:] - ended[:-1]
    in_turn = (wait >= 0) | (np.diff(ended) > ONE_ORDER)  # a position that was scaled into closes all at once
    link = lost[1:] & lost[:-1] & in_turn & (wait <= QUICK) & (np.diff(began) > 0)
    if not (link[1:] & link[:-1]).any():
        return []
    growth = size_ratio(closed, held, earlier + 1, earlier) ** (-1 if shrinking else 1)
    link &= growth >= STEP
    runs = np.flatnonzero(np.diff(link, prepend=False, append=False)).reshape(-1, 2)
    return [
        Episode(closed[(held.codes >= start) & (held.codes <= end)], end - start + 1, grown)
        for start, end in runs[runs[:, 1] - runs[:, 0] + 1 >= FEWEST].tolist()
        if (grown := float(growth[start:end].prod())) >= GROWTH
    ]


def size_ratio(trades: Trades, held: Positions, these: Ints, those: Ints) -> Floats:
    """How much larger these positions are than those: by the money at risk, else by quantity in one symbol.
    Across symbols without stops, it is what quantity and value agree on. NaN where it cannot be told."""
    quantity = trades.quantity

    def ratio(sizes: Floats) -> Floats:
        total = held.total(np.where(sizes > 0, sizes, np.nan))
        return total[these] / total[those]

    def same(labels: Labels) -> Ints:
        codes = labels.codes[held.first]
        return np.flatnonzero(codes[these] == codes[those])

    by_risk, by_quantity = ratio(trades.risk), ratio(quantity)
    by_value = ratio(quantity * trades.entry_price * np.nan_to_num(trades.multiplier, nan=1))
    found: Floats = np.clip(1.0, np.minimum(by_quantity, by_value), np.maximum(by_quantity, by_value))
    found[same(trades.contract)] = by_quantity[same(trades.contract)]
    at_risk = same(trades.currency)[~np.isnan(by_risk[same(trades.currency)])]
    found[at_risk] = by_risk[at_risk]
    return found
