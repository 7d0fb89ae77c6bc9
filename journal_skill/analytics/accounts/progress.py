"""How near an account is to passing, and what accounts have cost and paid."""

from typing import NamedTuple

import numpy as np

from ...model.names import fold
from ..table.record import Record
from .balances import Balances


class Consistency(NamedTuple):
    """It is a condition for passing, so failing it breaks no rule."""

    limit_pct: float
    best_day: int | None
    best: float
    profit: float

    @property
    def share_pct(self) -> float:
        """NaN without a profit."""
        return 100 * self.best / self.profit if self.profit > 0 else np.nan

    @property
    def more_needed(self) -> float:
        """The further profit, with no better day, that brings the best one within the limit."""
        return max(round(100 * self.best / self.limit_pct - self.profit, 8), 0.0)

    @property
    def met(self) -> bool:
        return self.profit > 0 and not self.more_needed


def consistency(balances: Balances, limit_pct: float) -> Consistency:
    days, day_of = np.unique(balances.day[balances.is_exit], return_inverse=True)
    made = np.bincount(day_of, balances.change[balances.is_exit], len(days))
    if not (made > 0).any():
        return Consistency(limit_pct, None, 0.0, balances.profit)
    return Consistency(limit_pct, int(days[made.argmax()]), round(float(made.max()), 8), balances.profit)


class CostAndPaid(NamedTuple):
    """Both are positive, by currency."""

    cost: dict[str, float]
    paid: dict[str, float]


def cost_and_paid(record: Record) -> CostAndPaid:
    """Evaluation fees and resets, and payouts. Any withdrawal from an account with a floor is a payout."""
    cash = record.cash
    if not len(cash):
        return CostAndPaid({}, {})
    paid = cash.of_kind("payout")
    if floored := {fold(account.name) for account in record.finances.ruled if account.rules.max_drawdown}:
        paid |= (
            np.isin(list(map(fold, cash.account.texts())), list(floored)) & cash.of_kind("transfer") & (cash.amount < 0)
        )
    parts = (cash[these].totals() if these.any() else {} for these in (cash.of_kind("evaluation_fee", "reset"), paid))
    return CostAndPaid(*({currency: -total for currency, total in part.items()} for part in parts))
