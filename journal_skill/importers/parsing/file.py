"""A file to import, with what the user has said of it, as text and as rows of cells."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from ...model.errors import Asks, JournalError, invalid
from .cells import Mark, Order, Row

LARGEST_FILE = 100 * 2**20
HEAD = 65_536
SEPARATORS = ",;\t|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DATABASE = b"SQLite format 3\0"


@dataclass
class File:
    name: str
    data: bytes
    journal_zone: datetime.tzinfo
    timezone: datetime.tzinfo | None = None
    """The zone of the file's clock, if the user gave one."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The user's reading of a sheet: for a column's heading, the property that it holds."""
    date_order: Order | None = None
    decimal_mark: Mark | None = None
    symbol: str | None = None
    """In capitals. This, `date` and `currency` are the user's word for a file that does not say."""
    date: datetime.date | None = None
    """The day of rows that have only a time of day."""
    currency: str | None = None
    """In capitals. The registry gives it to each amount for which the reader found none."""
    usual_currency: Callable[[str | None], str] = field(default=lambda account: "USD")
    """That of the account into which rows go, by the file's name for it, or else the journal's."""
    remembered: Callable[[str], Mapping[str, str]] = field(default=lambda layout: {})
    """The `columns` that were given for an earlier sheet, by the name of its layout."""
    zone_assumed: bool = field(default=False, init=False)
    """Whether a time of day had to be read on the journal's clock."""

    def __post_init__(self) -> None:
        check_size(self.name, len(self.data))

    @cached_property
    def kind(self) -> Literal["workbook", "html", "xml", "json", "binary", "csv"]:
        if self.data.startswith(WORKBOOKS):
            return "workbook"
        if "\0" in self.head or self.data.startswith((b"%PDF", DATABASE)):
            return "binary"
        if re.match(r'\s*(\{\s*["}]|\[\s*[]{])', self.head):
            return "json"
        if re.match(r"\s*<(?!DATE>)", self.head):  # MetaTrader heads its bars <DATE>, <TIME> and so on
            return "html" if re.search(r"<(html|table)\b", self.head, re.IGNORECASE) else "xml"
        return "csv"

    @cached_property
    def text(self) -> str:
        """Empty for a workbook or a database."""
        from bs4.dammit import UnicodeDammit

        if not self.data or self.data.startswith((*WORKBOOKS, DATABASE)):
            return ""
        return UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""

    @cached_property
    def head(self) -> str:
        """The start of the text, which is enough to identify a format by."""
        return self.text[:HEAD]

    @cached_property
    def separator(self) -> str:
        """Of a CSV: the one that cuts the most lines into the same, largest number of cells."""

        def evenness(separator: str) -> int:
            lines = islice(csv.reader(io.StringIO(self.head, newline=""), delimiter=separator), 200)
            return max((n * (width - 1) for width, n in Counter(map(len, lines)).items()), default=0)

        if stated := re.match(r'"?sep=(.)', self.head):
            return stated[1]
        return max(SEPARATORS, key=evenness) if self.kind == "csv" else ","

    @cached_property
    def sheets(self) -> list[list[Row]]:
        """The rows of each sheet, with cells trimmed and empty rows left out. A CSV is one sheet, and so
        are all the tables of a web page. Other kinds of file have none."""
        from . import grids

        if self.kind == "workbook":
            return grids.workbook(self.name, self.data)
        if self.kind == "html":
            return [grids.web_page(self.name, self.text)]
        return [grids.separated(self.name, self.text, self.separator)] if self.kind == "csv" else []

    @cached_property
    def rows(self) -> list[Row]:
        return [row for sheet in self.sheets for row in sheet]

    def error(self, row: Row | int, problem: str, asks: Asks | None = None) -> JournalError:
        """A refusal that names the file and the row. `problem` says what to do next."""
        return invalid(f"{self.name}, row {row if isinstance(row, int) else row.number}: {problem}", asks)


def check_size(name: str, size: int) -> None:
    if size > LARGEST_FILE:
        raise invalid(f"{name} is over {LARGEST_FILE >> 20} MB. Export shorter periods, and import them one by one.")
