"""The records of the log of imports, as JSON."""

import math
from collections.abc import Callable, Set
from dataclasses import MISSING, fields
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import cache, partial
from typing import Any, NamedTuple

import orjson

from ...model.account import Transfer
from ...model.fill import Fill
from ...model.imports.imported import LoggedItem, Origin
from ...model.statement import Charge, Execution
from ...model.trade import Trade

VERSION = 3
"""On each file's first line. A file with none is of version 1. Before 3, only what an import added was logged."""
KINDS: dict[str, type] = {"fill": Execution, "trade": Trade, "charge": Charge, "transfer": Transfer}
NAMES = {kind: name for name, kind in KINDS.items()}
OPTIONS = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_APPEND_NEWLINE
Line = dict[str, Any]


class Newer(Exception):
    """The log is of a later version. Says what gave it away."""


def check_known(names: Set[str], known: Set[str]) -> None:
    if not names <= known:
        raise _unknown(min(names - known))


def _unknown(name: str) -> Newer:
    return Newer(f"it has {name[:40]!r}, which this one does not know")


def encoded(line: Line, zone: tzinfo) -> bytes:
    def plain(value: Any) -> object:
        if (kind := value.__class__) in (Origin, Fill) or kind in NAMES:
            return {n: v for n, usual in _defaults(kind) if (v := getattr(value, n)) != usual}
        if isinstance(value, datetime):  # as on pages, a time on the journal's clock follows its setting
            return (value.replace(tzinfo=None) if value.tzinfo is zone and not value.fold else value).isoformat()
        return str(value)

    return orjson.dumps(line, plain, OPTIONS)


def entry_line(entry: LoggedItem) -> Line:
    line: Line = {"key": entry.key, "rank": entry.rank, "is": NAMES[type(entry.item)], "item": entry.item}
    if entry.void:
        line["void"] = entry.void
    if entry.overruled:
        line["overruled"] = entry.overruled
    return line


def entry_of(line: Line, origin: Origin, zone: tzinfo) -> LoggedItem:
    kind = _kind(line)
    overruled = tuple(decoded(kind, item, zone) for item in line["overruled"]) if "overruled" in line else ()
    return LoggedItem(line["key"], origin, decoded(kind, line["item"], zone), line["rank"], line.get("void"), overruled)


class Outline(NamedTuple):
    """What an entry is searched by, in the order of the index's columns."""

    symbol: str | None
    """A transfer is in no trade, and has none."""
    time: float
    day: str
    own_id: str | None
    ended: float | None
    """Of a trade that came whole. Infinite while it is open."""
    far_reaching: bool


def outline(line: Line, zone: tzinfo) -> Outline:
    """Without the cost of decoding it."""
    kind, item = _kind(line), line["item"]
    check_known(item.keys(), _names(kind))
    dated, symbol = item.get("fill") or item, None if kind is Transfer else item.get("symbol")
    began, ended = dated.get("time") or dated.get("opened") or dated["closed"], None
    if kind is Trade:
        ended = _moment(item["closed"], zone).timestamp() if item.get("closed") else math.inf
    awaited = "overruled" in line or line.get("void") == "cancelled unseen"
    far_reaching = symbol is None or awaited or "exchanged_for" in item
    return Outline(symbol, _moment(began, zone).timestamp(), began[:10], dated.get("id") or None, ended, far_reaching)


def _kind(line: Line) -> type:
    if (kind := KINDS.get(line["is"])) is None:
        raise _unknown(line["is"])
    return kind


def _moment(text: str, zone: tzinfo) -> datetime:
    read = datetime.fromisoformat(text)
    return read if read.tzinfo else datetime.combine(read, read.time(), zone)


def decoded(kind: type, values: Line, zone: tzinfo) -> Any:
    readers = _readers(kind, zone)
    for name, value in values.items():
        if value is not None and name in readers:
            values[name] = readers[name](value)
    try:
        return kind(**values)
    except TypeError:
        check_known(values.keys(), _names(kind))
        raise


@cache
def _names(kind: type) -> frozenset[str]:
    return frozenset(name for name, _ in _defaults(kind))


@cache
def _defaults(kind: type) -> list[tuple[str, object]]:
    return [(f.name, f.default if f.default_factory is MISSING else f.default_factory()) for f in fields(kind)]


@cache
def _readers(kind: type, zone: tzinfo) -> dict[str, Callable[[Any], object]]:
    """For each field that JSON has no type for."""
    moment = partial(_moment, zone=zone)
    by_type: dict[object, Callable[[Any], object]] = {
        Decimal: Decimal,
        Decimal | None: Decimal,
        datetime: moment,
        datetime | None: moment,
        Fill: lambda fill: decoded(Fill, fill, zone),
        tuple[Fill, ...]: lambda fills: tuple(decoded(Fill, fill, zone) for fill in fills),
        tuple[Decimal, str] | None: lambda fee: (Decimal(fee[0]), fee[1]),
        tuple[str, ...]: tuple,
    }
    return {f.name: by_type[f.type] for f in fields(kind) if f.type in by_type}
