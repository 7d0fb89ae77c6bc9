"""Importing a file of trades or fills."""

import hashlib
import re
from functools import cache
from pathlib import PurePosixPath
from typing import Annotated, Literal, TypedDict, Unpack

from ...importers import registry
from ...importers.parsing import cells
from ...importers.parsing.source import Source
from ...importers.reconcile.add_statement import intake
from ...importers.reconcile.build_trades import match, rematch
from ...model.errors import invalid
from ...model.imported import ImportLog, Origin, symbol_of
from ...model.instruments.instrument import instrument
from ...model.names import STATEMENTS, fold, safe_name
from ...model.statement import Statement
from ...store.pages import import_log
from ..arguments import Name
from ..context import Context
from ..pages.attaching import from_base64, read_outside
from ..registry import Reply, operation
from ..trades import transfers
from . import import_pages, import_reply


class Options(TypedDict, total=False):
    account: Annotated[Name, "Default: the file's"]
    timezone: Annotated[Name, "Of the file's clock, e.g. Europe/Athens or UTC+2"]
    columns: Annotated[dict[str, str], "For a sheet: heading to property"]
    date_order: Literal["dmy", "mdy"]
    decimal_mark: Literal[".", ","]
    dry_run: Annotated[bool, "Show the mapping and result; change nothing"]


@operation(writes=True)
def import_trades(ctx: Context, path: Annotated[str, "A file on this machine"], **options: Unpack[Options]) -> Reply:
    """Import a broker's statement, or a CSV or workbook of trades or fills. Finds the format, adds only
    what is new, and keeps what people wrote."""
    kept = path.startswith("raw/") and ctx.store.is_file(ctx.store.inside(path))
    file, data = (PurePosixPath(path), ctx.store.read(path) or b"") if kept else read_outside(path)
    return import_bytes(ctx, file.name, data, **options)


@operation(writes=True, mcp=False)
def import_content(
    ctx: Context,
    name: Annotated[Name, "The file's name"],
    content: Annotated[str, "Its text, or its bytes in base64"],
    base64: bool = False,
    **options: Unpack[Options],
) -> Reply:
    """As import_trades, for a file that is sent and not named."""
    data = from_base64(content) if base64 else content.encode()
    return import_bytes(ctx, name, data, **options)


def import_bytes(ctx: Context, name: str, data: bytes, **options: Unpack[Options]) -> Reply:
    """One commit that keeps the file in raw/statements, or none if the file has nothing new."""
    ctx.progress("Reading the file", 0, 1)
    statement, zone_assumed = _read(ctx, name, data, options)
    digest = hashlib.sha256(data).hexdigest()[:16]
    log = _log(ctx, statement, digest)
    kept = _place(ctx, name, data, digest, log)
    file = Origin(
        source=kept, digest=digest, format=statement.format, account=options.get("account"), zone_assumed=zone_assumed
    )
    added, keys, alone = intake(log, statement, file)
    ctx.progress("Matching fills", 0, 1)
    change = rematch(log, added, keys, ctx.zone)
    outcome = import_pages.reconcile(ctx, change, log.pages, keys)
    trades = [matched for matched in change.after.trades if not keys.isdisjoint(matched.keys)]
    loose = [entry for entry in change.after.loose if entry.key in keys]
    reply = import_reply.describe(ctx, statement, file, outcome, trades, loose)
    if statement.stated_net is not None:
        by_itself = match(alone, ctx.zone).trades if log.entries else trades
        reply |= import_reply.checked(statement.stated_net, by_itself)
    if options.get("dry_run"):
        return reply | import_reply.preview(ctx, statement, trades) | {"committed": False, "commit": None}
    added.pages = outcome.pages
    changes: dict[str, str | bytes | None] = {
        **outcome.changes,
        **transfers.imported(ctx, log, added, statement.currency),
    }
    changes |= import_log.written(ctx.store, added, digest[:8])
    if not changes:
        return reply | {"committed": False, "commit": None}
    if not ctx.store.is_file(kept):
        changes[kept] = data
    ctx.progress("Committing", 0, 1)
    counts = f"{outcome.imported} new trades" + (f", {outcome.updated} updated" if outcome.updated else "")
    return reply | {"source": kept} | ctx.commit(f"Import {PurePosixPath(kept).name}: {counts}", changes).reply()


def _read(ctx: Context, name: str, data: bytes, options: Options) -> tuple[Statement, bool]:
    given = options.get("timezone")
    if (zone := cells.zone(given) if given else None) is None and given:
        raise invalid(f"{given!r} is not a time zone. Use a name such as Europe/Athens, or an offset such as UTC+2.")
    source = Source(
        name, data, ctx.zone, zone, options.get("columns", {}), options.get("date_order"), options.get("decimal_mark")
    )
    return registry.read(source), source.zone_assumed


def _log(ctx: Context, statement: Statement, digest: str) -> ImportLog:
    """What has been imported of these instruments, of this very file, and of accounts as a whole."""
    families = {instrument(symbol).family for symbol in set(map(symbol_of, statement.items())) if symbol}
    related = cache(lambda symbol: symbol is None or instrument(symbol).family in families)
    return import_log.read(ctx.store, lambda symbol, origin: related(symbol) or origin.digest == digest)


def _place(ctx: Context, name: str, data: bytes, digest: str, log: ImportLog) -> str:
    """Where the file is kept, or will be. Sources never change, so another of the same name gets a mark."""
    if known := next((origin.source for origin in log.origins if origin.digest == digest), None):
        return ctx.store.inside(known)
    file = PurePosixPath(name.replace("\\", "/"))
    stem = safe_name(file.stem.encode()[:120].decode(errors="ignore"))
    suffix = file.suffix.lower() if re.fullmatch(r"\.(?!md$)[a-z0-9]{1,8}", file.suffix.lower()) else ".txt"
    path = f"{STATEMENTS}{stem}{suffix}"
    twin = next((other for other in ctx.store.index.namesakes(path) if fold(other) == fold(path)), None)
    if twin is None or ctx.store.read(twin) == data:
        return twin or path
    return f"{STATEMENTS}{stem}-{digest[:8]}{suffix}"
