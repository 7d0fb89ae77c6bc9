"""A file's bytes to bars."""

import io
import zipfile
import zlib
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

import numpy as np
import orjson

from ...model.errors import invalid
from ...model.prices import clock
from ...model.prices.bars import DAY, EPOCH_DAY, HOUR, MINUTE, Bars, Floats
from ..parsing.file import LARGEST_FILE
from ..parsing.source import Source
from .columns import Columns, read_columns
from .layouts import Layout

SHORTEST_DAY = 20 * HOUR
EVENING = 6 * HOUR
"""A daily bar that starts this long before UTC's midnight, as futures and forex do, is the next date's."""


class Reading(NamedTuple):
    bars: Bars
    format: str
    zone_assumed: bool
    """Whether its times had to be read on the journal's clock."""
    skipped: int
    """Rows with a blank or an impossible price."""


def read_bars(source: Source) -> Reading:
    layout, columns = read_columns(_unpacked(source))
    rows = len(columns.clock)
    columns = _sound(source.name, columns)
    dated = columns.offset is None and _usual_step(source.name, columns.clock) >= SHORTEST_DAY
    zone_of_dates = None if layout.format in ("tradingview", "yahoo") else source.timezone  # theirs are the market's
    bars = _dates(columns, zone_of_dates) if dated else _timed(source, layout, columns)
    _refuse_averages(source.name, bars)
    assumed = columns.offset is None and not (dated or source.timezone or layout.stamps_end)
    return Reading(_each_once(source.name, bars), layout.format, assumed, rows - len(columns.clock))


def _unpacked(source: Source) -> Source:
    """Binance zips each file, and its API gives a list of lists."""
    try:
        if source.data.startswith(b"[["):
            lines = (",".join(map(str, bar)) for bar in orjson.loads(source.data))
            return replace(source, data="\n".join(lines).encode())
        if source.name.lower().endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
                [name] = archive.namelist()
                return replace(source, data=archive.open(name).read(LARGEST_FILE + 1))
    except (ValueError, TypeError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise invalid(f"{source.name} is damaged, or holds more than one table. Import each table as CSV.") from None
    return source


def _sound(name: str, columns: Columns) -> Columns:
    """Oldest first, without the rows that have no prices. A high is raised to its open and close."""
    opens, highs, lows, closes = columns.prices
    priced = np.isfinite(opens + highs + lows + closes) & (opens != 0) & (lows != 0) & (closes != 0)
    if not priced.any():
        raise invalid(f"{name} has no bars with prices. Export it again.")
    reach = (highs - lows) / 2 + 0.001 * np.abs(closes)
    top, bottom = np.maximum(opens, closes), np.minimum(opens, closes)
    possible = priced & (highs >= lows) & (top <= highs + reach) & (bottom >= lows - reach)
    if possible.sum() < 0.9 * priced.sum():
        raise invalid(f"In {name}, many opens and closes lie outside their high and low. Check its headings.")
    which = slice(None) if possible.all() else possible
    step = -1 if columns.clock[0] > columns.clock[-1] else 1
    prices = opens, np.maximum(highs, top, out=top), np.minimum(lows, bottom, out=bottom), closes
    offset = None if columns.offset is None else columns.offset[which][::step]
    return Columns(columns.clock[which][::step], offset, [each[which][::step] for each in prices])


def _usual_step(name: str, times: Floats) -> int:
    """The size of a bar: a file does not state it."""
    steps, counts = np.unique(np.diff(np.sort(times, kind="stable")).round(), return_counts=True)
    steps, counts = steps[steps > 0], counts[steps > 0]
    if not len(steps):
        if times[0] % DAY:
            raise invalid(f"{name} has a single bar, so its size cannot be told. Export a longer period.")
        return DAY
    weekly, monthly = (steps > 5.5 * DAY) & (steps < 8.5 * DAY), (steps > 27 * DAY) & (steps < 32 * DAY)
    if max(counts[weekly].sum(), counts[monthly].sum()) > max(3, 0.8 * counts.sum()):
        raise invalid(f"{name} has weekly or monthly bars, which say too little. Export daily bars, or shorter ones.")
    usual = int(steps[counts.argmax()])
    if usual >= SHORTEST_DAY:
        return DAY
    if counts[steps % min(usual, MINUTE) == 0].sum() < 0.9 * counts.sum() or counts.max() < 0.1 * counts.sum():
        raise invalid(
            f"The bars of {name} are not of one length, as tick, range and Renko bars are not. Export minutes."
        )
    return usual


def _dates(columns: Columns, zone: tzinfo | None) -> Bars:
    """Without a zone, the instrument's own hours will give these days their times."""
    days = np.floor(columns.clock / DAY)
    start, end = (clock.instants((days + n) * DAY, zone) if zone else np.full(len(days), np.nan) for n in (0, 1))
    return _bars(DAY, start, end, columns, days + EPOCH_DAY)


def _timed(source: Source, layout: Layout, columns: Columns) -> Bars:
    if columns.offset is None:
        times = clock.instants(columns.clock, source.timezone or (UTC if layout.stamps_end else source.journal_zone))
    else:
        times = columns.clock - columns.offset
    if (size := _usual_step(source.name, times)) < DAY:
        start = times - size if layout.stamps_end else times
        return _bars(size, start, start + size, columns, np.empty(0))
    days = np.floor(np.where(columns.clock % DAY == 0, columns.clock, times + EVENING) / DAY)
    return _bars(DAY, times, times + DAY, columns, days + EPOCH_DAY)


def _bars(size: int, start: Floats, end: Floats, columns: Columns, day: Floats) -> Bars:
    opens, highs, lows, closes = columns.prices
    return Bars(size, start, end, opens, highs, lows, closes, day)


def _each_once(name: str, bars: Bars) -> Bars:
    """In order. Of a bar that is written twice, the later row counts."""
    if not (np.diff(bars.day if bars.daily else bars.start) > 0).all():
        bars = bars[np.argsort(bars.day if bars.daily else bars.start, kind="stable")]
        repeated = np.diff(bars.day if bars.daily else bars.start) == 0
        if (differing := repeated & (np.diff(bars.close) != 0)).sum() > max(1, 0.02 * len(bars)):
            at = differing.argmax()
            when = (
                datetime.fromordinal(int(bars.day[at])) if bars.daily else datetime.fromtimestamp(bars.start[at], UTC)
            )
            raise invalid(
                f"{name} has different bars for one time on {when:%Y-%m-%d}. It may hold several symbols, or have lost "
                "its times of day. Export one symbol again."
            )
        bars = bars[np.append(~repeated, True)]
    return replace(bars, end=np.minimum(bars.end, np.append(bars.start[1:], np.inf)))


def _refuse_averages(name: str, bars: Bars) -> None:
    """A Heikin Ashi bar opens at the middle of the one before."""
    body = np.abs(bars.close[:500] - bars.open[:500])[:-1]
    away = np.abs(bars.open[1:500] - (bars.open[:500] + bars.close[:500])[:-1] / 2)
    if np.count_nonzero(body) >= 20 and np.mean(away[body > 0] < 0.1 * body[body > 0]) > 0.8:
        raise invalid(f"{name} has Heikin Ashi bars, which are averages and not prices. Export ordinary candles.")
