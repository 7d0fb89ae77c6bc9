"""The log of imports: one file for each, with what it added, as lines of JSON.

No answer is read from it. It lets the next import tell what a file repeats, and what on a page is
someone's correction. A file is written once and never changed, so `undo` and git merges need no care.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import MISSING, fields
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import cache
from typing import Any

import orjson

from ...model.account import Transfer
from ...model.errors import JournalError, invalid
from ...model.fill import Fill
from ...model.imported import ImportLog, LoggedItem, Origin
from ...model.statement import Charge, Execution
from ...model.trade import Trade
from ..index import import_queries
from ..paths import IMPORTS, TRADES
from ..store import Store

FOLDER = IMPORTS
KINDS: dict[str, type] = {"fill": Execution, "trade": Trade, "charge": Charge, "transfer": Transfer}
NAMES = {kind: name for name, kind in KINDS.items()}
LINES_A_FILE = 100_000
VERSION = 2
"""On each file's first line. A file with none is of version 1."""
LINE_FIELDS = frozenset({"version", "origin", "page", "anchor", "key", "rank", "is", "item", "dropped"})


class _Newer(Exception):
    """Says what gave it away."""


def read(store: Store, wanted: Callable[[str | None, Origin], bool]) -> ImportLog:
    """With the entries whose origin, and whose trade's symbol, are wanted. A transfer is in no trade."""
    store.require_downloaded(FOLDER, TRADES)
    log = ImportLog()
    for path in import_queries.log_files(store.index, FOLDER):
        try:
            with open(store.full(path), "rb") as lines:
                _read_lines(map(orjson.loads, lines), log, wanted, store.settings.zone)
        except _Newer as newer:
            raise JournalError(
                "newer_format",
                f"{path} was written by a newer version of journal-skill ({newer}). Upgrade journal-skill.",
            ) from None
        except (ValueError, LookupError, TypeError, ArithmeticError, AttributeError):
            raise invalid(f"{path} has been damaged. Restore it with git, or delete it.") from None
    return log


def written(store: Store, added: ImportLog, name: str) -> dict[str, bytes]:
    """The new files. They sort after the others, and a long import takes several."""
    last = (import_queries.log_files(store.index, FOLDER) or [FOLDER])[-1].removeprefix(FOLDER).partition("-")[0]
    first = int(last) + 1 if last.isdecimal() else 1
    heading = orjson.dumps({"version": VERSION}, option=orjson.OPT_APPEND_NEWLINE)
    contents: dict[str, bytearray] = defaultdict(lambda: bytearray(heading))
    for number, line in enumerate(_lines(added, store.settings.zone)):
        contents[f"{FOLDER}{first + number // LINES_A_FILE:06}-{name}.jsonl"] += line
    return {path: bytes(content) for path, content in contents.items()}


def _read_lines(
    lines: Iterable[dict[str, Any]], log: ImportLog, wanted: Callable[[str | None, Origin], bool], zone: tzinfo
) -> None:
    for line in lines:
        if "version" in line and line["version"] > VERSION:
            raise _Newer(f"its version is {line['version']}, and this one reads up to {VERSION}")
        _check_known(line.keys(), LINE_FIELDS)
        if "origin" in line:
            log.origins.append(_decoded(Origin, line["origin"], zone))
        elif "page" in line:
            log.pages[line["anchor"]] = line["page"]
        elif "is" in line and wanted(None if line["is"] == "transfer" else line["item"].get("symbol"), log.origins[-1]):
            _check_known({line["is"]}, KINDS.keys())
            item = _decoded(KINDS[line["is"]], line["item"], zone)
            log.entries[line["key"]] = LoggedItem(line["key"], log.origins[-1], item, line["rank"])
        elif "version" not in line:
            log.entries.pop(line["key"], None)


def _check_known(names: Set[str], known: Set[str]) -> None:
    if not names <= known:
        raise _Newer(f"it has {min(names - known)[:40]!r}, which this one does not know")


def _lines(added: ImportLog, zone: tzinfo) -> Iterator[bytes]:
    def plain(value: Any) -> object:
        if (kind := value.__class__) in (Origin, Fill) or kind in NAMES:
            return {n: v for n, usual in _defaults(kind) if (v := getattr(value, n)) != usual}
        if isinstance(value, datetime):  # as on pages, a time on the journal's clock follows its setting
            return (value.replace(tzinfo=None) if value.tzinfo is zone and not value.fold else value).isoformat()
        return str(value)

    def line(**content: object) -> bytes:
        options = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_APPEND_NEWLINE
        return orjson.dumps(content, plain, options)

    origin = None
    for entry in added.entries.values():
        if entry.origin is not origin:
            yield line(origin=(origin := entry.origin))
        yield line(key=entry.key, rank=entry.rank, **{"is": NAMES[type(entry.item)]}, item=entry.item)
    yield from (line(key=key, dropped=True) for key in sorted(added.dropped))
    yield from (line(anchor=anchor, page=page) for anchor, page in added.pages.items())


@cache
def _defaults(kind: type) -> list[tuple[str, object]]:
    return [(f.name, f.default if f.default_factory is MISSING else f.default_factory()) for f in fields(kind)]


@cache
def _named(kind: type, content: type) -> frozenset[str]:
    return frozenset(f.name for f in fields(kind) if f.type in (content, content | None))


def _decoded(kind: type, values: dict[str, Any], zone: tzinfo) -> Any:
    for name in _named(kind, Decimal) & values.keys():
        values[name] = Decimal(values[name])
    for name in _named(kind, datetime) & values.keys():
        if values[name]:
            moment = datetime.fromisoformat(values[name])
            values[name] = moment if moment.tzinfo else moment.replace(tzinfo=zone)
    if "fill" in values:
        values["fill"] = _decoded(Fill, values["fill"], zone)
    if "fills" in values:
        values["fills"] = tuple(_decoded(Fill, fill, zone) for fill in values["fills"])
    if "other_fee" in values:
        values["other_fee"] = Decimal(values["other_fee"][0]), values["other_fee"][1]
    if "tags" in values:
        values["tags"] = tuple(values["tags"])
    try:
        return kind(**values)
    except TypeError:
        _check_known(values.keys(), {name for name, _ in _defaults(kind)})
        raise
