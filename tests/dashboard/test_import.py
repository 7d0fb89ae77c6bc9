"""Importing files, and answering what the importer asks."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from visitor import visiting

from journal_skill import Journal

SHEET = "Symbol,Closed,PnL\nNVDA,2026-03-02,120.50\nAMD,2026-03-03,-20\n"
FOR_PROGRAMS = re.compile(r"[a-z]_[a-z]|[{}=]")


@pytest.fixture
def user(user):
    user.open("import")
    return user


def totals(j, **selection):
    return j.call("get_strategy_performance", **selection)["totals"]


def asks_in_plain_words(user, words):
    expect(user.alert).to_contain_text(words)
    assert not FOR_PROGRAMS.search(user.alert.inner_text())


def test_a_file_is_read_each_time_and_one_click_is_one_import_that_can_be_undone(user, j):
    user.choose_files({"mine.csv": SHEET.replace("-20", "lots")})
    asks_in_plain_words(user, "not a number")
    user.choose_files({"mine.csv": SHEET})
    user.sees("nothing is saved yet", "+$100.50")
    assert not totals(j)
    user.field("account").press_sequentially("Swing")
    user.page.get_by_role("button", name="Import", exact=True).dblclick()
    expect(user.card("mine.csv")).to_contain_text(re.compile("Imported.*Swing.*New trades2"))
    assert totals(j, account="Swing") == {"USD": 100.5}
    user.press("Undo", user.notice)
    user.sees("nothing is saved yet")
    assert not totals(j)
    user.choose_files({"mine.csv": f"{SHEET}TSLA,2026-03-04,1\n"})
    user.sees("+$101.50")
    expect(user.field("account")).to_have_value("")


def test_unknown_headings_are_chosen_from_lists_and_remembered(user, j):
    user.choose_files({"depot.csv": "Papier,Wann,Ertrag,cost\nSAP,2026-03-02,50,2\n"})
    asks_in_plain_words(user, "choose what its columns hold")
    expect(user.main.locator(".sheet-column").last).to_contain_text(re.compile("cost.*2"))
    expect(user.field("column:cost").locator("option:checked")).to_have_text("Own property")
    for heading, holds in {"Papier": "symbol", "Wann": "closed", "Ertrag": "gross", "cost": "fees"}.items():
        user.choose(f"column:{heading}", holds)
    user.press("Import")
    user.choose_files({"april.csv": "Papier,Wann,Ertrag,cost\nBMW,2026-03-05,10,1\n"})
    expect(user.card("april.csv")).to_contain_text("as you chose for an earlier file")
    user.press("Import")
    assert totals(j) == {"USD": 57}


def test_each_question_has_its_field_beside_it(user, j):
    user.choose_files({"a.csv": "Name;Closed;PnL\nSony;03/02/2026;¥1,500\n"})
    asks_in_plain_words(user, "It may be 'Name'")
    user.press("Yes: Name is “Symbol”")
    user.choose("date_order", "dmy")
    asks_in_plain_words(user, "“Numbers”")
    user.choose("decimal_mark", ".")
    asks_in_plain_words(user, "suggests JPY")
    user.press("It is JPY")
    user.press("Import")
    assert totals(j, since="2026-02-03", until="2026-02-03") == {"JPY": 1500}

    user.choose_files({"b.csv": "Side,Time,Qty,Entry,Exit\nlong,10:00,1,50,52\nlong,11:00,1,50,51\n"})
    user.fill(symbol="XAUUSD", date="2026-03-02")
    user.press("Read it again")
    asks_in_plain_words(user, "money per point")
    user.fill(**{"column:multiplier XAUUSD": 100})
    user.press("Read it again")
    user.fill(timezone="UTC+2")
    user.press("Import")
    assert j.call("list_trades", symbol="XAUUSD")["trades"][0]["time"].startswith("2026-03-02T09:00")
    assert totals(j)["USD"] == 300


def test_trades_that_are_there_under_another_account_are_asked_about(user, j):
    j.call("import_content", name="mine.csv", content=SHEET, account="Old")
    user.choose_files({"mine.csv": SHEET})
    user.fill(account="New")
    user.page.keyboard.press("Enter")
    asks_in_plain_words(user, "“A correction”")
    user.choose("treat_as", "correction")
    user.press("Import")
    assert totals(j, account="New") == totals(j) == {"USD": 100.5}


def test_files_dropped_anywhere_are_each_taken_for_what_they_are(user, j):
    user.open("changes")
    user.drop_files(
        {
            "bars.csv": "Date,Open,High,Low,Close,Volume\n2026-03-02,10,12,9,11,5\n2026-03-03,11,13,10,12,5\n",
            "shop.csv": "Date,Product,Customer,Quantity,Price,Profit\n2026-03-02,Blue mug,Ann,2,9,4\n",
            "cut.htm": "<html><table><tr><td>Symbol<td>Closed<td>PnL</tr><tr><td>AMD<td>2026-03-02<td>5",
            "test.csv": "Symbol,Closed,PnL,Account\nNVDA,2026-03-02,7,Backtest gaps\n",
        }
    )
    expect(user.card("shop.csv").get_by_role("alert")).to_contain_text("a shop's sales")
    expect(user.card("cut.htm").get_by_role("alert")).to_contain_text("cut short")
    expect(user.page.get_by_role("button", name="Import", exact=True)).to_have_count(1)
    user.card("bars.csv").get_by_label("Symbol").fill("NVDA")
    user.press("Import as prices")
    expect(user.card("bars.csv")).to_contain_text(re.compile("Imported.*Bars2"))
    user.press("Import")
    user.follow("See the trades")
    user.sees("NVDA", "+$7.00")


def test_a_result_that_differs_from_the_files_own_is_saved_only_when_accepted(user, j):
    user.choose_files({"mine.csv": f"{SHEET}Total,,200.50\n"})
    user.sees("off by −100.00")
    user.press("Import")
    asks_in_plain_words(user, "tick “Import it all the same”")
    assert not totals(j)
    user.field("accept_difference").check()
    user.press("Import")
    assert totals(j) == {"USD": 100.5}


def test_what_an_earlier_version_missed_is_added_when_ticked(browser, width, root):
    shutil.copytree(Path(__file__).parents[1] / "frozen/reading-1", root)
    with Journal(root) as j:
        j.call("journal_init")
        with visiting(browser, root, width) as user:
            user.open("import")
            user.choose_files({"ibkr.csv": (root / "raw/statements/ibkr.csv").read_bytes().decode()})
            user.sees("all in the journal already", "tick “Add what an earlier version missed”")
            user.field("reread").check()
            expect(user.main).not_to_contain_text("tick “Add")
            user.press("Import")
            user.sees("Imported")
        assert "reread" not in str(j.call("import_trades", path="raw/statements/ibkr.csv")["notes"])
