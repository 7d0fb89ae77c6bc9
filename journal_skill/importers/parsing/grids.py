"""Rows of cells from a CSV, a workbook or a web page."""

import codecs
import csv
import io
import pickle
import re
import zipfile
import zlib
from collections.abc import Iterable
from datetime import date, time

from ... import child_process
from ...model.errors import JournalError, invalid
from . import workbook_process
from .cells import Row, Typed

LARGEST_UNPACKED = 300 * 2**20
MOST_CELLS = 20_000_000
MOST_ROWS = 1_000_000
WIDEST_SPAN = 50
PATIENCE = 60
CELL_NAME = re.compile(rb"""\br\s*=\s*["']([A-Za-z]*)(\d{1,12})""")


def separated(name: str, text: str, separator: str) -> list[Row]:
    if text.count(separator) > MOST_CELLS:
        raise _too_large(name, f"has over {MOST_CELLS:,} cells")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return _rows(name, ([cell.strip() for cell in cells] for cells in reader))
    except csv.Error as error:
        raise invalid(f"{name}, line {reader.line_num}: {error}. Look for a quote that is not closed.") from None


def web_page(name: str, text: str) -> list[Row]:
    """A cell that spans columns is followed by empty ones, as in a workbook. Hidden cells are left out."""
    from lxml import etree

    def cells(line: etree._Element) -> Iterable[str]:
        for cell in line.iterchildren("td", "th"):
            if "hidden" not in cell.get("class", "").split():
                yield " ".join(" ".join(cell.itertext()).split())
                span = cell.get("colspan", "")[:4]
                yield from [""] * (min(int(span), WIDEST_SPAN) - 1 if span.isdecimal() else 0)

    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    lines = [] if page is None else page.iter("tr")
    return _rows(name, (list(cells(line)) for line in lines if line.find(".//tr") is None))


def workbook(name: str, data: bytes) -> list[list[Row]]:
    try:
        plain = _repacked(name, data).getvalue() if data.startswith(b"PK") else data
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise _unopened(name, str(error)) from None
    done = child_process.run(workbook_process.__file__, plain, PATIENCE)
    if done.failure == "time":
        raise _too_large(name, f"takes over {PATIENCE} seconds to read")
    if done.failure == "memory":
        raise _too_large(name, f"needs over {child_process.MEMORY >> 20} MB of memory")
    if done.failure:
        raise _unopened(name, done.last_words)
    return [_rows(name, ([_text(value) for value in values] for values in grid)) for grid in pickle.loads(done.output)]


def _unopened(name: str, why: str) -> JournalError:
    return invalid(f"{name} cannot be opened as a workbook ({why}). Save it again as .xlsx or .csv.")


def _repacked(name: str, data: bytes) -> io.BytesIO:
    """The workbook in UTF-8, which MetaTrader's are not, and within bounds: a small archive can unpack
    to gigabytes, and one far cell makes a sheet of billions."""
    packed, cells = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(packed, "w") as copy:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            raise _too_large(name, f"unpacks to over {LARGEST_UNPACKED >> 20} MB")
        for part in {part.filename: part for part in archive.infolist()}.values():
            if not part.filename.lower().endswith((".xml", ".rels")) or part.filename == "content.xml":
                continue
            with archive.open(part) as file:
                content = file.read(part.file_size + 1)
            if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                content = re.sub(r"^<\?xml.*?\?>", "", content.decode("utf-16")).encode()
            width = height = 0
            for found in CELL_NAME.finditer(content) if b"sheetData" in content else ():
                height = max(height, int(found[2]))
                width = max(width, sum((c % 32) * 26**n for n, c in enumerate(found[1][:8][::-1])))
            if (cells := cells + width * height) > MOST_CELLS:
                raise _too_large(name, f"spans over {MOST_CELLS:,} cells")
            copy.writestr(part.filename, content)
    packed.seek(0)
    return packed


def _rows(name: str, grid: Iterable[list[str]]) -> list[Row]:
    rows: list[Row] = []
    count = 0
    for number, cells in enumerate(grid, 1):
        if any(cells):
            rows.append(Row(number, cells))
        if (count := count + len(cells)) > MOST_CELLS or len(rows) > MOST_ROWS:
            raise _too_large(name, f"has over {MOST_ROWS:,} rows or {MOST_CELLS:,} cells")
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(row.number, row.cells[margin:]) for row in rows] if margin else rows


def _too_large(name: str, how: str) -> JournalError:
    return invalid(f"{name} {how}. Remove what is not trades, or export shorter periods.")


def _text(value: object) -> str:
    if isinstance(value, float):
        return Typed(f"{value:.0f}" if value.is_integer() else f"{value:.15g}")
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value).strip()
