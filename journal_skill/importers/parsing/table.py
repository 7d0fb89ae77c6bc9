"""A header and its rows, read a column at a time."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from ...model.errors import Asks, JournalError
from . import cells
from .cells import Mark, Order, Row, Unsettled
from .file import File

LONGEST_NAME = 200
T = TypeVar("T")
Column = str | int | tuple[str, ...] | None
"""A heading in any spelling, a position, or several headings of which the first that exists counts."""


class Table:
    """Each reader gives one value for each of `rows`. A column that does not exist is all blanks."""

    def __init__(self, source: File, header: Row, rows: list[Row]) -> None:
        self.source, self.header, self.rows = source, header, rows
        self._positions = {cells.key(name): at for at, name in reversed(list(enumerate(header.cells)))}

    def position(self, column: Column) -> int | None:
        if column is None or isinstance(column, int):
            return column
        names = map(cells.key, (column,) if isinstance(column, str) else column)
        return next((self._positions[name] for name in names if name in self._positions), None)

    def has(self, *columns: Column) -> bool:
        return all(self.position(column) is not None for column in columns)

    def only(self, rows: Iterable[Row]) -> "Table":
        return Table(self.source, self.header, list(rows))

    def split(self, column: Column, test: Callable[[str], object]) -> tuple["Table", "Table"]:
        """The rows whose cell passes the test, and the others."""
        at = self.position(column)
        passed: list[Row] = []
        failed: list[Row] = []
        for row in self.rows:
            (passed if test(row.cell(at)) else failed).append(row)
        return self.only(passed), self.only(failed)

    def texts(self, column: Column) -> list[str]:
        at = self.position(column)
        return [row.cell(at) for row in self.rows]

    def cell(self, row: Row, column: Column) -> str:
        return row.cell(self.position(column))

    def named(self, row: Row, column: Column) -> str:
        """A symbol, in capitals and on one line."""
        text = row.cell(self.position(column))
        if len(text) > LONGEST_NAME or not (symbol := cells.symbol(text)):
            raise self.error(row, column, text, "which is no symbol. Correct it, or remove the row")
        return symbol

    def numbers(self, column: Column, texts: Sequence[str] | None = None) -> list[Decimal | None]:
        """`texts` stands in for the column's cells, where they had to be cut up first."""
        texts = self.texts(column) if texts is None else texts
        mark = self._mark(texts)
        values = []
        for row, text in zip(self.rows, texts, strict=True):
            try:
                values.append(cells.number(text, mark))
            except Unsettled:
                why = 'which could have a decimal point or a decimal comma. Give decimal_mark "." or ","'
                raise self.error(row, column, text, why, {"decimal_mark": None}) from None
            except ValueError:
                raise self.error(row, column, text, "which is not a number. Correct or clear it") from None
        return values

    def amounts(self, column: Column, texts: Sequence[str] | None = None) -> list[Decimal]:
        """As `numbers`, where a blank is refused."""
        return self._filled(column, self.numbers(column, texts))

    def moments(
        self,
        column: Column,
        texts: Sequence[str] | None = None,
        *,
        zone: tzinfo | None = None,
        order: Order | None = None,
    ) -> list[datetime | None]:
        """A time is in the zone that its cell states, else in `zone`, else in the user's, else in the
        journal's. A bare date is a day of the journal's. `order` is what the format always uses: dates
        that prove another, as after a spreadsheet program has saved them, outrank it."""
        source = self.source
        texts = self.texts(column) if texts is None else texts
        doubtful = any(not text[:4].isdigit() for text in texts if text)
        proven = (cells.date_orders(texts) or self._orders) if doubtful else set()
        order = source.date_order or (next(iter(proven)) if len(proven) == 1 else None if proven else order)
        zone = zone or source.timezone
        values = []
        for row, text in zip(self.rows, texts, strict=True):
            try:
                value = cells.moment(text, order)
            except Unsettled:
                why = "and the file does not settle whether the day or the month is first. Give date_order dmy or mdy"
                raise self.error(row, column, text, why, {"date_order": None}) from None
            except ValueError:
                raise self.error(row, column, text, "which is not a date. Write it like 2026-03-02 09:30") from None
            if value and not value.tzinfo:
                timed = bool(value.hour or value.minute or cells.has_clock(text))
                source.zone_assumed |= timed and not zone
                value = value.replace(tzinfo=zone if zone and timed else source.journal_zone)
            values.append(value)
        return values

    def times(
        self,
        column: Column,
        texts: Sequence[str] | None = None,
        *,
        zone: tzinfo | None = None,
        order: Order | None = None,
    ) -> list[datetime]:
        """As `moments`, where a blank is refused."""
        return self._filled(column, self.moments(column, texts, zone=zone, order=order))

    def error(self, row: Row, column: Column, text: str, why: str, asks: Asks | None = None) -> JournalError:
        name = self.header.cell(self.position(column)) or (column[0] if isinstance(column, tuple) else column)
        return self.source.error(row, f"{str(name)[:60]} is {repr(text[:60]) if text else 'empty'}, {why}.", asks)

    def _filled(self, column: Column, values: Sequence[T | None]) -> list[T]:
        for row, value in zip(self.rows, values, strict=True):
            if value is None:
                raise self.error(row, column, "", "and is needed. Fill it in, or remove the row")
        return [value for value in values if value is not None]

    def _mark(self, texts: Sequence[str]) -> Mark | None:
        """By the column, else by the table. With no proof, a point is decimal unless semicolons suggest otherwise."""
        if self.source.decimal_mark:
            return self.source.decimal_mark
        proven = cells.decimal_marks(texts) or self._marks
        if not proven and self.source.separator != ";" and not any("," in text for text in texts):
            return "."
        return next(iter(proven)) if len(proven) == 1 else None

    @cached_property
    def _marks(self) -> set[Mark]:
        return cells.decimal_marks(cell for row in self.rows[:1000] for cell in row.cells)

    @cached_property
    def _orders(self) -> set[Order]:
        return cells.date_orders(cell for row in self.rows for cell in row.cells if len(cell) > 5)
