"""Conditions on a trade's properties, as findings state them and adjustment pages spell them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .errors import invalid
from .names import fold
from .values import parse_number

SPELLING = re.compile(r"([^<>=]+)(=|>=|<)(.+)")


class Condition(NamedTuple):
    """`session = asia`, `rsi >= 70` or `hour < 9`. Of a list such as `tags`, `=` asks for one item."""

    field: str
    test: str
    value: str

    def __str__(self) -> str:
        return " ".join(self)

    def holds(self, categories: Mapping[str, str], numbers: Mapping[str, float]) -> bool | None:
        """None where the property is not given."""
        if self.field in numbers:
            given = numbers[self.field]
            if self.test == "=":
                return f"{given:g}" == self.value
            return (given < float(self.value)) == (self.test == "<")
        if self.field in categories and self.test == "=":
            return fold(categories[self.field]) == fold(self.value)
        return None


Where = tuple[Condition, ...]
"""All of them at once. With none, every trade."""


def parse_condition(text: str) -> Condition:
    if not (found := SPELLING.fullmatch(text.strip())):
        raise invalid(f"{text[:60]!r} is not a condition. Write it like session = asia, rsi >= 70 or hour < 9.")
    condition = Condition(found[1].strip().lower(), found[2], found[3].strip())
    if condition.test != "=":
        parse_number(condition.value, condition.field)
    return condition


def by_field(where: Iterable[Condition]) -> dict[str, str]:
    """Each field's value or range, in words."""
    tests: dict[str, dict[str, str]] = {}
    for field, test, value in where:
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
