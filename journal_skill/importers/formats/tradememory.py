"""The SQLite database of tradememory-protocol. A trade is in `trade_records`, in `episodic_memory`, or in both."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, timedelta
from typing import Any

import orjson

from ...model.errors import JournalError
from ...model.statement import Skipped, Statement
from ...model.trade import PROSE, Trade, from_properties
from ...model.values import Value
from ..parsing import database, records
from ..parsing.source import Source
from ..spreadsheet import headings

TABLES = ("trade_records", "episodic_memory")
PROPERTIES = {
    "id": ("id",), "symbol": ("symbol",), "direction": ("direction",), "strategy": ("strategy",),
    "entry_price": ("entry_price", "price"), "exit_price": ("exit_price",), "quantity": ("lot_size",),
    "stop_price": ("protective_stop_price",), "pnl": ("pnl",), "pnl_r": ("pnl_r",), "confidence": ("confidence",),
    "regime": ("context_regime", "regime"), "session": ("context_session", "session"),
    "atr_d1": ("context_atr_d1", "atr_d1"), "mae": ("max_adverse_excursion",), "context": ("description",),
    "rsi": ("rsi",), "bollinger_position": ("bollinger_position",), "volatility": ("volatility",),
}  # fmt: skip
"""Each of ours, and the columns or the keys of the context that may hold it."""
REFLECTIONS = ("reflection", "exit_reasoning", "lessons")
READ = {
    *(name for names in PROPERTIES.values() for name in names), *REFLECTIONS, "reasoning", "tags", "timestamp",
    "exit_timestamp", "hold_duration", "hold_duration_seconds",
}  # fmt: skip
BOOKKEEPING = {"retrieval_strength", "retrieval_count", "last_retrieved", "created_at", "embedding", "tenant_id",
               "dqs_score", "dqs_tier"}  # fmt: skip


def identify(source: Source) -> bool:
    return any(database.columns(source, table) for table in TABLES)


def extract(source: Source) -> Statement:
    tables = database.tables(source, *TABLES, "prospective_memory")
    merged: dict[object, dict[str, Any]] = {}
    for row in (row for table in TABLES for row in tables.get(table, ())):
        merged.setdefault(row.get("id"), {}).update(_flat(row))
    statement = Statement(format="tradememory-sqlite")
    for number, row in enumerate(merged.values(), 1):
        try:
            statement.trades.append(_trade(row))
        except (JournalError, ValueError, OverflowError) as error:
            statement.skipped.append(Skipped(number, f"{str(row.get('id'))[:60]}: {error}"))
    statement.notes.append("Beliefs, habits and state are worked out again from the trades, so they are not copied.")
    if plans := sum(plan.get("status") == "active" for plan in tables.get("prospective_memory", ())):
        statement.notes.append(f"{plans} active plans were not copied. Make them again with create_trading_plan.")
    return statement


def _flat(row: Mapping[str, Any]) -> dict[str, Any]:
    """With the keys of its context among its columns, and without what is blank."""
    flat = {}
    for name, value in row.items():
        if name in ("market_context", "context_json", "tags", "trade_references") and isinstance(value, str):
            try:
                value = orjson.loads(value)
            except orjson.JSONDecodeError:
                name = "description" if "context" in name else name
        flat[name] = value
    return {name: value for name, value in records.flat(flat).items() if value not in (None, "", [])}


def _trade(row: dict[str, Any]) -> Trade:
    texts = {name: records.text(value) for name, value in row.items() if name not in BOOKKEEPING}
    properties: dict[str, Value] = {
        ours: next((texts[name] for name in theirs if name in texts), "") for ours, theirs in PROPERTIES.items()
    }
    for name in sorted(texts.keys() - READ):
        properties[headings.property_name(name, set(properties))] = texts[name]
    reasoning = texts.get("reasoning", "")
    properties |= {
        "reasoning": "" if reasoning == properties["context"] else reasoning,
        "reflection": "\n\n".join(dict.fromkeys(texts[name] for name in REFLECTIONS if name in texts)),
        "tags": ["-".join(tag.split()) for tag in texts.get("tags", "").split(",") if tag.strip()],
        "opened": texts.get("timestamp", ""),
        "closed": texts.get("exit_timestamp", ""),
    }
    words = {name: properties.pop(name) for name in PROSE}
    trade = from_properties(properties, UTC, "", **words)
    trade = replace(trade, symbol=trade.symbol.upper(), quantity=trade.quantity or None)
    if trade.status != "closed" or trade.closed not in (None, trade.opened):
        return trade
    held = texts.get("hold_duration_seconds")  # a finished trade is stamped when it ends
    return replace(trade, opened=trade.began - timedelta(seconds=float(held)) if held else None, closed=trade.began)
