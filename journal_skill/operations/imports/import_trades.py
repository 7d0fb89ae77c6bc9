"""Importing a file of trades or fills."""

import hashlib
import re
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated, Literal, TypedDict, Unpack

from ...analytics.wording import counted
from ...importers import registry
from ...importers.parsing import cells, records
from ...importers.parsing.source import Source
from ...importers.reconcile import earlier_reading, merge_with_account
from ...importers.reconcile.add_statement import Addition, intake, parts_of
from ...importers.reconcile.build_trades import BuiltTrade
from ...model.errors import invalid
from ...model.imports.imported import Import, ImportLog, Origin, TreatAs, related_to, symbol_of
from ...model.instruments.currencies import currency_code
from ...model.names import STATEMENTS, fold, safe_name
from ...model.statement import SHEET, Statement
from ...model.values import parse_time
from ...store.imports import import_log, sheet_layouts
from ...store.private import guard
from ...store.store import Changes
from ..accounts.rules_broken import rules_broken
from ..arguments import Name
from ..context import Context
from ..pages.attaching import from_base64, read_outside
from ..registry import operation
from . import (
    exported_before,
    import_accounts,
    import_earlier_sheets,
    import_effects,
    import_notes,
    import_pages,
    import_proof,
    import_reply,
    relabelled,
)
from .import_reply import Imported
from .unnamed_currency import UnnamedCurrency, of_account


class Options(TypedDict, total=False):
    account: Annotated[Name, "Default: the file's"]
    timezone: Annotated[Name, "Of the file's clock, e.g. Europe/Athens or UTC+2"]
    columns: Annotated[dict[str, str], "For a sheet: heading to property"]
    date_order: Literal["dmy", "mdy"]
    decimal_mark: Literal[".", ","]
    symbol: Annotated[Name, "If the file has none"]
    date: Annotated[Name, "If it has only times of day"]
    currency: Annotated[Name, "If it names none"]
    treat_as: Annotated[TreatAs, "If a refusal asks"]
    dry_run: Annotated[bool, "Show the mapping and result; change nothing"]
    accept_difference: Annotated[bool, "Only if the user says so: save though the file's own result differs"]
    reread: Annotated[bool, "Add what an earlier version missed in it"]


CORRECTING = frozenset(
    {"account", "timezone", "columns", "date_order", "decimal_mark", "symbol", "date", "currency", "treat_as"}
)
"""The options with which a file may be imported again to put something right."""


@operation(writes=True, destructive=True)
def import_trades(ctx: Context, path: Annotated[str, "A file on this machine"], **options: Unpack[Options]) -> Imported:
    """Import a broker's statement, or a CSV or workbook of trades or fills. Finds the format, adds only
    what is new, and keeps what people wrote."""
    kept = path.startswith("raw/") and ctx.store.is_file(ctx.store.inside(path))
    file, data = (PurePosixPath(path), ctx.store.read(path) or b"") if kept else read_outside(path)
    return import_bytes(ctx, file.name, data, **options)


@operation(writes=True, destructive=True, mcp=False)
def import_content(
    ctx: Context,
    name: Annotated[Name, "The file's name"],
    content: Annotated[str, "Its text, or its bytes in base64"],
    base64: bool = False,
    **options: Unpack[Options],
) -> Imported:
    """As import_trades, for a file that is sent and not named."""
    data = from_base64(content) if base64 else content.encode()
    guard.check_file(name, data)
    return import_bytes(ctx, name, data, **options)


def import_bytes(ctx: Context, name: str, data: bytes, **options: Unpack[Options]) -> Imported:
    """One commit that keeps the file in raw/statements, or none if the file has nothing new."""
    ctx.progress("Reading the file", 0, 1)
    statement, source = _read(ctx, name, data, options)
    digest = hashlib.sha256(data).hexdigest()[:16]
    items = [*statement.items(), *(cancellation.execution for cancellation in statement.cancellations)]
    log = import_log.read(ctx.store, related_to(map(symbol_of, items)))
    known = exported_before.take_out(ctx, statement, log, digest)
    kept = _place(ctx, name, data, digest, log)
    file = Origin(
        source=kept,
        digest=digest,
        format=statement.format,
        account=options.get("account"),
        zone_assumed=source.zone_assumed,
        zone=options.get("timezone"),
    )
    import_earlier_sheets.refuse_misread(ctx, log, file, source)
    addition = intake(log, _to_import(ctx, log, statement, file, options, synced=records.is_synced(source)))
    added, keys = addition.added, addition.keys
    ctx.progress("Matching fills", 0, 1)
    change = import_effects.rebuilt(ctx, log, added, keys)
    built = [found for found in change.after.trades if not keys.isdisjoint(found.keys)]
    currency = UnnamedCurrency(ctx, built, statement)
    outcome = import_pages.reconcile(ctx, change, log, added, keys, currency)
    rates = merge_with_account.rates_by_account(statement, addition.origins)
    accounts = import_accounts.reconcile(ctx, log, added, rates, statement.currency)
    notes = [
        *import_notes.on_earlier_files(addition.findings),
        *import_notes.on_file(statement, next(iter(addition.origins), file), ctx.zone),
        *import_notes.on_trades(built),
        *import_notes.on_charges(statement, [entry for entry in change.after.loose if entry.key in keys]),
    ]
    if held_back := _waits_for_reread(log, addition, file, options):
        notes[:0] = import_notes.on_fresh_reading(outcome, accounts)
        outcome = import_pages.PageChanges(unchanged=outcome.unchanged + outcome.updated, deleted=outcome.deleted)
    outcome.unchanged += known
    shown = [found._replace(trade=currency.likely(found.trade)) for found in built]
    reply = import_reply.describe(ctx, statement, outcome, shown, [*notes, *import_notes.on_pages(outcome)])
    unasked = not (held_back or options.get("dry_run") or options.get("accept_difference"))
    if unasked and added.entries:
        import_proof.refuse_uneven_orders(log, addition, built)
    import_proof.add(ctx, reply, statement, addition, built, refuse=unasked and bool(added.entries))
    if options.get("dry_run"):
        import_reply.add_asks(reply, timezone=file.zone_assumed, treat_as=addition.findings.outdated, reread=held_back)
        return import_reply.previewed(ctx, reply, statement, built)
    if held_back:
        return reply
    changes = {**outcome.changes, **accounts.pages, **import_log.written(ctx.store, log, added, addition.made)}
    changes |= sheet_layouts.written(ctx.store, statement.layout)
    return _committed(ctx, reply, changes, kept, data, built) if changes else reply


def _to_import(
    ctx: Context, log: ImportLog, statement: Statement, file: Origin, options: Options, *, synced: bool
) -> Import:
    parts = [import_accounts.as_set_up(ctx, log, rows) for rows in parts_of(log, statement, file)]
    return Import(
        parts=parts,
        treat_as=options.get("treat_as"),
        afresh=earlier_reading.was_read_earlier(log, file.digest) or options.get("reread", False),
        synced=synced,
        relabelled=relabelled.into(ctx, log, (file.account or rows[0].origin.stated_account for rows in parts)),
    )


def _waits_for_reread(log: ImportLog, addition: Addition, file: Origin, options: Options) -> bool:
    """Importing a file again changes nothing, even where an earlier version saw less in it."""
    if options.get("reread"):
        return False
    if earlier_reading.was_read_earlier(log, file.digest):
        return CORRECTING.isdisjoint(options) or earlier_reading.only_reads_more(log, addition.added)
    return (
        file.format != SHEET
        and earlier_reading.only_reads_more(log, addition.added)
        and earlier_reading.repeats_earlier_files(log, addition.added, addition.keys)
    )


def _committed(
    ctx: Context, reply: Imported, changes: Changes, kept: str, data: bytes, built: list[BuiltTrade]
) -> Imported:
    ctx.progress("Committing", 0, 1)
    counts = counted(reply["imported"], "new trade") + (f", {reply['updated']} updated" if reply["updated"] else "")
    changes = changes if ctx.store.is_file(kept) else {**changes, kept: data}
    saved = ctx.commit(f"Import {PurePosixPath(kept).name}: {counts}", changes)
    broken = rules_broken(ctx, (found.trade.account for found in built), changes)
    return {**reply, "notes": [*broken, *reply["notes"]], "source": kept, **saved.reply()}


def _read(ctx: Context, name: str, data: bytes, options: Options) -> tuple[Statement, Source]:
    given = options.get("timezone")
    if (zone := cells.zone(given) if given else None) is None and given:
        raise invalid(f"{given!r} is not a time zone. Use a name such as Europe/Athens, or an offset such as UTC+2.")
    currency = currency_code(options.get("currency", ""))
    if currency and not re.fullmatch(r"[A-Z][A-Z0-9]{2,5}", currency):
        raise invalid(f"{currency!r} is not a currency. Use its code, such as USD or INR.")
    source = Source(
        name,
        data,
        ctx.zone,
        zone,
        options.get("columns", {}),
        options.get("date_order"),
        options.get("decimal_mark"),
        symbol=cells.symbol(options.get("symbol", "")) or None,
        date=parse_time(options["date"], ctx.zone, "date").date() if "date" in options else None,
        currency=currency or None,
        usual_currency=lambda stated: of_account(ctx, options.get("account") or stated) or ctx.settings.base_currency,
        remembered=partial(sheet_layouts.read, ctx.store),
    )
    return registry.read(source), source


def _place(ctx: Context, name: str, data: bytes, digest: str, log: ImportLog) -> str:
    """Where the file is kept, or will be. Sources never change, so another of the same name gets a mark."""
    if known := next((origin.source for origin in log.origins.values() if origin.digest == digest), None):
        return ctx.store.inside(known)
    file = PurePosixPath(name.replace("\\", "/"))
    stem = safe_name(file.stem.encode()[:120].decode(errors="ignore"))
    suffix = file.suffix.lower() if re.fullmatch(r"\.(?!md$)[a-z0-9]{1,8}", file.suffix.lower()) else ".txt"
    path = f"{STATEMENTS}{stem}{suffix}"
    twin = next((other for other in ctx.store.index.namesakes(path) if fold(other) == fold(path)), None)
    if twin is None or ctx.store.read(twin) == data:
        return twin or path
    return f"{STATEMENTS}{stem}-{digest[:8]}{suffix}"
