"""What every source of bars is asked, and what it gives back."""

from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple, Protocol

from ..feed import DAY

MINUTE = 60_000


class Request(NamedTuple):
    symbol: str
    daily: bool
    since: int
    until: int
    """These two: in milliseconds."""
    futures: bool = False
    """Of a coin: its perpetual contract, and not the coin itself."""
    zone: tzinfo = UTC
    """Of MetaTrader's clock."""

    @property
    def step(self) -> int:
        return DAY if self.daily else MINUTE


class Bar(NamedTuple):
    start: datetime
    prices: tuple[object, ...]
    """Open, high, low and close, as the source spells them."""


class Source(Protocol):
    def bars(self, request: Request) -> Iterator[Bar]: ...


def moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
