"""Stopping an export that would count twice beside one that an earlier version took for somebody's own sheet."""

from dataclasses import replace

from ...importers import registry
from ...importers.parsing.source import Source
from ...importers.reconcile import earlier_sheets
from ...importers.reconcile.add_statement import parts_of
from ...model.errors import JournalError, invalid
from ...model.imports.imported import ImportLog, Origin, file_name
from ...model.statement import SHEET
from ..context import Context


def refuse_misread(ctx: Context, log: ImportLog, file: Origin, source: Source) -> None:
    sheets = earlier_sheets.not_read_since(log)
    if file.format == SHEET or file.digest in {sheet.digest for sheet in sheets}:
        return
    if misread := sorted({sheet.source for sheet in sheets if _is_misread(ctx, log, sheet, file, source)}):
        raise invalid(
            f"An earlier version read {', '.join(misread[:5])} as a sheet, so this file's trades could count twice. "
            "Import that again with reread, and then this file."
        )


def _is_misread(ctx: Context, log: ImportLog, sheet: Origin, file: Origin, source: Source) -> bool:
    """It is of this file's broker, and its rows were logged otherwise than they are read now."""
    data = ctx.store.read(ctx.store.inside(sheet.source))
    if not data:
        return False
    kept = replace(source, name=file_name(sheet), data=data)
    try:
        if registry.claimants(kept) != registry.claimants(source):
            return False
    except JournalError:
        return False
    try:
        return not earlier_sheets.is_as_logged(log, sheet, parts_of(log, registry.read(kept), file))
    except JournalError:
        return True
