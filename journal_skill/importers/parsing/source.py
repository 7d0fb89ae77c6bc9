"""What a format's reader is given: a file, in which it finds its tables."""

from collections.abc import Iterator
from functools import cached_property

from .cells import Row, key
from .file import File
from .table import Table

HEADER_WITHIN = 100


class Source(File):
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

    @cached_property
    def _tops(self) -> list[tuple[list[Row], int, set[str]]]:
        return [(sheet, at, set(map(key, sheet[at].cells))) for sheet, at in self.tops()]
