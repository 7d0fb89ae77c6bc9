"""Accounts, and money that enters or leaves them other than by trading."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from difflib import SequenceMatcher
from typing import Literal

from .account_rules.rules import NO_RULES, AccountRules, contradictions, daily_loss_above_drawdown
from .names import fold
from .rates import Rate
from .trading_day import DayStart

TransferKind = Literal["transfer", "dividend", "withholding", "interest", "fee", "payout", "evaluation_fee", "reset"]
"""A deposit or a withdrawal is a `transfer`, and is no result. A `fee` is a cost of the account as a whole.
A `payout` is a withdrawal from a prop firm. An `evaluation_fee` is paid from outside the account, as is the price of a
`reset`, which puts the account back where it started."""
INCOME: tuple[TransferKind, ...] = ("dividend", "withholding", "interest")
ACCOUNT_COST = "account fees or interest"
"""The note, on an account's page, of a charge that a file gives to no symbol."""
PAID_IN_OR_OUT: tuple[TransferKind, ...] = ("transfer", "payout", "reset")
"""They move the balance, and are no result."""


def is_backtest(account: str) -> bool:
    """Its trades are simulated, and count only in answers about that account."""
    return account.lower().startswith("backtest")


def is_misspelling(said: str, account: str) -> bool:
    """As Apx is of Apex, and Topstep of Topstep 50K. Another number makes it another account."""
    numbers = [re.findall(r"\d+", name) for name in (said, account)]
    if all(numbers) and numbers[0] != numbers[1]:
        return False
    fewer, more = sorted((re.findall(r"[^\W_]+", fold(name)) for name in (said, account)), key=len)
    return bool(fewer) and ({*fewer} <= {*more} or SequenceMatcher(None, "".join(fewer), "".join(more)).ratio() >= 0.75)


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
    fee_per_contract: Decimal | None = None
    """For each side."""
    rules: AccountRules = NO_RULES

    def rule_problems(self, start: Decimal | None = None) -> list[str]:
        """Each says what to give. `start` stands in for a `starting_equity` that the page does not have."""
        rules, start = self.rules, start if self.starting_equity is None else self.starting_equity
        found = [*rules.unread, *contradictions(rules, start), daily_loss_above_drawdown(rules)]
        if rules.max_drawdown and not rules.drawdown_type:
            found.append("Give drawdown_type: static, end_of_day or trailing. Until then it is taken as trailing.")
        return [why for why in found if why]

    def with_unread(self, why: str) -> "Account":
        return replace(self, rules=replace(self.rules, unread=(*self.rules.unread, why)))
