"""An import reads only the entries that it bears on, and does just what it would with them all."""

import os
from datetime import datetime, timedelta

import long_history
import pytest
from import_support import FILLS, load, totals

from journal_skill.store.imports import import_log, indexed_log


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", "4"))))
def test_the_quick_way_and_the_whole_way_agree(tmp_path, monkeypatch, seed):
    quick, read = long_history.told(tmp_path / "quick", seed, steps=20), import_log.read

    def read_whole(*given, **named):
        log = read(*given, **named)
        log.load_all()
        return log

    monkeypatch.setattr(import_log, "read", read_whole)
    whole = long_history.told(tmp_path / "whole", seed, steps=20)
    assert any(isinstance(reply, dict) and reply.get("imported") for reply, _ in quick[1:])
    for one, other in zip(quick, whole, strict=True):
        assert one == other


def fills(first, last):
    yield FILLS
    for day in range(first, last):
        at = datetime(2025, 1, 1, 15) + timedelta(days=day, seconds=day)
        yield from (f"{at},AAPL,buy,1,{100 + day}", f"{at + timedelta(hours=1)},AAPL,sell,1,{101 + day}")


def trades(first, last):
    yield "opened,closed,symbol,direction,quantity,entry_price,exit_price"
    for day in range(first, last):
        at = datetime(2025, 1, 1, 15) + timedelta(days=day, seconds=day)
        yield f"{at},{at + timedelta(hours=1)},AAPL,long,1,{100 + day},{101 + day}"


@pytest.fixture
def decoded(monkeypatch):
    """The keys of the entries that are read from the log."""
    keys, entry_of = set(), indexed_log.entry_of
    monkeypatch.setattr(indexed_log, "entry_of", lambda line, *more: keys.add(line["key"]) or entry_of(line, *more))
    return keys


@pytest.mark.parametrize("rows", [fills, trades])
def test_a_small_import_and_its_undo_read_little_of_a_long_log(j, decoded, rows):
    load(j, *rows(0, 200))
    load(j, *rows(200, 202))
    decoded.clear()
    commit = load(j, *rows(198, 204))["commit"]
    assert load(j, *rows(204, 206), dry_run=True)["imported"] == 2
    load(j, *rows(204, 206))
    j.call("undo", commit=commit)
    assert totals(j) == {"USD": 204}
    assert 0 < len(decoded) < 40


def test_an_earlier_fill_that_comes_late_changes_all_the_positions_after_it(j):
    load(j, *fills(1, 20))
    load(j, *fills(20, 21))
    load(j, FILLS, "2025-01-01 15:00:07,AAPL,buy,5,90", name="early.csv")
    load(j, FILLS, "2025-03-01 15:00:07,AAPL,sell,5,190", name="late.csv")
    report = j.call("get_strategy_performance")
    assert (report["total_closed_trades"], report["totals"]) == (1, {"USD": 520})


def test_a_log_that_is_changed_by_hand_is_indexed_anew(j):
    load(j, *fills(0, 5))
    load(j, *fills(5, 7))
    load(j, *fills(7, 8), dry_run=True)
    for file in (j.root / "journal/imports").glob("*.jsonl"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    reply = load(j, *fills(3, 8))
    assert (reply["imported"], reply["unchanged"]) == (1, 4)
