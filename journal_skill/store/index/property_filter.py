"""Choosing pages by their properties."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ...model.errors import invalid
from ...model.names import fold
from ...model.row import NUMERIC
from ...model.values import Value

BELOW, EQUAL, ABOVE, INCOMPARABLE = -1, 0, 1, 2
BOUNDS = {
    **dict.fromkeys(("from", "gte", "since"), (EQUAL, ABOVE)),
    **dict.fromkeys(("to", "lte", "until"), (BELOW, EQUAL)),
    "gt": (ABOVE,),
    "lt": (BELOW,),
}
"""For each end of a range, where a value may lie from it."""


class PropertyFilter:
    """Each property is asked for as a value, a list of values of which any will do, a range, or None for absent."""

    def __init__(self, where: Mapping[str, object]) -> None:
        for name, asked in where.items():
            if isinstance(asked, dict) and not (asked and asked.keys() <= BOUNDS.keys()):
                example = '{"from": "2026-03-01", "to": "2026-03-31"}'
                raise invalid(f"where.{name} is not a range. Write one like {example}.")
        self._asked = {name.lower(): asked for name, asked in where.items()}

    def words(self) -> list[str]:
        """Words that the properties of any page that passes must hold, so most pages can be ruled out unread."""
        return [asked for asked in self._asked.values() if isinstance(asked, str) and re.fullmatch("[A-Za-z_]+", asked)]

    def passes(self, properties: Mapping[str, Value]) -> bool:
        if not self._asked.keys() <= properties.keys():
            properties = {name.lower(): value for name, value in properties.items()}
        return all(_meets(properties.get(name) or [], asked) for name, asked in self._asked.items())


def _meets(stated: Value, asked: object) -> bool:
    values = [stated] if isinstance(stated, str) else stated
    if asked is None:
        return not values
    if isinstance(asked, dict):
        return any(all(_compare(value, bound) in BOUNDS[end] for end, bound in asked.items()) for value in values)
    choices = asked if isinstance(asked, list) else [asked]
    return any(_compare(value, choice) == EQUAL for value in values for choice in choices)


def _compare(value: str, other: object) -> int:
    """Text cannot be compared with a number. A time is equal to the day that it falls on."""
    text, number, is_time = _understood(str(other))
    if number is not None:
        if not NUMERIC.fullmatch(value):
            return INCOMPARABLE
        return (float(value) > number) - (float(value) < number)
    value = fold(value[: len(text)] if is_time else value)
    return (value > text) - (value < text)


@lru_cache(256)
def _understood(asked: str) -> tuple[str, float | None, bool]:
    """As folded text, as a number if it is one, and whether it is a time."""
    text = fold(asked)
    return text, float(text) if NUMERIC.fullmatch(text) else None, bool(re.match(r"\d{4}-\d\d", text))
