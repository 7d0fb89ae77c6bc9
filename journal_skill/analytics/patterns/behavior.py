"""How the trader holds and sizes. NaN means "not known"."""

from typing import NamedTuple

import numpy as np

from ..edge.sizing import sizing
from ..performance.equity import equity
from ..recall.similarity import Setup
from ..table import stats
from ..table.money import converted
from ..table.positions import positions
from ..table.record import Record
from ..table.trades import Trades

LATEST = 20


class Behavior(NamedTuple):
    trades: int
    winners_held: float
    losers_held: float
    """These two: the mean, in seconds."""
    size_variance: float
    kelly: float
    staked: float
    """What the latest positions risked, as a fraction of equity."""


def behavior(record: Record, strategy: str | None, symbol: str | None, now: float) -> Behavior:
    closed = record.closed.where(strategy=strategy, symbol=symbol)
    winners, losers = (stats.mean(closed.held_for[side]) for side in (closed.won, ~closed.won))
    setup, risk_pct = (
        Setup.of({"strategy": strategy, "symbol": symbol}),
        record.limits.risk_per_trade_pct,
    )
    kelly = sizing(record.evidence, setup, risk_pct, now).kelly if len(closed) else np.nan
    return Behavior(len(closed), winners, losers, _size_variance(closed), kelly, _staked(record, closed))


def _staked(record: Record, closed: Trades) -> float:
    if (funds := equity(record)) is None or funds.current <= 0:
        return np.nan
    risk = converted(
        closed.risk, closed.currency, closed.account, closed.entry_day, funds.currency, record.finances.rates
    )
    return stats.mean(positions(closed).total(risk.values)[-LATEST:]) / funds.current


def _size_variance(closed: Trades) -> float:
    """Of each position's quantity over its symbol's mean, since lots and shares cannot be compared."""
    held = positions(closed)
    sizes = held.total(closed.quantity)
    sizes, symbols = sizes[sizes > 0], closed.underlying.codes[held.first][sizes > 0]
    if len(sizes) < 2:
        return np.nan
    return float(np.var(sizes * np.bincount(symbols)[symbols] / np.bincount(symbols, sizes)[symbols]))
