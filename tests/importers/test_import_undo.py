"""Any import can be taken back, and the others then stand as if it had never been made."""

import json

import pytest
from import_support import FILLS, TRADES, column, day, load, note, noted, pages, texts, totals
from support import refused


def as_version_1(j):
    """The log as it was written before it had each file's own rows."""
    for file in (j.root / "journal/imports").glob("*.jsonl"):
        lines = [json.loads(line) for line in file.read_text().splitlines()]
        kept = [line for line in lines if not line.keys() & {"version", "said", "import", "trade_of"}]
        for line in kept:
            line.get("origin", {}).pop("end", None)
        file.write_text("".join(f"{json.dumps(line)}\n" for line in kept))


@pytest.mark.parametrize("earlier_version", [False, True])
def test_what_a_later_file_repeats_stays(j, earlier_version):
    first = load(j, FILLS, *day(1), *day(2), timezone="UTC+2")["commit"]
    load(j, FILLS, *day(2), *day(3), timezone="UTC+2")
    note(j, 1)
    if earlier_version:
        as_version_1(j)
    j.call("undo", commit=first)
    assert ([time[:13] for time in column(j, "opened")], noted(j)) == (["2026-03-02T08", "2026-03-03T08"], ["NQH6"])
    assert "already" in refused(j, "undo", commit=first).message


def test_a_correction_that_is_taken_back_leaves_the_earlier_word(j):
    load(j, FILLS, *day(1))
    before = texts(j)
    corrected = load(j, FILLS, *day(1, gain=9), *day(2))["commit"]
    later = load(j, FILLS, *day(3))["commit"]
    for commit in (corrected, later):
        j.call("undo", commit=commit)
    assert texts(j) == before


@pytest.mark.parametrize("again", [{}, {"timezone": "UTC+3"}, {"account": "Main"}])
def test_notes_wait_for_their_trade(j, again):
    commit = load(j, FILLS, *day(1), *day(2, symbol="ESH6"))["commit"]
    note(j)
    path = pages(j)[0]["path"]
    assert path in j.call("undo", commit=commit)["notes"][0]
    assert (pages(j), j.call("check_journal")["problems"]) == ([], [])
    load(j, FILLS, *day(1), **again)
    assert (noted(j), column(j, "path"), totals(j)) == (["NQH6"], [path], {"USD": 20})


@pytest.mark.parametrize("earlier_version", [False, True])
def test_a_told_trade_is_as_it_was_told(j, earlier_version):
    said = {"entry_price": 20101, "exit_price": 20130, "lot_size": 1, "timestamp": "2026-03-01T11:00"}
    j.call("remember_trade", symbol="NQH6", direction="long", **said)
    commit = load(j, FILLS, *day(1, gain=30), account="Paper")["commit"]
    note(j)
    if earlier_version:
        as_version_1(j)
    j.call("undo", commit=commit)
    (page,) = pages(j)
    assert (totals(j), noted(j)) == ({"USD": 580}, ["NQH6"])
    assert not page.keys() & {"account", "source", "recorded_as"} and "| buy |" not in page["body"]


def test_a_told_exit_is_back_when_the_brokers_goes(j):
    buy, sell = day(1, gain=30)
    load(j, FILLS, buy)
    j.call("remember_trade", trade_id=pages(j)[0]["id"], exit_price=20129, timestamp="2026-03-01T11:00")
    commit = load(j, FILLS, sell)["commit"]
    note(j)
    j.call("undo", commit=commit)
    assert (totals(j), noted(j)) == ({"USD": 580}, ["NQH6"])


@pytest.mark.parametrize(("undone", "total"), [(0, 18), (1, 20)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_trade_in_a_sheet_and_in_fills_stays_while_either_does(j, undone, total, order):
    both = [(TRADES, "2026-03-01,NQH6,long,1,20100,20101"), (f"{FILLS},fees", *(f"{row},1" for row in day(1)))]
    commits = [load(j, *lines)["commit"] for lines in both[::order]][::order]
    note(j)
    j.call("undo", commit=commits[undone])
    assert (totals(j), noted(j)) == ({"USD": total}, ["NQH6"])
    j.call("undo", commit=commits[1 - undone])
    assert not pages(j)


def test_an_undo_is_itself_taken_back_until_the_next_import(j):
    first = load(j, FILLS, *day(1))["commit"]
    load(j, FILLS, *day(2))
    j.call("undo", commit=j.call("undo", commit=first)["commit"])
    assert totals(j) == {"USD": 40}
    undone = j.call("undo", commit=first)["commit"]
    load(j, FILLS, *day(1), *day(3))
    assert "import the file again" in refused(j, "undo", commit=undone).message
    assert totals(j) == {"USD": 60}
