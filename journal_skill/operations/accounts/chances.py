"""An account's odds, for the forecast."""

import math
from typing import TypedDict

from ...analytics.accounts.odds import Odds, odds
from ...analytics.accounts.rooms import AccountRooms, account_rooms
from ...analytics.table.labels import Floats
from ...analytics.table.record import Record
from ...model.trading_day import Cutoff
from ...model.values import figure


class Chances(TypedDict, total=False):
    chance_of_breach: float | None
    """Of the floor. In an account that has none, of the daily limit."""
    chance_of_target: float | None
    chance_of_daily_limit: float | None


def chances(record: Record, now: Cutoff, futures: Floats | None) -> tuple[Chances, list[str]]:
    """With the sentences that say them. `futures` are in the journal's currency."""
    if not (accounts := account_rooms(record, now)):
        return {}, []
    unknown: Chances = {"chance_of_breach": None, "chance_of_target": None}
    if not (record.account or (len(accounts) == 1 and accounts[0].record.is_whole_journal)):
        return unknown, [
            f"For the odds of a floor or a target, give account: {', '.join(a.account for a in accounts)}."
        ]
    (account,) = accounts
    if futures is None or math.isnan(account.home_rate):
        return unknown, []
    found = odds(account, futures / account.home_rate)
    shown: Chances = {
        "chance_of_breach": figure(found.floor if account.floor else found.daily_limit, 3),
        "chance_of_target": figure(found.target, 3),
        "chance_of_daily_limit": figure(found.daily_limit, 3),
    }
    return shown, _in_words(account, found)


def _in_words(account: AccountRooms, found: Odds) -> list[str]:
    rules = account.record.rules
    named = {
        "touching its floor": found.floor,
        "reaching its daily limit": found.daily_limit,
        "reaching its target first": found.target,
    }
    if not (known := [f"{_percent(chance)} of {what}" for what, chance in named.items() if not math.isnan(chance)]):
        return []
    said = [f"Within them, at {found.trades_a_day:.2g} a day, {account.account} has a chance of {', '.join(known)}."]
    if account.floor and account.floor.rising and rules.floor_type == "trailing":
        said.append("Open profit is not simulated, and a trailing floor follows it, so a breach is likelier than this.")
    if rules.profit_target and rules.consistency_pct:
        said.append("Reaching the target is not passing: the best day must be within consistency_pct too.")
    return said


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.01 else "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"
