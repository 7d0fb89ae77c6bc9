"""Conditions on a trade's properties, as findings, adjustments and plans state them."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ..errors import invalid
from ..names import fold
from ..row import NUMERIC
from ..values import parse_number

Facts = Mapping[str, str | float]

COMPARE: dict[str, Callable[[Any, float], Any]] = {
    "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt,
}  # fmt: skip
SPELLING = re.compile(r"([^<>=]+)(=|>=|<)(.+)")


class Condition(NamedTuple):
    """`session = asia`, `rsi >= 70` or `hour < 9`. Of a list such as `tags`, `=` asks for one item."""

    field: str
    test: str
    value: str
    alternatives: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.field} {self.test} {' | '.join(self.values)}"

    @property
    def values(self) -> tuple[str, ...]:
        return self.value, *self.alternatives

    def holds(self, fact: str | float) -> bool:
        if self.test in COMPARE:
            return not isinstance(fact, str) and COMPARE[self.test](fact, float(self.value))
        if isinstance(fact, str):
            return any(fold(fact) == fold(value) for value in self.values) == (self.test == "=")
        if self.field == "hour":
            fact = fact // 1
        return any(NUMERIC.fullmatch(v) and float(v) == fact for v in self.values) == (self.test == "=")


Where = tuple[Condition, ...]
"""All of them at once. With none, every trade."""


def missing(where: Where, facts: Facts) -> list[str]:
    return list(dict.fromkeys(condition.field for condition in where if condition.field not in facts))


def ruled_out(where: Where, facts: Facts) -> bool:
    return any(condition.field in facts and not condition.holds(facts[condition.field]) for condition in where)


def parse_condition(text: str) -> Condition:
    """Of the kinds that a finding can state."""
    if not (found := SPELLING.fullmatch(text.strip())):
        raise invalid(f"{text[:60]!r} is not a condition. Write it like session = asia, rsi >= 70 or hour < 9.")
    condition = Condition(found[1].strip().lower(), found[2], found[3].strip())
    if condition.test != "=":
        parse_number(condition.value, condition.field)
    return condition


def by_field(where: Iterable[Condition]) -> dict[str, str]:
    """Each field's value or range, in words."""
    tests: dict[str, dict[str, str]] = {}
    for field, test, value, _ in where:
        tests.setdefault(field, {})[test] = _clock(float(value)) if field == "hour" and test != "=" else value
    return {field: _range(asked, field == "hour") for field, asked in tests.items()}


def describe(where: Where) -> str:
    return " and ".join(f"{field} {value}" for field, value in by_field(where).items()) or "every trade"


def _range(tests: Mapping[str, str], clock: bool) -> str:
    low, high = tests.get(">="), tests.get("<")
    if "=" in tests:
        return tests["="]
    if clock:
        return f"{low or '00:00'} to {high or '24:00'}"
    return f"{low} to under {high}" if low and high else f"{low} or more" if low else f"under {high}"


def _clock(hour: float) -> str:
    return "{:02}:{:02}".format(*divmod(round(60 * hour), 60))
