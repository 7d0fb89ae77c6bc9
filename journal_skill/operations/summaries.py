"""Keeping replies short: a trade in a few fields, and no more of a list than there is room for."""

from collections.abc import Iterable
from typing import TypeVar

import orjson

from ..model.row import Row
from ..model.trade import PROSE
from ..model.values import money
from .context import Context
from .registry import Reply

T = TypeVar("T")
SHOWN = ("symbol", "direction", "strategy", "regime", "session", "agent", "entry_price", "exit_price", "rsi")


def summary(ctx: Context, row: Row, asked_symbol: str | None = None) -> Reply:
    reply: Reply = {"memory_id": row["id"], "path": row["_path"], "time": ctx.clock_text(row["_at"])}
    reply |= {name: row[name] for name in (*SHOWN, "bollinger_position") if name in row}
    if asked_symbol and row["symbol"].casefold() != asked_symbol.casefold():
        reply["other_symbol"] = True
    if "_won" not in row:
        reply |= {
            "status": "hold" if row["status"] == "hold" else "open",
            "time": ctx.clock_text(row["_began"]),
        }
    reply |= {"pnl": money(row.get("pnl")), "pnl_r": row.get("pnl_r"), "currency": row["currency"]}
    return reply | {name: row[f"_{name}"] for name in PROSE if f"_{name}" in row}


def fitting(entries: Iterable[T], room: int) -> list[T]:
    """The first, and as many more as fit in so many characters of JSON."""
    kept: list[T] = []
    for entry in entries:
        if (room := room - len(orjson.dumps(entry, option=orjson.OPT_SERIALIZE_NUMPY))) < 0 and kept:
            break
        kept.append(entry)
    return kept
