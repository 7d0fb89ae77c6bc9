"""Keeping replies short: a trade in a few fields, and no more of a list than there is room for."""

from collections.abc import Iterable, Mapping
from typing import Literal, NotRequired, TypedDict, TypeVar, cast

import orjson

from ..model.row import Row
from ..model.values import money
from .context import Context

T = TypeVar("T")
MOST_LEGS = 8
SHOWN = ("direction", "strategy", "agent", "entry_price", "exit_price", "legs", "context", "reasoning", "reflection")
SHOWN_PROPERTIES = ("regime", "session", "rsi", "bollinger_position")


class TradeSummary(TypedDict):
    """With those of `SHOWN` and `SHOWN_PROPERTIES` that are known."""

    memory_id: str
    path: str
    time: str | None
    symbol: str
    pnl: float | None
    pnl_r: float | None
    currency: str
    status: NotRequired[Literal["open", "hold"]]
    other_symbol: NotRequired[bool]


class ShownLeg(TypedDict):
    memory_id: str
    symbol: str
    direction: str | None
    quantity: float | None
    entry_price: float | None
    status: str
    pnl: NotRequired[float | None]


def summary(ctx: Context, row: Row, asked_underlying: str | None = None) -> TradeSummary:
    shown: TradeSummary = {
        "memory_id": row.id,
        "path": row.path,
        "time": ctx.clock_text(row.began if row.won is None else row.time),
        "symbol": row.symbol,
        "pnl": money(row.pnl),
        "pnl_r": row.pnl_r,
        "currency": row.currency,
    }
    if asked_underlying and row.underlying != asked_underlying:
        shown["other_symbol"] = True
    if row.won is None:
        shown["status"] = "hold" if row.status == "hold" else "open"
    known = {name: value for name in SHOWN if (value := getattr(row, name)) is not None}
    known |= {name: row.properties[name] for name in SHOWN_PROPERTIES if name in row.properties}
    return cast(TradeSummary, {**shown, **known})


def shown_legs(legs: list[Row]) -> list[ShownLeg]:
    """The latest, where there are many."""
    return [_leg(row) for row in legs[-MOST_LEGS:]]


def _leg(row: Row) -> ShownLeg:
    leg: ShownLeg = {
        "memory_id": row.id,
        "symbol": row.symbol,
        "direction": row.direction,
        "quantity": row.quantity,
        "entry_price": row.entry_price,
        "status": row.status,
    }
    return {**leg, "pnl": money(row.pnl)} if row.status == "closed" else leg


def sums(totals: Mapping[str, float]) -> dict[str, float | None]:
    """By currency."""
    return {currency: money(total) for currency, total in totals.items()}


def cents(amount: float) -> float | None:
    """For a sum that has been converted, whose further digits mean nothing."""
    return money(amount if abs(amount) < 0.1 else round(amount, 2))


def fitting(entries: Iterable[T], room: int) -> list[T]:
    """The first, and as many more as fit in so many characters of JSON."""
    kept: list[T] = []
    for entry in entries:
        if (room := room - len(orjson.dumps(entry, option=orjson.OPT_SERIALIZE_NUMPY))) < 0 and kept:
            break
        kept.append(entry)
    return kept


class Notes(TypedDict, total=False):
    notes: list[str]


def noted(notes: Iterable[str]) -> Notes:
    return {"notes": listed} if (listed := list(notes)) else {}
