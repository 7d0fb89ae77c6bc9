"""Records with named fields, from JSON, XML or a database, as a table that is read like any other."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from ...model.errors import invalid
from .cells import Row, Typed
from .grids import MOST_CELLS
from .source import Source
from .table import Table

GROUPS = re.compile(r"context|indicator|technical|market|outcome|result|decision|data", re.IGNORECASE)
"""Names of objects that only group fields."""


def table(source: Source, records: Sequence[Mapping[str, Any]], numbers: Sequence[int] | None = None) -> Table:
    """Rows count from 1, unless `numbers` says where each record stands."""
    names = list(dict.fromkeys(name for record in records for name in record))
    if len(names) * len(records) > MOST_CELLS:
        raise invalid(f"{source.name} has over {MOST_CELLS:,} fields. Split it, and import the parts.")
    numbered = zip(numbers or range(1, len(records) + 1), records, strict=True)
    rows = [Row(number, [text(record.get(name)) for name in names]) for number, record in numbered]
    return Table(source, Row(0, names), rows)


def json(source: Source) -> Any:
    try:
        return orjson.loads(source.text)
    except orjson.JSONDecodeError as error:
        raise invalid(f"{source.name}, line {error.lineno}: it is not valid JSON ({error.msg}). Correct it.") from None


def is_synced(source: Source, feed: str | None = None) -> bool:
    """Whether `journal sync` saved this file, from that feed or from any."""
    mark = f'"sync":"{feed}"' if feed else '{"sync":"'
    return source.kind == "json" and mark in "".join(source.head[:100].split())


def synced(source: Source) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What `journal sync` says of its file, and the broker's records."""
    saved = json(source)
    records = saved.pop("records", None)
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise invalid(f"{source.name} has lost its list of records. Restore it from git, or sync again.")
    if not isinstance(saved.get("currency"), str | None):
        raise invalid(f"{source.name} has a currency that is not text. Restore it from git, or sync again.")
    return saved, records


def flat(record: Mapping[str, Any], depth: int = 3) -> dict[str, Any]:
    """With the fields of its inner objects among its own: indicators.rsi as rsi, and macd.signal as macd_signal."""
    fields = {name: value for name, value in record.items() if not (depth and isinstance(value, dict))}
    for parent, inner in record.items():
        if depth and isinstance(inner, dict):
            for name, value in flat(inner, depth - 1).items():
                free = GROUPS.search(parent) and fields.get(name) in (None, value)
                fields[name if free else f"{parent}_{name}"] = value
    return fields


def text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return Typed(f"{value:.15g}" if isinstance(value, float) else value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return orjson.dumps(value, default=repr).decode()
