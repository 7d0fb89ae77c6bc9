"""A thesis, as one version of its page states it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from ..values import Value

ENDED = ("closed", "invalidated")
CONVICTIONS = ("high", "medium", "low")
VERDICTS = ("right", "wrong", "unclear")


class Level(NamedTuple):
    """A price that the thesis named."""

    side: Literal["below", "above"]
    price: Decimal
    on_close: bool = False
    """Only a day's close crosses it."""
    is_target: bool = False

    @property
    def text(self) -> str:
        return f"{'a close' if self.on_close else 'a price'} {self.side} {self.price:f}"


@dataclass(frozen=True)
class Thesis:
    title: str | None
    properties: Mapping[str, Value]
    symbol: str | None
    """None unless it is about just one."""
    direction: str | None
    status: str | None
    conviction: str | None
    verdict: str | None
    """The trader's own. No tool sets it."""
    written: datetime | None
    """As the page says, of a thesis that is older than its page."""
    wrong_if: str
    """In words, with the levels of its properties."""
    levels: tuple[Level, ...]
    review_by: date | None
    deadlines: tuple[date, ...]
    """Those in its words, which `review_by` outranks."""
    problems: tuple[str, ...]
    """The properties that cannot be read, and how to mend each."""

    @property
    def ended(self) -> bool:
        return self.status in ENDED


def has_ended(properties: Mapping[str, Value]) -> bool:
    return str(properties.get("status")).strip().lower() in ENDED
