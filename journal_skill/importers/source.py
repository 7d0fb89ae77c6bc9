"""A file to import, and the ways to look at it: as text, as rows of cells, and as tables."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from itertools import islice
from typing import Literal

from ..model.errors import JournalError, invalid
from .cells import Mark, Order, Row, key
from .table import Table

LARGEST_FILE = 100 * 2**20
HEAD = 65_536
HEADER_WITHIN = 100
SEPARATORS = ",;\t|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DATABASE = b"SQLite format 3\0"


@dataclass
class Source:
    name: str
    data: bytes
    journal_zone: tzinfo
    timezone: tzinfo | None = None
    """The zone of the file's clock, if the user gave one."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The user's reading of a sheet: for a column's heading, the property that it holds."""
    date_order: Order | None = None
    decimal_mark: Mark | None = None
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
        if self.head.lstrip().startswith("<"):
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

    def table(self, *headings: str) -> Table | None:
        """The rest of the sheet under the first row, near its top, that has all these headings."""
        wanted = set(map(key, headings))
        for sheet, at, found in self._tops:
            if wanted <= found:
                return self.table_at(sheet, at)
        return None

    def table_at(self, sheet: list[Row], at: int) -> Table:
        """The rows under `sheet[at]`, without repeats of that header."""
        header = sheet[at]
        return Table(self, header, [row for row in sheet[at + 1 :] if row.cells != header.cells])

    def tops(self) -> Iterator[tuple[list[Row], int]]:
        """Each place where a header may be."""
        return ((sheet, at) for sheet in self.sheets for at in range(min(len(sheet), HEADER_WITHIN)))

    def error(self, row: Row | int, problem: str) -> JournalError:
        """A refusal that names the file and the row. `problem` says what to do next."""
        return invalid(f"{self.name}, row {row if isinstance(row, int) else row.number}: {problem}")

    @cached_property
    def _tops(self) -> list[tuple[list[Row], int, set[str]]]:
        return [(sheet, at, set(map(key, sheet[at].cells))) for sheet, at in self.tops()]


def check_size(name: str, size: int) -> None:
    if size > LARGEST_FILE:
        raise invalid(f"{name} is over {LARGEST_FILE >> 20} MB. Export shorter periods, and import them one by one.")
