"""tests/frozen/reading-1 holds imports from before the log had a version. It is never edited."""

import json
import shutil
from pathlib import Path

import pytest
from import_support import FILLS, cash, load, pages
from support import Clock, files, refused

from journal_skill import Journal

FROZEN = Path(__file__).parents[1] / "frozen/reading-1"
OPTIONS = {
    "ibkr.csv": {},
    "mt5.json": {},
    "fills.csv": {"account": "Fills", "timezone": "UTC+2"},
    "trades.csv": {"account": "Sheet"},
}
SPX, SPXW = "SPX260320C06000000", "SPXW260320C06000000"
WEEKLY_SOLD = 'Trades,Data,Order,Options,USD,SPXW 20MAR26 6000 C,"2026-03-09, 10:00:01",-2,7,100,0,C'


@pytest.fixture
def j(root):
    with Journal(shutil.copytree(FROZEN, root), clock=Clock()) as journal:
        journal.call("journal_init")
        yield journal


def again(j, name, **more):
    return j.call("import_trades", path=f"raw/statements/{name}", **OPTIONS[name] | more)


def lines(name):
    return (FROZEN / "raw/statements" / name).read_text().splitlines()


def results(j, account):
    return [(page["symbol"], page.get("pnl")) for page in pages(j) if page["account"] == account]


@pytest.mark.parametrize("name", OPTIONS)
def test_its_own_file_changes_nothing_until_it_is_reread(j, name):
    before = files(j.root)
    reply = again(j, name)
    assert (reply["imported"], reply["updated"], reply["committed"], files(j.root)) == (0, 0, False, before)
    assert "reread=true" in reply["notes"][0]
    assert again(j, name, reread=True)["committed"]
    for later in (again(j, name), again(j, name, reread=True)):
        assert not later["committed"] and "reread" not in str(later["notes"])


def test_a_fresh_reading_gives_what_a_first_import_would(j, tmp_path):
    noted = next(page for page in pages(j) if page["symbol"] == SPX)
    j.call("remember_trade", trade_id=noted["id"], reflection="Sold too soon.")
    with Journal(tmp_path / "new", clock=Clock()) as new:
        for name, options in OPTIONS.items():
            again(j, name, reread=True)
            new.call("import_trades", path=str(FROZEN / "raw/statements" / name), **options)
        names = "symbol", "status", "pnl", "currency", "multiplier", "position", "sheet_position"
        ours, theirs = ([[page.get(name) for name in names] for page in pages(each)] for each in (j, new))
        assert sorted(ours, key=str) == sorted(theirs, key=str)
        assert cash(j) == cash(new)
    assert (results(j, "Fills")[0], results(j, "Sheet")) == (("ZCK6", "100"), [("MHG", "500")])
    assert [page["symbol"] for page in pages(j) if "Sold too soon." in page["body"]] == [SPXW]


def test_the_same_rows_in_other_bytes_wait_too(j):
    reply = load(j, *lines("ibkr.csv"), "", "", name="copy.csv")
    assert not reply["committed"] and "1 row(s)" in reply["notes"][0]


def test_a_correcting_option_still_corrects(j):
    assert again(j, "fills.csv", timezone="UTC+3")["committed"]
    assert [page["opened"][11:16] for page in pages(j) if page["account"] == "Fills"] == ["07:00", "07:00"]


@pytest.mark.parametrize("overlapping", [slice(1, 6), slice(0)])
@pytest.mark.parametrize("reread", [False, True])
def test_a_later_file_closes_a_weekly_that_was_logged_under_its_index(j, overlapping, reread):
    again(j, "ibkr.csv", reread=reread)
    load(j, lines("ibkr.csv")[0], *lines("ibkr.csv")[overlapping], WEEKLY_SOLD, name="later.csv")
    symbol = SPXW if reread else SPX
    assert [result for result in results(j, "IBKR") if result[0] != "SHOP"] == [(symbol, "100"), (symbol, "600")]


def test_a_later_file_doubles_no_cost_and_gives_each_its_kind(j):
    saved = json.loads(lines("mt5.json")[0])
    saved["records"].append({**saved["records"][3], "ticket": 6, "time": 1772545601, "profit": 1})
    load(j, json.dumps(saved), name="later.json")
    assert cash(j) == [("dividend", "KO", 4), ("interest", None, 2), ("fee", None, -3), ("interest", None, 1)]
    assert results(j, "MT5 7") == [("KO", "10")]


def test_a_future_that_was_opened_as_a_share_closes_as_a_future(j):
    load(j, FILLS, "2026-03-04 10:00:01,MHG,sell,2,4.60", name="later.csv", account="Fills")
    assert results(j, "Fills") == [("ZCK6", None), ("MHG", "500")]


@pytest.mark.parametrize(
    "line",
    [
        '{"version":99}',
        '{"origin":{"source":"raw/x","digest":"1","format":"x","broker":"y"}}',
        '{"key":"1","rank":0,"is":"loan","item":{}}',
        '{"key":"1","rank":0,"is":"transfer","item":{"time":"2026-03-02","amount":"1","payee":"y"}}',
        '{"taken_back":"1"}',
    ],
)
def test_a_newer_log_asks_for_an_upgrade(j, line):
    (j.root / "journal/imports/000009-x.jsonl").write_text(line + "\n")
    error = refused(j, "import_trades", path="raw/statements/ibkr.csv")
    assert error.reason == "newer_format" and "Upgrade" in error.message and "damaged" not in error.message
