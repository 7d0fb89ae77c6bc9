"""The trade in mind, and the facts about it that need no record."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ...model.instruments.instrument import instrument
from ...model.rules.condition import Facts
from ...model.trading_day import Cutoff, weekday_of
from ..recall.similarity import Setup
from ..table.finances import Finances


class Proposal(NamedTuple):
    setup: Setup
    price: float | None = None
    size: float | None = None


def timed(setup: Setup, now: Cutoff, finances: Finances, account: str | None) -> Setup:
    """With the weekday of its trading day, and with the hour unless only the date is known."""
    day = finances.day_of(now, account, on_cme=bool(setup.symbol and instrument(setup.symbol).on_cme))
    numbers = {name: value for name, value in setup.numbers.items() if name != "hour"}
    if now.day is None:
        clock = datetime.fromtimestamp(now.time, finances.settings.zone)
        numbers["hour"] = clock.hour + clock.minute / 60
    return replace(setup, categories={**setup.categories, "weekday": weekday_of(day)}, numbers=numbers)


def own_facts(proposal: Proposal, now: Cutoff, finances: Finances, account: str | None) -> Facts:
    setup = timed(proposal.setup, now, finances, account)
    known = {"underlying": setup.categories.get("symbol"), **setup.lists, **setup.categories, **setup.numbers}
    given = {"symbol": setup.symbol, "price": proposal.price, "quantity": proposal.size, "account": account}
    return {name: value for part in (known, given) for name, value in part.items() if value is not None}
