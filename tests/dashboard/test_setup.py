"""The first visit, the settings, the accounts and the export."""

import re
from io import BytesIO

from openpyxl import load_workbook
from playwright.sync_api import expect
from visitor import visiting

SHEET = "Symbol,Closed,PnL,Strategy\nNVDA,2026-03-02,120.50,Gaps\nAMD,2026-03-03,-20,Dips\n"


def test_the_first_visit_leads_from_an_empty_folder_to_a_sized_trade(browser, width, root):
    with visiting(browser, root, width) as user:
        user.open("overview")
        user.sees("No trades yet")
        zone = user.page.evaluate("Intl.DateTimeFormat().resolvedOptions().timeZone")
        user.fill(currency="euro")
        user.press("Save")
        assert f"currency: EUR\ntimezone: {zone}\n" in (root / "settings.md").read_text()
        user.drop_files({"mine.csv": SHEET})
        user.press("Import")
        user.follow("See the overview")
        user.sees("+€100.50")
        user.follow("Check a trade")
        user.fill(symbol="BTC/EUR", entry_price=50_000, stop_price=49_000)
        user.press("Check")
        user.fill(starting_equity=10_000)
        user.press("Save the balance")
        expect(user.main).to_contain_text(re.compile(r"Size, at most0\.\d+ units"))
        user.follow("Started with €10,000.00")
        expect(user.field("starting_equity")).to_have_value("10000")
        assert (root / "raw/statements/mine.csv").read_text() == SHEET


def test_a_journal_is_started_among_other_files_only_when_asked(browser, width, root):
    root.mkdir(exist_ok=True)
    (root / "Recipes.md").write_text("Soup")
    with visiting(browser, root, width) as user:
        user.open("overview")
        user.sees("holds other files")
        assert [file.name for file in root.iterdir()] == ["Recipes.md"]
        user.press("Start the journal here")
        user.sees("No trades yet")
        expect(user.alert).to_have_count(0)
        assert (root / "Recipes.md").read_text() == "Soup"


def test_money_is_shown_in_the_currency_traded_and_says_which_where_there_are_two(user, j):
    j.call("import_content", name="a.csv", content=SHEET, currency="GBP")
    user.open("overview")
    user.sees("Net P&L+£100.502 closed trades, worth +$")
    j.call("import_content", name="b.csv", content="Symbol,Closed,PnL\nF,2026-03-04,5\n", currency="USD")
    user.sees("3 closed trades, converted")
    user.open("calendar")
    user.sees("+£100.502 closed trades in GBP")


def test_the_settings_say_what_a_change_does_and_can_be_mended_when_broken(user, j):
    j.call("journal_init", currency="USD")
    j.call("import_content", name="a.csv", content=SHEET)
    file = j.root / "settings.md"
    file.write_text(re.sub("timezone:.*", "timezone: Mars", file.read_text()))
    user.open("settings")
    expect(user.alert).to_contain_text("not a time zone")
    user.press(re.compile("Use this browser's zone"))
    user.fill(currency="JPY")
    user.sees("Recorded trades stay in their own currency", "may move to another day")
    user.press("Save")
    expect(user.alert).to_have_count(0)
    assert j.call("get_strategy_performance")["totals"] == {"USD": 100.5}
    whole = file.read_text()
    file.write_text(whole.replace("currency: JPY", "currency: a: b"))
    user.follow("Mend the page")
    user.fill(text=whole)
    user.press("Save")
    assert file.read_text() == whole


def test_an_account_is_added_paid_out_of_loosened_and_renamed(user, j):
    user.open("accounts")
    user.follow("Add an account")
    user.fill(account="Eval", starting_equity=50_000, max_drawdown=2000, max_daily_loss=500, profit_target=3000)
    user.choose("drawdown_type", "static")
    user.press("Save")
    j.call("import_content", name="a.csv", content=SHEET, account="Eval")
    user.sees("$50,100.50", "The floor is $48,000.00", "+$100.50 of $3,000.00")
    for kind, amount, balance in (
        ("deposit", 50, "50,150.50"),
        ("withdrawal", 20, "50,130.50"),
        ("payout", 30, "50,100.50"),
    ):
        user.choose("kind", kind)
        user.fill(amount=amount)
        user.press("Record")
        expect(user.main.locator(".room .large")).to_have_text(f"${balance}")
    user.fill(account="Funded", max_daily_loss="", max_drawdown=2500)
    user.press("Save")
    expect(user.page.locator("h1")).to_have_text("Funded")
    limits = j.call("get_agent_state", account="Funded")["limits"]
    assert "max_daily_loss" not in limits and limits["max_drawdown"]["limit"] == 2500
    user.press("Undo", user.notice)
    expect(user.card("Eval")).to_contain_text("left of $500.00")


def test_the_selection_is_downloaded(user, j):
    j.call("import_content", name="a.csv", content=SHEET)
    user.open("export", strategy_name="Gaps")
    user.sees("1 closed trade", "+$120.50")
    workbook = load_workbook(BytesIO(user.download("Download Excel")))
    for text in (user.download("Download CSV").decode(), str(list(workbook.active.values))):
        assert "NVDA" in text and "AMD" not in text
