"""What a form must ask for a trade to be checked in full."""

from collections.abc import Sequence
from typing import TypedDict

from ...analytics.performance.funding import funding
from ...analytics.risk.point_value import size_unit
from ...analytics.table.record import Record
from ...model.rules.condition import COMPARE, Condition
from ...model.rules.facts import FROM_RECORD, NUMBER_FACTS
from ...model.rules.playbook import Playbook
from ...model.values import money
from ..accounts.list_accounts import account_names
from ..arguments import Account, Name, Positive
from ..context import Context
from ..registry import operation
from ..routine.playbooks import playbooks
from .adjustments import in_force
from .plans import active_plans

MOST_KNOWN, MOST_UNFUNDED = 30, 8
NOT_ASKED = {*FROM_RECORD, "hour", "weekday", "symbol", "underlying", "strategy", "direction", "account"}
NOT_ASKED |= {"price", "stop_price", "quantity"}
"""The journal knows these, or they are part of every order."""
USUAL = ("regime", "session", "rsi")


class Fact(TypedDict):
    name: str
    is_number: bool
    is_tested: bool
    """Whether a plan, an adjustment or a playbook asks for it."""
    known: list[str]


class Unfunded(TypedDict):
    account: str | None
    """None for the journal's own starting balance."""
    currency: str
    currency_is_set: bool
    """If not, it is the most traded."""


class CheckFields(TypedDict):
    facts: list[Fact]
    accounts: list[str]
    strategies: list[str]
    lacks_balance: list[Unfunded]
    starting_balance: float | None
    currency: str | None
    balance_is_in_settings: bool
    unit: str | None


@operation(mcp=False)
def get_check_fields(
    ctx: Context, symbol: Name | None = None, multiplier: Positive | None = None, account: Account = None
) -> CheckFields:
    """For a form before check_trade: the facts that the rules in force test, with their known values; whose starting
    balance is lacking; and what a size of `symbol` counts."""
    record, books = ctx.record(account), playbooks(ctx)
    strategies = (*(book.strategy for book in books if not book.is_for_all), *record.trades.strategy.most_used(100))
    funds = funding(record)
    return {
        "facts": _facts(record, _tests_in_force(ctx, books)),
        "accounts": account_names(ctx),
        "strategies": list(dict.fromkeys(strategies)),
        "lacks_balance": [_unfunded(record, name) for name in _without_balance(record)[:MOST_UNFUNDED]],
        "starting_balance": money(round(funds.start, 8)) if funds else None,
        "currency": funds.currency if funds else None,
        "balance_is_in_settings": bool(funds and not funds.accounts),
        "unit": symbol and size_unit(record, symbol, multiplier),
    }


def _tests_in_force(ctx: Context, books: Sequence[Playbook]) -> list[Condition]:
    return [
        *(test for rule in in_force(ctx, None) for test in rule.covers),
        *(test for plan in active_plans(ctx, None) for test in (*plan.tests, *plan.action.scope)),
        *(rule.condition for book in books for rule in book.rules if rule.condition),
    ]


def _facts(record: Record, tests: list[Condition]) -> list[Fact]:
    names = dict.fromkeys(name for name in (*(test.field for test in tests), *USUAL) if name not in NOT_ASKED)
    return [_fact(record, name, [test for test in tests if test.field == name]) for name in names]


def _fact(record: Record, name: str, tests: list[Condition]) -> Fact:
    is_number = name in NUMBER_FACTS or any(test.test in COMPARE for test in tests)
    named = (value for test in tests for value in test.values)
    known = [] if is_number else list(dict.fromkeys((*named, *record.pages.labels(name)[-2000:].members())))
    return {"name": name, "is_number": is_number, "is_tested": bool(tests), "known": known[:MOST_KNOWN]}


def _without_balance(record: Record) -> list[str | None]:
    """The accounts whose starting balance a size needs. None stands for the journal's."""
    if record.account:
        return [] if funding(record) else [record.account]
    finances, traded = record.finances, record.trades.account
    named = [account.name for account in finances.ruled]
    if not (is_funded := funding(record) is not None) and traded.known.all():
        named += traded.names
    lacking: list[str | None] = [name for name in dict.fromkeys(named) if not funding(record.of_account(name))]
    return lacking if lacking or is_funded else [None]


def _unfunded(record: Record, name: str | None) -> Unfunded:
    own, finances = record.of_account(name) if name and not record.account else record, record.finances
    stated = finances.settings.currency if name is None else (page := finances.account(name)) and page.currency
    likely = next(iter(own.trades.currency.most_used(1)), finances.settings.base_currency)
    return {"account": name, "currency": stated or likely, "currency_is_set": bool(stated)}
