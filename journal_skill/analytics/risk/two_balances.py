"""A journal's only account can have a starting balance in the settings and another on its page, from a statement."""

from typing import NamedTuple

from .situation import Situation
from .ticket import rate_now

AGREED = 0.9
"""A figure from memory, or at another day's rate, may be this far off."""


class Balance(NamedTuple):
    situation: Situation
    reasons: list[str]


def by_smaller_balance(situation: Situation) -> Balance:
    """The reports go by the settings. A size that did could risk most of what the broker says is there."""
    record, whole = situation.record, situation.equity
    if record.account or whole is None or len(names := record.trades.account.names) != 1:
        return Balance(situation, [])
    account = record.finances.account(names[0])
    if not account or account.starting_equity is None or not record.trades.account.known.all():
        return Balance(situation, [])
    own = situation.of(record.of_account(account.name))
    if not (equity := own.equity) or not (rate := rate_now(situation, equity.currency, whole.currency)):
        return Balance(situation, [])
    if not 0 < equity.current * rate < AGREED * whole.current:
        return Balance(situation, [])
    said = (
        f"Your equity is {whole.current:,.2f} {whole.currency} by the starting balance in your settings, and "
        f"{equity.current:,.2f} {equity.currency} by that of {account.name}. This is sized by the smaller. "
        "Correct the one that is wrong."
    )
    return Balance(own, [said])
