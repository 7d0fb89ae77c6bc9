"""How a set of closed trades did."""

from typing import NamedTuple

import numpy as np

from ...model.values import DAY
from ..table import stats
from ..table.columns import Floats, Mask
from ..table.trades import Trades


class Money(NamedTuple):
    """Of trades in one currency whose result is known. NaN where it is not defined."""

    total_pnl: float
    avg_pnl: float
    avg_winner: float
    avg_loser: float
    best_trade: float
    worst_trade: float
    profit_factor: float
    max_drawdown: float
    fees: float


def in_money(pnl: Floats, fees: Floats) -> Money:
    pnl, fees = stats.known(pnl), stats.known(fees)
    if not len(pnl):
        return Money(*[np.nan] * len(Money._fields))
    wins = np.count_nonzero(pnl > 0)
    return Money(
        total_pnl=pnl.sum(),
        avg_pnl=pnl.mean(),
        avg_winner=np.maximum(pnl, 0).sum() / (wins or np.nan),
        avg_loser=np.minimum(pnl, 0).sum() / (len(pnl) - wins or np.nan),
        best_trade=pnl.max(),
        worst_trade=pnl.min(),
        profit_factor=stats.profit_factor(pnl),
        max_drawdown=stats.max_drawdown(pnl),
        fees=fees.sum() if len(fees) else np.nan,
    )


def holding_buckets(closed: Trades) -> dict[str, Mask]:
    days = closed.number("_hold") / DAY
    return {"to_5_days": days <= 5, "to_20_days": (days > 5) & (days <= 20), "over_20_days": days > 20}
