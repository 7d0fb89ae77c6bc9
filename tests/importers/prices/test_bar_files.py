import io
import zipfile
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from bars import at, days, table

from journal_skill import JournalError
from journal_skill.importers.parsing.source import Source
from journal_skill.importers.prices import columns
from journal_skill.importers.prices.reader import read_bars

ATHENS, NEW_YORK = ZoneInfo("Europe/Athens"), ZoneInfo("America/New_York")
START = datetime(2026, 3, 8, 1, tzinfo=UTC)  # New York's clocks change six hours later


def read(data, zone=None, name="bars.csv"):
    return read_bars(Source(name, data.encode() if isinstance(data, str) else data, UTC, zone))


def ninja_time(start):
    return f"{start + timedelta(minutes=1):%Y%m%d %H%M%S}"


LAYOUTS = {
    "tradingview unix": ("time,open,high,low,close,Volume,Volume MA\n", lambda t: int(t.timestamp()), ",", ",5,NaN"),
    "tradingview iso": ("\ufefftime,open,high,low,close\n", lambda t: t.astimezone(NEW_YORK).isoformat(), ",", ""),
    "metatrader 5": (
        "<DATE>\t<TIME>\t<OPEN>\t<HIGH>\t<LOW>\t<CLOSE>\t<TICKVOL>\t<VOL>\t<SPREAD>\r\n",
        lambda t: t.astimezone(ATHENS).strftime("%Y.%m.%d\t%H:%M:%S"),
        "\t",
        "\t5\t0\t2\r",
    ),
    "metatrader 4": ("", lambda t: f"{t.astimezone(ATHENS):%Y.%m.%d,%H:%M}", ",", ",5"),
    "metatrader utf-16": ("", lambda t: f"{t.astimezone(ATHENS):%Y.%m.%d %H:%M}", ",", ",5,0"),
    "ninjatrader minutes": ("", ninja_time, ";", ";5"),
    "binance milliseconds": ("", lambda t: int(t.timestamp()) * 1000, ",", ",5,1,2,3,4,5,0"),
    "binance microseconds": ("", lambda t: int(t.timestamp()) * 10**6, ",", ",5,1,2,3,4,5,0"),
    "binance futures": ("open_time,open,high,low,close,volume\n", lambda t: int(t.timestamp()) * 1000, ",", ",5"),
    "yahoo minutes": ("Datetime,Open,High,Low,Close,Adj Close,Volume\n", lambda t: t.isoformat(" "), ",", ",9,5"),
}


def written(name, count):
    head, time, separator, rest = LAYOUTS[name]
    rows = ((time(START + timedelta(minutes=n)), 100.25 + n, 102 + n, 99.5 + n, 101 + n) for n in range(count))
    text = head + "".join(separator.join(map(str, row)) + rest + "\n" for row in rows)
    return text.encode("utf-16" if "utf-16" in name else "utf-8")


@pytest.mark.parametrize("count", [3, 1500])
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_program_gives_the_same_bars_and_a_long_file_is_read_at_once(name, count, monkeypatch):
    slow, rows = columns._cell_by_cell, []
    monkeypatch.setattr(columns, "_cell_by_cell", lambda *given: rows.append(len(given[1].rows)) or slow(*given))
    found = read(written(name, count), ATHENS if "metatrader" in name else None)
    bars, n = found.bars, np.arange(count)
    assert (found.format, found.zone_assumed, bars.size) == (name.split()[0], False, 60)
    expected = START.timestamp() + 60 * n, 100.25 + n, 102 + n, 99.5 + n, 101 + n
    assert np.array_equal([bars.start, bars.open, bars.high, bars.low, bars.close], expected)
    assert max(rows) < 600


def test_binances_archive_and_its_api():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", written("binance milliseconds", 3))
    assert list(read(packed.getvalue(), name="a.zip").bars.close) == [101, 102, 103]
    assert list(read('[[1772931600000,"1","3","1","2","9"],[1772931660000,"2","4","2","3","9"]]').bars.high) == [3, 4]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Open,High,Low,Close,Adj Close\n2026-01-05,1,4,1,2,9\n2026-01-06,2,5,2,3,9\n2026-01-07" + ",null" * 5,
        "Price,Close,High,Low,Open\nTicker,X,X,X,X\nDate,,,,\n2026-01-05,2,4,1,1\n2026-01-06,3,5,2,2",
        'Date,Open,High,Low,Close*\n"Jan 6, 2026",2,5,2,3\n"Jan 6, 2026",0.1 Dividend\n"Jan 5, 2026",1,4,1,2',
        "20260105;1;4;1;2;9\n20260106;2;5;2;3;9",
        "Date,Open,High,Low,Close\n2026-01-05 00:00:00+09:00,1,4,1,2\n2026-01-06 00:00:00+09:00,2,5,2,3",
        "time,open,high,low,close\n1767623400,1,4,1,2\n1767709800,2,5,2,3",  # at New York's open
        "time,open,high,low,close\n1767567600,1,4,1,2\n1767654000,2,5,2,3",  # a future's, from the evening before
        "Date;Open;High;Low;Close\n2026-01-05;1,0;4,0;1,0;2,0\n2026-01-06;2,0;5,0;2,0;3,0",
    ],
    ids=range(8),
)
def test_daily_bars_keep_their_dates(text):
    bars, monday = read(text).bars, datetime(2026, 1, 5).toordinal()
    assert (list(bars.day), list(bars.open), list(bars.close)) == ([monday, monday + 1], [1, 2], [2, 3])


def test_an_hour_that_the_clock_shows_twice():
    rows = [f"2026-11-01 0{time},{n},{n},{n},{n}" for n, time in enumerate(["0:30", "1:00", "1:30", "1:00", "1:30"], 1)]
    bars = read("\n".join(["time,open,high,low,close", *rows]), NEW_YORK).bars
    assert list(bars.start) == [at("2026-11-01T04:30") + 1800 * n for n in range(5)]


@pytest.mark.parametrize("cell", ["2026-01-05T25:00:00", "2026-02-30T10:00:00", "2026-01-05T1x:00:00"])
def test_a_bad_time_far_down_a_long_file_is_named(cell):
    with pytest.raises(JournalError, match="row 1502"):
        read(table("2026-01-05T00:00", [100] * 1500) + f"{cell},100,100,100,100\n")


def heikin_ashi():
    bar = (100, 110, 90, 104)
    for n in range(40):
        yield (bar := ((bar[0] + bar[3]) / 2, 110, 90, 100 + n % 7))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (table("2026-01-05", [1] * 9, 7 * 1440), "weekly"),
        (days("2026-01-05", [1, 2, 3]) + "2026-01-05,9,9,9,9\n2026-01-06,9,9,9,9", "several symbols"),
        (days("2026-01-05", [(10, 9, 11, 10)] * 3), "headings"),
        (days("2026-01-05", list(heikin_ashi())), "Heikin Ashi"),
        (table("2026-01-05T10:00", [1]), "single bar"),
        ("time,open,high,low,close\n" + "".join(f"{1767623400 + 7 * n * n + n},1,1,1,1\n" for n in range(30)), "tick"),
        ("date,open,high,low,close\n01/02/2026,1,1,1,1\n01/03/2026,1,1,1,1", "date_order"),
        ("time,open,high,low,close\n", "no bars"),
        ("", "not a table of bars"),
    ],
    ids=lambda value: value[:15],
)
def test_what_is_not_plain_bars_is_refused(text, said):
    with pytest.raises(JournalError, match=said):
        read(text)
