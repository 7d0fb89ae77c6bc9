"""A table as a CSV or a workbook, in which no text can be taken for a formula."""

import csv
import io
from collections.abc import Callable
from decimal import Decimal

from ...importers.exported import guarded
from .export_rows import LONGEST_CELL, Cell

Table = list[list[Cell]]


def as_csv(table: Table) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_in_csv, row) for row in table)
    return text.getvalue().encode("utf-8-sig")


def _in_csv(cell: Cell) -> Cell:
    return guarded(cell[:LONGEST_CELL]) if isinstance(cell, str) else f"{cell:f}" if isinstance(cell, Decimal) else cell


def as_workbook(table: Table) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def typed(value: Cell) -> object:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value[:LONGEST_CELL]))
        cell.data_type = "s"
        if guarded(value) != value:
            cell.quotePrefix = True  # it stays text when someone edits the cell
        return cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Trades")
    sheet.freeze_panes = "A2"
    for row in table:
        sheet.append(list(map(typed, row)))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


WRITERS: dict[str, Callable[[Table], bytes]] = {".csv": as_csv, ".xlsx": as_workbook}
