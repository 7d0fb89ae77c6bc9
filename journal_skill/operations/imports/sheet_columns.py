"""Showing a sheet's columns before it is imported."""

from functools import partial
from typing import Annotated, TypedDict

from ...importers.parsing.source import Source
from ...importers.sheet_outline import SheetColumn, outline
from ...store.imports import sheet_layouts
from ...store.private import guard
from ..arguments import Name
from ..context import Context
from ..pages.attaching import from_base64
from ..registry import operation


class SheetOutline(TypedDict):
    columns: list[SheetColumn]


@operation(mcp=False)
def get_sheet_columns(
    ctx: Context,
    name: Annotated[Name, "The file's name"],
    content: Annotated[str, "Its bytes in base64"],
    columns: Annotated[dict[str, str] | None, "As for import_trades"] = None,
) -> SheetOutline:
    """Each column of a CSV or workbook, with its first cells and what it is taken to hold."""
    guard.check_file(name, data := from_base64(content))
    source = Source(name, data, ctx.zone, columns=columns or {}, remembered=partial(sheet_layouts.read, ctx.store))
    return {"columns": outline(source)}
