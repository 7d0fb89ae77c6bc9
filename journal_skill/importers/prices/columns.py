"""A file's times and prices as numbers. Cells are read as in any import; a long plain file is read at once."""

import io
import re
import warnings
from dataclasses import replace
from datetime import timedelta, timezone
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...model.errors import JournalError
from ...model.prices.bars import DAY, HOUR, MINUTE, Floats
from ..parsing.source import Source
from ..parsing.table import Table
from .layouts import Layout, layout_of

SAMPLE = 16_384
"""Bytes. The rest of a longer file is read at once, if that way gives the same for these."""
UNSTATED = timezone(timedelta(), "unstated")
STAMP = re.compile(
    rb"(?P<year>\d{4})[-./]?(?P<month>\d\d)[-./]?(?P<day>\d\d)"
    rb"(?:[ T]?(?P<hour>\d\d):?(?P<minute>\d\d)(?::?(?P<second>\d\d))?(?:\.0+)?"
    rb"(?P<zone>Z|(?P<sign>[-+])(?P<hours_east>\d\d):?(?P<minutes_east>\d\d))?)?"
)


class Columns(NamedTuple):
    clock: Floats
    """What each row's clock reads, in seconds since its 1970."""
    offset: Floats | None
    """Of that clock from UTC, where the file says."""
    prices: list[Floats]
    """Open, high, low and close. A blank is NaN."""


def read_columns(source: Source) -> tuple[Layout, Columns]:
    source = replace(source, journal_zone=UNSTATED, timezone=UNSTATED)
    if len(source.data) > 2 * SAMPLE and (found := _at_once(source)):
        return found
    layout = layout_of(source)
    return layout, _cell_by_cell(source, layout)


def _cell_by_cell(source: Source, layout: Layout) -> Columns:
    table = Table(source, layout.header, layout.rows)
    table, _ = table.split(layout.prices[-1], bool)  # dividends and notes have no close
    texts = [" ".join(filter(None, cells)) for cells in zip(*map(table.texts, layout.time), strict=True)]
    in_milliseconds = [text[:13] if len(text) == 16 and text.isdigit() else text for text in texts]
    times = table.times(layout.time[0], in_milliseconds)
    unstated = [time.tzinfo is UNSTATED for time in times]
    if any(unstated) and not all(unstated):
        row = table.rows[unstated.index(not unstated[0])]
        raise source.error(row, "some times have a zone and some have none. Write them all in one way.")
    offset = np.array([(time.utcoffset() or timedelta()).total_seconds() for time in times])
    prices = [
        np.array([np.nan if price is None else float(price) for price in table.numbers(at)]) for at in layout.prices
    ]
    return Columns(np.array([time.timestamp() for time in times]) + offset, None if any(unstated) else offset, prices)


def _at_once(source: Source) -> tuple[Layout, Columns] | None:
    """None unless every row is as plain as the first."""
    top = replace(source, data=source.data[:SAMPLE])
    if top.kind != "csv":
        return None
    data = source.text.encode() if b"\0" in top.data else source.data  # MetaTrader writes UTF-16
    top = replace(source, data=data[: data.rfind(b"\n", 0, SAMPLE) + 1])
    try:
        layout = layout_of(top)
        sample, whole = _cell_by_cell(top, layout), _loaded(data, layout, top.separator)
    except (JournalError, ValueError, IndexError):
        return None
    pairs = zip([sample.clock, *sample.prices], [whole.clock, *whole.prices], strict=True)
    agree = all(np.array_equal(few, every[: len(few)]) for few, every in pairs)
    return (layout, whole) if agree else None


def _loaded(data: bytes, layout: Layout, separator: str) -> Columns:
    first = [layout.rows[0].cell(at) for at in layout.time]
    counted = first[0].isdigit() and len(first[0]) > 8
    kinds = ["f8"] if counted else [f"S{len(cell) + 1}" for cell in first]  # a longer cell shows in the spare byte
    file = io.BytesIO(data)
    file.seek(3 if data.startswith("\ufeff".encode()) else 0)
    with warnings.catch_warnings(action="ignore"):  # of empty lines
        table = np.loadtxt(
            file,
            ",".join([*kinds, *["f8"] * 4]),
            comments=None,
            delimiter=separator,
            skiprows=layout.rows[0].number - 1,
            usecols=(*layout.time, *layout.prices),
            encoding="latin-1",
            quotechar='"',
        )
    columns = [np.ascontiguousarray(table[name]) for name in table.dtype.names or ()]
    del table
    clock, offset = _unix(columns[0]) if counted else _written(columns[:-4])
    return Columns(clock, offset, columns[-4:])


def _unix(counts: Floats) -> tuple[Floats, Floats]:
    """In seconds, milliseconds or microseconds."""
    seconds = counts / np.select([counts > 5e14, counts > 5e11], [1e6, 1e3], 1)
    if not ((seconds > 5e8) & (seconds < 5e9)).all():
        raise ValueError("not Unix times")
    return seconds, np.zeros(len(seconds))


def _written(columns: list[NDArray[np.bytes_]]) -> tuple[Floats, Floats | None]:
    """Times that are written year first, each with its digits in the places where the first has them."""
    bytes_of = [column.view(np.uint8).reshape(len(column), -1) for column in columns]
    if any(cells[:, -1].any() for cells in bytes_of):
        raise ValueError("times of several lengths")
    places = [place for cells in bytes_of for place in cells[:, :-1].T]
    if not (found := STAMP.fullmatch(bytes(place[0] for place in places))):
        raise ValueError("not written year first")
    digits = {at for name in found.groupdict().keys() - {"zone"} for at in range(*found.span(name))}
    if any((place != place[0]).any() for at, place in enumerate(places) if at not in digits):
        raise ValueError("times of several shapes")

    def part(name: str, least: int, most: int) -> NDArray[np.int32]:
        value = np.zeros(len(places[0]), np.int32)
        for at in range(*found.span(name)):
            if ((digit := places[at] - np.uint8(ord("0"))) > 9).any():
                raise ValueError(name)
            value = value * 10 + digit
        if value.min() < least or value.max() > most:
            raise ValueError(name)
        return value

    days = _days(part("year", 1901, 2999), part("month", 1, 12), part("day", 1, 31))
    clock = days * DAY + (part("hour", 0, 23) * HOUR + part("minute", 0, 59) * MINUTE + part("second", 0, 59))
    if not found["zone"]:
        return clock, None
    east = (part("hours_east", 0, 23) * HOUR + part("minutes_east", 0, 59) * MINUTE).astype(float)
    return clock, np.where(places[found.start("sign")] == ord("-"), -east, east)


def _days(year: NDArray[np.int32], month: NDArray[np.int32], day: NDArray[np.int32]) -> Floats:
    firsts = np.arange("1901-01", "3000-02", dtype="datetime64[M]").astype("datetime64[D]").astype(float)
    months = (year - 1901) * 12 + month - 1
    days: Floats = firsts[months] + day - 1
    if (days >= firsts[months + 1]).any():
        raise ValueError("no such day")
    return days
