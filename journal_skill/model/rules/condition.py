"""A condition on one fact about a trade: whether it holds, and how it is written and said."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..instruments.instrument import instrument
from ..names import fold
from .facts import LABEL_FACTS, NUMBER_FACTS

Fact = str | float | Sequence[str]
Facts = Mapping[str, Fact]
"""One that is not known is left out."""

COMPARE: dict[str, Callable[[Any, float], Any]] = {
    "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt,
}  # fmt: skip
BOUND_WORDS = {">=": "{} or more", ">": "over {}", "<": "under {}", "<=": "{} or less"}
CLOCK_WORDS = {">=": "{} to 24:00", ">": "after {}", "<": "00:00 to {}", "<=": "{} or earlier"}


class Condition(NamedTuple):
    """`symbol = NVDA | AMD`, `session != asia` or `rsi >= 70`."""

    field: str
    test: str
    value: str
    alternatives: tuple[str, ...] = ()

    def __str__(self) -> str:
        """As `parse_condition` reads it. A backslash marks a sign that is part of a name or a value."""
        field = re.sub(r"[<>=]", r"\\\g<0>", self.field)
        return f"{field} {self.test} {self.written}"

    @property
    def written(self) -> str:
        """Its values, as they stand after the sign."""
        return " | ".join(value.replace("|", r"\|") for value in self.values)

    @property
    def values(self) -> tuple[str, ...]:
        return self.value, *self.alternatives

    @property
    def numbers(self) -> list[float]:
        """Those of its values that are numbers."""
        return [number for number in map(_number, self.values) if math.isfinite(number)]

    @property
    def is_built_in(self) -> bool:
        """Whether every journal has the fact, and it is of the kind that this asks for."""
        if self.field in NUMBER_FACTS:
            return len(self.numbers) == len(self.values)
        return self.field in LABEL_FACTS and self.test not in COMPARE

    def holds(self, fact: Fact) -> bool:
        """Of a list such as `tags`, `=` asks for any item and `!=` for none."""
        if isinstance(fact, int | float):
            return bool(self.holds_for(fact))
        if self.test in COMPARE:
            return False
        items = [fact] if isinstance(fact, str) else fact
        return any(map(self._names, items)) == (self.test == "=")

    def holds_for(self, numbers: Any) -> Any:
        """A mask for a numpy array of floats. NaN is not known, and never holds."""
        if self.test in COMPARE:
            return COMPARE[self.test](numbers, float(self.value))
        known = numbers == numbers
        equal = known & False
        for number in self.numbers:
            equal |= (numbers >= number) & (numbers < number + 1) if self.field == "hour" else numbers == number
        return equal if self.test == "=" else known ^ equal

    def _names(self, label: str) -> bool:
        if self.field in ("symbol", "underlying"):
            return any(map(instrument(label).answers_to, self.values))
        return any(fold(label.strip()) == fold(value.strip()) for value in self.values)


Where = tuple[Condition, ...]
"""All of them at once. With none, every trade."""


def missing(where: Where, facts: Facts) -> list[str]:
    return list(dict.fromkeys(condition.field for condition in where if condition.field not in facts))


def ruled_out(where: Where, facts: Facts) -> bool:
    return any(condition.field in facts and not condition.holds(facts[condition.field]) for condition in where)


def by_field(where: Iterable[Condition]) -> dict[str, str]:
    """Each field's values or range, in words."""
    asked: dict[str, list[Condition]] = {}
    for condition in where:
        asked.setdefault(condition.field, []).append(condition)
    return {field: _range(on_field) or " and ".join(map(_words, on_field)) for field, on_field in asked.items()}


def describe(where: Where) -> str:
    return " and ".join(f"{field} {value}" for field, value in by_field(where).items()) or "every trade"


def _range(on_field: list[Condition]) -> str | None:
    bounds = {condition.test: condition.value for condition in on_field}
    if len(on_field) != 2 or bounds.keys() != {">=", "<"}:
        return None
    low, high = bounds[">="], bounds["<"]
    return f"{_clock(low)} to {_clock(high)}" if on_field[0].field == "hour" else f"{low} to under {high}"


def _words(condition: Condition) -> str:
    if condition.test not in COMPARE:
        either = " or ".join(condition.values)
        return either if condition.test == "=" else f"other than {either}"
    if condition.field == "hour":
        return CLOCK_WORDS[condition.test].format(_clock(condition.value))
    return BOUND_WORDS[condition.test].format(condition.value)


def _clock(hour: str) -> str:
    return "{:02}:{:02}".format(*divmod(round(60 * float(hour)), 60))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
