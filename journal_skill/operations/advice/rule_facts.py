"""What a rule can test, for choosing from a list."""

from typing import TypedDict

from ...analytics.patterns.candidates import NO_CAUSE
from ...analytics.patterns.proposals import UNCHECKABLE
from ...analytics.table.labels import SEPARATOR
from ...analytics.table.trades import Trades
from ...model.rules.facts import FROM_RECORD, usual_name
from ...model.trading_day import WEEKDAYS
from ..arguments import Account
from ..context import Context
from ..registry import operation

MOST_VALUES = 100


class RuleFact(TypedDict):
    name: str
    is_number: bool
    values: list[str]
    """Of a label: the most used."""
    known_before: bool
    """Whether check_trade is told it, so that a plan can act on it."""


class RuleFacts(TypedDict):
    facts: list[RuleFact]


@operation(mcp=False)
def list_rule_facts(ctx: Context, account: Account = None) -> RuleFacts:
    """The facts of the record and the properties of closed trades that what_if can test, with the values in use."""
    closed = ctx.record(account).closed
    labels = {name: _values(closed, name) for name in _testable(closed.text_fields())} | {"weekday": list(WEEKDAYS)}
    numbers = ["hour", *FROM_RECORD, "price", *_testable(closed.number_fields())]
    return {
        "facts": [
            {
                "name": name,
                "is_number": name not in labels,
                "values": labels.get(name, []),
                "known_before": name not in UNCHECKABLE,
            }
            for name in dict.fromkeys([*labels, *numbers])
        ]
    }


def _testable(names: list[str]) -> list[str]:
    """A rule takes some names, such as `side`, for a fact's."""
    return [name for name in names if name not in NO_CAUSE and usual_name(name) == name]


def _values(closed: Trades, name: str) -> list[str]:
    items = (item for label in closed.labels(name).most_used(MOST_VALUES) for item in label.split(SEPARATOR))
    return list(dict.fromkeys(items))
