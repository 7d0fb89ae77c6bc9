"""Arguments that several operations share, each declared once."""

from collections.abc import Mapping
from typing import Annotated, Any, TypedDict

from pydantic import AfterValidator, BeforeValidator, Field

from ..model.trade import DIRECTIONS
from ..model.values import LARGEST


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


def _bounded(value: float) -> float:
    if abs(value) >= LARGEST:
        raise ValueError("Input is too large")
    return value


def _one_line(text: str) -> str:
    if not (line := " ".join(text.split())) or len(line) > 200 or not line.isprintable():
        raise ValueError("Input should be one line of 1 to 200 characters")
    return line


def _direction(text: str) -> str:
    if (direction := DIRECTIONS.get(text.strip().lower())) is None:
        raise ValueError("Input should be long or short")
    return direction


_NUMBER = BeforeValidator(_not_boolean), AfterValidator(_bounded)
Number = Annotated[float, *_NUMBER]
Positive = Annotated[float, Field(gt=0), *_NUMBER]
NotNegative = Annotated[float, Field(ge=0), *_NUMBER]
Share = Annotated[float, Field(ge=0, le=1), *_NUMBER]
Name = Annotated[str, AfterValidator(_one_line)]
CurrencyCode = Annotated[str, Field(pattern=r"^[A-Za-z]{3,5}$")]
Direction = Annotated[str, AfterValidator(_direction)]
"""Takes buy and sell too, in any case, and gives long or short."""

Conditions = Annotated[list[Name], Field(max_length=20)]
Limit = Annotated[int, Field(ge=1, le=500)]
Offset = Annotated[int, Field(ge=0, lt=2**53)]
Account = Annotated[Name | None, "Only this"]
AsOf = Annotated[str | None, "ISO time; nothing later is known"]
Since = Annotated[str | None, "ISO date"]
Until = Annotated[str | None, "ISO date, inclusive"]


class Market(TypedDict, total=False):
    """The market around a decision. Take it as `**market: Unpack[Market]`."""

    market_context: Annotated[str, "The market and setup, in words"]
    context_regime: Annotated[Name, "e.g. trending_up, ranging, volatile"]
    context_atr_d1: Number
    session: Annotated[Name, "e.g. asia, london, newyork"]
    rsi: Annotated[float, Field(ge=0, le=100), *_NUMBER]
    bollinger_position: Annotated[Number, "0 lower band, 1 upper"]
    volatility: Number
    properties: Annotated[dict[str, Any], "Any others, e.g. mood, sma_50"]


def page_names(market: Mapping[str, Any]) -> dict[str, Any]:
    """A `Market` under the names that trade pages use, without its free text."""
    named = {name.removeprefix("context_"): value for name, value in market.items()}
    named.pop("market_context", None)
    own = {name.strip().lower(): value for name, value in named.pop("properties", {}).items()}
    return own | named
