"""Accounts, and money that enters or leaves them other than by trading."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from .rates import Rate
from .trading_day import DayStart

TransferKind = Literal["transfer", "dividend", "withholding", "interest", "fee"]
"""A deposit or a withdrawal is a `transfer`, and is no result. A `fee` is a cost of the account as a whole."""
INCOME: tuple[TransferKind, ...] = ("dividend", "withholding", "interest")
ACCOUNT_COST = "account fees or interest"
"""The note, on an account's page, of a charge that a file gives to no symbol."""


def is_backtest(account: str) -> bool:
    """Its trades are simulated, and count only in answers about that account."""
    return account.lower().startswith("backtest")


@dataclass(frozen=True, slots=True)
class Transfer:
    time: datetime
    amount: Decimal
    """What comes in is positive, and what goes out negative."""
    currency: str | None = None
    note: str = ""
    id: str | None = None
    kind: TransferKind = "transfer"
    symbol: str | None = None
    """That paid a dividend, or that tax was withheld on."""


@dataclass(frozen=True, slots=True)
class Account:
    name: str
    currency: str | None = None
    starting_equity: Decimal | None = None
    """The balance before the first trade and the first transfer in the journal."""
    transfers: tuple[Transfer, ...] = ()
    rates: tuple[Rate, ...] = ()
    """The broker's."""
    day_starts: DayStart | None = None
