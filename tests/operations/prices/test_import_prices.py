import subprocess
from datetime import UTC, datetime

import pytest
from bars import at, days, file_bars, prices_of, table

from journal_skill import Journal, JournalError


def test_the_file_is_kept_as_it_came_and_its_symbol_and_zone_survive_a_clone(j, root, tmp_path, clock):
    file = tmp_path / "export.csv"
    file.write_text(table("2026-01-05T16:30", [10, 11, 12]))
    reply = j.call("import_prices", path=file, symbol="xyz", timezone="Europe/Athens")
    assert (reply["bars"], reply["bar_size"], reply["first"]) == (3, "1 minute", "2026-01-05T14:30:00+00:00")
    assert (root / "raw/data/prices/export.csv").read_bytes() == file.read_bytes()
    assert j.call("check_journal")["problems"] == []

    subprocess.run(["git", "clone", "-q", root, tmp_path / "clone"], check=True)
    with Journal(tmp_path / "clone", clock=clock) as clone:
        assert prices_of(clone).latest("XYZ") == (12, at("2026-01-05T14:33"))


def test_a_file_again_changes_nothing_and_with_another_zone_moves_its_bars(j):
    bars = table("2026-01-05T16:30", [10, 11, 12])
    assert "names no zone" in file_bars(j, "XYZ", bars)["notes"][0]
    assert not file_bars(j, "XYZ", bars)["committed"]
    commit = file_bars(j, "XYZ", bars, name="copy.csv", timezone="UTC+2")["commit"]
    assert not file_bars(j, "XYZ", bars)["committed"]
    assert list(prices_of(j).bars("XYZ").start) == [at(f"2026-01-05T14:3{n}") for n in range(3)]
    j.call("undo", commit=commit)
    assert prices_of(j).latest("XYZ").time == at("2026-01-05T16:33")


def test_a_wrong_symbol_is_put_right(j):
    file_bars(j, "XYZ", bars := days("2026-01-05", [10, 11]), name="chart.csv")
    assert "was filed under XYZ" in file_bars(j, "ABC", bars, name="chart.csv")["notes"][0]
    assert (prices_of(j).latest("XYZ"), prices_of(j).latest("ABC").price) == (None, 11)


@pytest.mark.parametrize("step", [1, -1])
def test_overlapping_files_join_and_the_one_that_reaches_later_has_the_last_word(j, step):
    early, late = table("2026-01-05T15:00", [10, 11, 12]), table("2026-01-05T15:01", [11, (12, 14, 12, 13), 13])
    for each in (early, late)[::step]:
        file_bars(j, "XYZ", each)
    assert list(prices_of(j).bars("XYZ").close) == [10, 11, 13, 13]


def test_files_from_before_and_after_a_split_are_not_mixed(j):
    file_bars(j, "XYZ", days("2026-01-05", [400, 404, 408]))
    file_bars(j, "XYZ", days("2026-01-06", [101, 102, 103]))
    assert list(prices_of(j).bars("XYZ").close) == [101, 102, 103]


@pytest.mark.parametrize(
    ("symbol", "closes"),
    [("XYZ", "06T21:00"), ("MNQH6", "06T22:00"), ("EURUSD", "06T22:00"), ("BTCUSDT", "07T00:00"), ("SPX", "06T22:00")],
)
def test_a_daily_bar_is_not_seen_before_its_market_has_closed(j, symbol, closes):
    file_bars(j, symbol, days("2026-01-05", [10, 11, 12]))
    assert prices_of(j, "2026-01-06T20:59").latest(symbol).price == 10
    assert prices_of(j, f"2026-01-{closes}").latest(symbol) == (11, at(f"2026-01-{closes}"))
    assert prices_of(j, "2026-01-06").latest(symbol).price == 11


def test_a_bar_that_was_still_forming_at_the_import_is_never_taken_for_whole(j, clock):
    clock.now = datetime(2026, 1, 6, 16, tzinfo=UTC)
    file_bars(j, "XYZ", days("2026-01-05", [10, 11]))
    clock.advance(days=3)
    assert prices_of(j).latest("XYZ").price == 10


def test_the_latest_price_is_from_whichever_size_reaches_furthest(j):
    file_bars(j, "XYZ", days("2026-01-05", [10, 11]))
    file_bars(j, "XYZ", table("2026-01-07T15:00", [12, 13]))
    assert prices_of(j).latest("XYZ").price == 13
    assert prices_of(j).bars("XYZ", since=at("2026-01-06")).daily


def test_bars_are_only_their_own_instruments(j):
    for symbol in ("XYZ", "MNQ1!", "BTCUSDT"):
        file_bars(j, symbol, days("2026-01-05", [10, 11]), name=f"{len(symbol)}.csv")
    found = {name: bool(prices_of(j).latest(name)) for name in ("XYZ260320C10", "MNQH6", "MNQ", "BTC")}
    assert found == {"XYZ260320C10": False, "MNQH6": False, "MNQ": True, "BTC": True}


def test_the_copy_of_a_large_file_is_disposable(j, root, clock):
    file_bars(j, "BTCUSDT", table("2026-01-01T00:00", list(range(1000, 9000))))
    [copy] = root.glob(".journal-prices-*")
    content = bytearray(copy.read_bytes())
    content[len(content) // 2] ^= 0xFF
    for damaged in (content, b""):
        copy.write_bytes(damaged)
        with Journal(root, clock=clock) as again:
            bars = prices_of(again).bars("BTCUSDT")
            assert list(bars.high) == list(bars.low) == list(range(1000, 9000))
    assert subprocess.run(["git", "-C", root, "status", "--porcelain"], capture_output=True).stdout == b""


def test_a_refused_file_leaves_nothing_behind(j, root):
    j.call("journal_init")
    with pytest.raises(JournalError, match="not a table of bars"):
        file_bars(j, "XYZ", "symbol,side,price\nXYZ,buy,10\n")
    with pytest.raises(JournalError, match="not a time zone"):
        file_bars(j, "XYZ", days("2026-01-05", [10, 11]), timezone="Mars")
    assert not (root / "raw/data/prices").exists()


@pytest.mark.parametrize("line", [0, 1500, 3000])
def test_a_password_anywhere_among_bars_keeps_the_file_out(j, line):
    lines = table("2026-01-01T00:00", [100] * 3000).splitlines()
    lines.insert(line, "password: made-up-4711")
    with pytest.raises(JournalError, match="seems to hold a password"):
        file_bars(j, "XYZ", "\n".join(lines))


@pytest.mark.parametrize(
    ("name", "symbol", "other"),
    [
        ("BATS_SPY, 1D.csv", "QQQ", "SPY"),
        ("QQQ.csv", "SPY", "QQQ"),
        ("ETHUSDT-1d-2026-01.csv", "BTCUSDT", "ETHUSDT"),
        ("GBPUSD_Daily_2026.csv", "EURUSD", "GBPUSD"),
        ("CME_MINI_MNQ1!, 1D.csv", "MNQH6", None),
        ("BINANCE_BTCUSDT, 1D.csv", "BTC/USDT", None),
        ("export.csv", "SPY", None),
    ],
)
def test_a_file_that_is_named_for_another_symbol_is_pointed_out(j, name, symbol, other):
    notes = file_bars(j, symbol, days("2026-01-05", [10, 11]), name=name).get("notes", [])
    assert [note.split(",")[0] for note in notes] == ([f"The file is named for {other}"] if other else [])
