"""An import reads only the entries that it bears on, and does just what it would with them all."""

import os
import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal as D

import long_history
import pytest
from import_support import FILLS, load, totals

from journal_skill.importers.reconcile.fill_matching import flat_moments, runs_of
from journal_skill.model.fill import Fill
from journal_skill.model.imports.imported import LoggedItem, Origin, time_of
from journal_skill.model.statement import Charge, Execution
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


def any_entries(rng):
    """Of one symbol: fills of every kind, splits, transfers and charges, several at a time."""
    origin, at = Origin(source="raw/x", digest="1", format="webull-orders-csv"), datetime(2026, 1, 5, tzinfo=UTC)
    odd = [
        {"effect": "close"}, {"effect": "open"}, {"maybe_held": True}, {"split": True}, {"in_kind": True},
        {"removal": True}, {"spot": True, "base_fee": D("0.01")}, {"position": "hedge"},
        {"effect": "close", "net_realised": D(7)},
    ]  # fmt: skip
    for key in range(24):
        at += timedelta(hours=rng.choice([0, 1, 1, 30]))
        side = ("buy", "sell")[(key + (rng.random() < 0.1)) % 2]
        fill = Fill(at, side, D(rng.choice([1] * 9 + [2])), D(rng.choice([40, 100])))
        more = rng.choice(odd) if rng.random() < 0.2 else {}
        yield LoggedItem(str(key), origin, Execution(symbol="AAPL", fill=fill, multiplier=D(1), **more), key)
        if rng.random() < 0.1:
            yield LoggedItem(f"fee {key}", origin, Charge(at + timedelta(hours=rng.choice([0, 2])), "AAPL", D(1)), key)


def test_matching_can_be_resumed_at_each_flat_moment_whatever_follows():
    resumed = 0
    for seed in range(300):
        entries = list(any_entries(random.Random(seed)))
        end = time_of(entries[len(entries) // 2].item)
        runs, loose = runs_of(entries)
        for start in flat_moments([entry for entry in entries if time_of(entry.item) <= end], resumed=False):
            head = [entry for entry in entries if time_of(entry.item).timestamp() < start]
            tail = [entry for entry in entries if entry not in head]
            if flat_moments(tail, resumed=True) is not None:
                (earlier, left), (later, more) = runs_of(head), runs_of(tail, resumed=True)
                assert (earlier + later, left + more) == (runs, loose), seed
                resumed += 1
    assert resumed > 200
