"""The records of the log of imports, as JSON."""

from collections.abc import Callable, Set
from dataclasses import MISSING, fields
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import cache
from typing import Any

import orjson

from ...model.account import Transfer
from ...model.fill import Fill
from ...model.imported import LoggedItem, Origin
from ...model.statement import Charge, Execution
from ...model.trade import Trade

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
    if (kind := KINDS.get(line["is"])) is None:
        raise _unknown(line["is"])
    overruled = tuple(decoded(kind, item, zone) for item in line["overruled"]) if "overruled" in line else ()
    return LoggedItem(line["key"], origin, decoded(kind, line["item"], zone), line["rank"], line.get("void"), overruled)


def day_of(line: Line) -> str:
    item = line["item"].get("fill") or line["item"]
    return str(item.get("time") or item.get("opened") or item["closed"])[:10]


def decoded(kind: type, values: Line, zone: tzinfo) -> Any:
    readers = _readers(kind, zone)
    for name, value in values.items():
        if value is not None and name in readers:
            values[name] = readers[name](value)
    try:
        return kind(**values)
    except TypeError:
        check_known(values.keys(), {name for name, _ in _defaults(kind)})
        raise


@cache
def _defaults(kind: type) -> list[tuple[str, object]]:
    return [(f.name, f.default if f.default_factory is MISSING else f.default_factory()) for f in fields(kind)]


@cache
def _readers(kind: type, zone: tzinfo) -> dict[str, Callable[[Any], object]]:
    """For each field that JSON has no type for."""

    def moment(text: str) -> datetime:
        read = datetime.fromisoformat(text)
        return read if read.tzinfo else datetime.combine(read, read.time(), zone)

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
