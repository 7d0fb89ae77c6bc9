"""An export agrees with the reports, is safe to open, and imports back."""

import csv
import io

import pytest
from import_support import FILLS, load, pages
from openpyxl import load_workbook
from support import git, refused, trade

from journal_skill import Journal

KINDS = pytest.mark.parametrize("kind", ["csv", "xlsx"])
SCALED = (
    f"{FILLS},fees",
    "2026-01-20 10:00,AMD,buy,60,10,0.6",
    "2026-01-21 10:00,AMD,buy,40,12,0.4",
    "2026-01-28 10:00,AMD,sell,30,13,1",
    "2026-02-03 10:00,AMD,sell,30,14,1",
    "2026-02-04 10:00,AMD,sell,40,11,1",
    "2026-02-05 10:00,MU,buy,10,50,0",
    "2026-02-06 10:00,MU,sell,4,55,0",
    "2026-01-27 10:00,XYZ260320P100,sell,1,3,0",
    "2026-01-27 10:00,XYZ260320P95,buy,1,2,0",
    "2026-01-30 10:00,XYZ260320P100,buy,1,1,0",
    "2026-02-02 10:00,XYZ260320P95,sell,1,0.6,0",
)


@pytest.fixture
def other(tmp_path, clock):
    with Journal(tmp_path / "other", clock=clock) as journal:
        yield journal


@pytest.fixture
def full(j):
    j.call("journal_init", timezone="America/New_York")
    load(j, *SCALED, account="Cash")
    load(
        j,
        "date,symbol,pnl,currency",
        "2026-02-02,SAP,100,EUR",
        "2026-02-02,SAP,100,EUR",
        name="euro.csv",
        account="Euro",
    )
    j.call("remember_trade", symbol="XAUUSD", direction="long", entry_price=1, exit_price=2, timestamp="2026-02-09")
    return j


def export(j, name, **which):
    return j.call("export_trades", path=str(j.root.parent / name), **which)


def rows(reply):
    with open(reply["path"], encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def report(j, **which):
    found = j.call("get_strategy_performance", group_by="day", **which)
    return found["totals"], found["net"], {day: group["total_pnl"] for day, group in found["groups"].items()}


@KINDS
@pytest.mark.parametrize("which", [{}, {"until": "2026-01-31"}, {"since": "2026-02-01"}, {"account": "Euro"}])
def test_it_agrees_with_the_report_imports_back_and_adds_nothing_to_its_own(full, other, kind, which):
    reply = export(full, f"out.{kind}", **which)
    assert (reply["totals"], reply["net"]) == report(full, **which)[:2]
    other.call("journal_init", timezone="America/New_York")
    assert other.call("import_trades", path=reply["path"])["imported"] == reply["rows"]
    assert report(other) == report(full, **which)
    assert "doubtful" not in other.call("get_strategy_performance")
    for journal in (full, other):
        again = journal.call("import_trades", path=reply["path"])
        assert (again["committed"], again["unchanged"]) == (False, reply["rows"])


def test_a_period_holds_only_its_own_exits(full):
    reply = export(full, "january.csv", until="2026-01-31")
    shares, put = rows(reply)
    names = ("part", "quantity", "entry_price", "exit_price", "fees", "pnl", "trading_day")
    assert [shares[name] for name in names] == ["partial", "30", "10", "13", "1.3", "88.7", "2026-01-28"]
    assert (put["pnl"], put["part"], bool(put["position"]), reply["total_closed_trades"]) == ("200", "", True, 0)


def test_each_row_is_in_its_own_currency_and_the_journals(full):
    (full.root / "journal/rates.md").write_text(
        "| Date | Currency | Rate |\n|---|---|---|\n| 2026-02-01 | EUR | 1.25 |\n"
    )
    reply = export(full, "all.csv")
    found = {row["symbol"]: [row[name] for name in ("pnl", "currency", "journal_pnl")] for row in rows(reply)}
    assert (found["SAP"], found["XAUUSD"]) == (["100", "EUR", "125"], ["", "USD", ""])
    assert {row["journal_rate"] for row in rows(reply) if row["symbol"] == "SAP"} == {"1.25"}
    assert sum(float(row["journal_pnl"] or 0) for row in rows(reply)) == pytest.approx(reply["net"])


def test_periods_add_up_and_one_that_overlaps_them_counts_nothing_twice(full, other):
    for name, which in {"a.csv": {"until": "2026-01-31"}, "b.csv": {"since": "2026-02-01"}, "c.csv": {}}.items():
        reply = other.call("import_trades", path=export(full, name, **which)["path"])
    assert any("another period's export" in note for note in reply["notes"])
    assert report(other)[0] == report(full)[0]


def test_the_brokers_fills_meet_what_an_export_brought(j, other):
    load(j, *SCALED[:6])
    other.call("import_trades", path=export(j, "out.csv")["path"])
    load(other, *SCALED[:6])
    assert (len(pages(other)), report(other)) == (1, report(j))


def test_another_trade_with_the_same_id_is_not_taken_for_it(j, other):
    load(j, "id,date,symbol,pnl", "1,2026-03-02,AMD,5")
    load(other, "id,date,symbol,pnl", "1,2026-02-02,AMD,7")
    load(j, "id,date,symbol,pnl", "2,2026-03-03,MU,1")
    path = export(j, "out.csv")["path"]
    assert [other.call("import_trades", path=path)["committed"] for _ in range(2)] == [True, False]
    load(j, "id,date,symbol,pnl", "3,2026-03-04,KO,2")
    other.call("import_trades", path=export(j, "later.csv")["path"])
    assert report(other)[0] == {"USD": 15}


@KINDS
def test_text_stays_text_and_comes_back(j, other, kind):
    said = {"strategy_name": "=SUM(A1)", "reasoning": '\'+1 and "so"; on\n\n- müde', "reflection": "- cut it, 1,5"}
    own = {"mood": "@home", "word": "'plain", "part": "two"}
    j.call("remember_trade", symbol="AMD", direction="long", pnl=-5, timestamp="2026-03-02", properties=own, **said)
    j.call("edit_trades", symbol="AMD", add_tags=["-a", "b"])
    reply = export(j, f"out.{kind}")
    if kind == "csv":
        (row,) = rows(reply)
        assert [text for text in (*row, *row.values()) if text.startswith(("=", "+", "-", "@"))] == ["-5", "-5"]
    else:
        with open(reply["path"], "rb") as file:
            cells = [cell for row in load_workbook(io.BytesIO(file.read())).active for cell in row]
        assert {cell.data_type for cell in cells if isinstance(cell.value, str)} == {"s"}
        assert {"=SUM(A1)", -5} <= {cell.value for cell in cells}
    other.call("import_trades", path=reply["path"])
    (before,), (after,) = pages(j), pages(other)
    assert all(after[name] == before[name] for name in ("id", "strategy", "body", "tags", "pnl", *own))


def test_it_writes_only_a_new_visible_file_outside_the_sources(full, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    (tmp_path / ".hidden").mkdir()
    (tmp_path / "to-hidden").symlink_to(tmp_path / ".hidden")
    (tmp_path / "to-raw").symlink_to(full.root / "raw")
    (tmp_path / "dangling.csv").symlink_to(tmp_path / "nothing.csv")
    causes = {
        "mine.csv": "exists", "dangling.csv": "exists", ".a.csv": "hidden", ".hidden/a.csv": "hidden",
        "to-hidden/a.csv": "hidden", "journal/raw/statements/a.csv": "raw/", "to-raw/a.csv": "raw/",
        "a.md": ".csv or .xlsx", "none/a.csv": "no folder",
    }  # fmt: skip
    for path, cause in causes.items():
        assert cause in refused(full, "export_trades", path=str(tmp_path / path)).message
    assert "No trade" in refused(full, "export_trades", path=str(tmp_path / "a.csv"), since="2030-01-01").message
    assert (tmp_path / "mine.csv").read_text() == "mine"
    assert not list(tmp_path.rglob("*a.csv")) and not git(full.root, "status", "--porcelain")


def test_what_the_journal_keeps_for_retries_is_not_exported(j):
    j.call("store_trade_memory", symbol="NVDA", direction="long", entry_price=100, lot_size=10)
    j.call("remember_trade", symbol="NVDA", exit_price=110)
    header = j.call("export_content", name="trades.csv")["content"].splitlines()[0]
    assert header.endswith(",reflection")


@pytest.mark.parametrize(
    "narrowing",
    [
        {"outcome": "won"},
        {"outcome": "lost"},
        {"words": "hedge"},
        {"by": "symbol", "group": "AMD", "since": "2026-02-01"},
        {"by": "month", "group": "2026-02"},
        {"by": "month", "group": "2026-01"},
    ],
)
def test_an_export_holds_what_the_list_shows(j, narrowing):
    load(j, *SCALED)
    trade(j, -7)
    trade(j, 11, 130)
    trade(j, 30, symbol="KO", properties={"position": "pair"}, reflection="A hedge.")
    trade(j, -10, symbol="PEP", properties={"position": "pair"})
    listed, sent = j.call("browse_trades", **narrowing), j.call("export_content", name="a.csv", **narrowing)
    rows = csv.DictReader(io.StringIO(sent["content"]))
    assert sum(float(row["pnl"]) for row in rows) == pytest.approx(listed["totals"]["USD"])
    assert (sent["total_closed_trades"], sent["totals"]) == (listed["total"], listed["totals"])
