"""The top of a sheet and how each column is read, for choosing what the columns hold."""

from typing import TypedDict

from ..model.errors import JournalError
from ..model.statement import SHEET, Statement
from .parsing.source import HEADER_WITHIN, Source
from .parsing.table import Table
from .spreadsheet import headings, mapping, sheet_rows

FIRST_ROWS, LONGEST_CELL, MOST_COLUMNS = 3, 60, 100


class SheetColumn(TypedDict):
    heading: str
    """As `columns` names it."""
    cells: list[str]
    holds: str
    """As `columns` says it: a thing that the importer knows, `property` or `ignore`."""


def outline(source: Source) -> list[SheetColumn]:
    """Empty for a file that has no rows."""
    if not source.rows:
        return []
    table = _table(source)
    found, own = headings.roles(table, mapping.understood(table, mapping.layout(table).columns).columns)
    holds = dict.fromkeys(own, mapping.KEEP) | {at: role for role, ats in found.items() for at in ats}
    rows = table.rows[:FIRST_ROWS]
    return [
        SheetColumn(
            heading=mapping.label(table, at),
            cells=[row.cell(at)[:LONGEST_CELL] for row in rows],
            holds=holds.get(at, "ignore"),
        )
        for at in range(min(max(len(row.cells) for row in (table.header, *rows)), MOST_COLUMNS))
        if table.header.cell(at) or at in holds
    ]


def _table(source: Source) -> Table:
    """Where no heading is known, the header is taken to be the first of the fullest rows."""
    try:
        return sheet_rows.find_table(source, Statement(format=SHEET))
    except JournalError:
        sheet = next(filter(None, source.sheets))
        filled = [sum(map(bool, row.cells)) for row in sheet[:HEADER_WITHIN]]
        return source.table_at(sheet, filled.index(max(filled)))
