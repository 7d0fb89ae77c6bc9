"""Accounts, and money that enters or leaves them other than by trading."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal


def is_backtest(account: str) -> bool:
    """Its trades are simulated, and count only in answers about that account."""
    return account.lower().startswith("backtest")


@dataclass(frozen=True, slots=True)
class Transfer:
    time: datetime
    amount: Decimal
    """A deposit is positive, a withdrawal negative."""
    currency: str | None = None
    note: str = ""
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Account:
    name: str
    currency: str | None = None
    starting_equity: Decimal | None = None
    """The balance before the first trade and the first transfer in the journal."""
    transfers: tuple[Transfer, ...] = ()
