import shutil

import pytest
from fuzzing import thawed
from support import git, trade

from journal_skill import Journal

HEAD = "symbol,direction,opened,closed,quantity,entry_price,exit_price,pnl\n"


def imported(j, day, pnl):
    row = f"EURUSD,long,2026-05-{day:02},2026-05-{day:02},1,1.1,1.2,{pnl}\n"
    j.call("import_content", name=f"{day}.csv", content=HEAD + row)


def change(j, old, new):
    page = j.root / "settings.md"
    assert f"currency: {old}\n" in page.read_text()
    page.write_text(page.read_text().replace(f"currency: {old}\n", f"currency: {new}\n"))


def totals(j):
    """A running journal and a rebuilt one agree."""
    copy = j.root.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(j.root, copy, ignore=shutil.ignore_patterns(".journal-*", "*.lock"))
    with Journal(copy) as rebuilt:
        found = rebuilt.call("get_strategy_performance")["totals"]
    assert j.call("get_strategy_performance")["totals"] == found
    return found


@pytest.mark.parametrize("committed", [False, True])
def test_each_trade_stays_in_the_currency_of_its_time(j, clock, committed):
    j.call("journal_init", currency="USD")
    imported(j, 1, 100)
    j.call("remember_trade", symbol="XAUUSD", direction="long", pnl=10)
    change(j, "USD", "JPY")
    if committed:
        git(j.root, "commit", "-m", "Yen", "settings.md")
    assert totals(j) == {"USD": 110}
    imported(j, 2, 5000)
    assert totals(j) == {"USD": 110, "JPY": 5000}
    change(j, "JPY", "USD")
    clock.advance(days=1)
    imported(j, 3, 1)
    assert totals(j) == {"USD": 111, "JPY": 5000}


def test_it_holds_through_a_move_and_a_correction_and_can_be_overruled(j):
    j.call("journal_init", currency="USD")
    imported(j, 1, 100)
    change(j, "USD", "JPY")
    found = j.call("get_trade_reflection", trade_id="EURUSD")
    j.call("move_page", path=found["path"], new_path="journal/trades/moved.md")
    assert (found["trade"]["currency"], totals(j)) == ("USD", {"USD": 100})
    assert j.call("remember_trade", trade_id=found["trade"]["id"], pnl=90)["currency"] == "USD"
    j.call("edit_trades", symbol="EURUSD", properties={"currency": "JPY"})
    assert totals(j) == {"JPY": 90}


def test_an_import_stays_in_its_currency_in_a_copy_with_no_history(j):
    j.call("journal_init", currency="USD")
    imported(j, 1, 100)
    bought = "time,symbol,side,quantity,price\n2026-05-04 10:00,AMD,buy,1,100\n"
    j.call("import_content", name="a.csv", content=bought)
    j.call("import_content", name="b.csv", content=bought + "2026-05-05 10:00,AMD,sell,1,110\n")
    change(j, "USD", "JPY")
    copy = shutil.copytree(j.root, j.root.with_name("bare"), ignore=shutil.ignore_patterns(".*"))
    with Journal(copy) as bare:
        assert bare.call("get_strategy_performance")["totals"] == {"USD": 110}


@pytest.mark.parametrize("noted", [False, True])
def test_a_file_is_read_again_in_its_right_currency(j, noted):
    j.call("journal_init", currency="USD")
    sheet = {"name": "a.csv", "content": "date,symbol,pnl\n2026-05-14,AMD,100\n"}
    j.call("import_content", **sheet)
    if noted:
        j.call("edit_trades", symbol="AMD", reflection="Chased it.")
    again = j.call("import_content", **sheet, currency="EUR")
    assert totals(j) == {"EUR": 100}
    j.call("undo", commit=again["commit"])
    assert totals(j) == {"USD": 100}


def test_a_page_written_by_hand_stays_too(j):
    j.call("journal_init", currency="USD")
    (j.root / "journal/trades/mine.md").write_text("---\ntype: trade\nsymbol: X\nclosed: 2026-05-01\npnl: 7\n---\n")
    totals(j)
    change(j, "USD", "JPY")
    assert totals(j) == {"USD": 7}


def test_filling_a_blank_setting_names_the_currency_of_all_but_a_contracts_own_result(j):
    imported(j, 1, 100)
    j.call("remember_trade", symbol="NQ", direction="long", entry_price=20000, exit_price=20001, lot_size=1)
    j.call("journal_init", currency="EUR")
    assert totals(j) == {"EUR": 100, "USD": 20}
    change(j, "EUR", "JPY")
    assert totals(j) == {"EUR": 100, "USD": 20}


def test_a_journal_of_the_first_release(root):
    with thawed(root) as j:
        j.call("log", kind="repair", message="This gives it a history.")
        before = totals(j)
        change(j, "USD", "JPY")
        assert totals(j) == before


def test_a_currency_that_is_given_by_its_name_is_no_currency_of_its_own(j):
    trade(j, 100, currency="euro")
    trade(j, 50, days_ago=2, currency="EUR")
    assert j.call("get_strategy_performance")["totals"] == {"EUR": 150}
