"""Numbers as people type them."""

import pytest
from playwright.sync_api import expect
from served import serving
from visitor import signed_in

READ = """async (cases) => {
    const { plainNumber } = await import("/static/parts/typed_number.js");
    return cases.map((each) => { try { return plainNumber(...each, "Size") } catch { return "asked" } });
}"""
PLAIN = {
    "1,5": "1.5",
    "0,085": "0.085",
    ".5": "0.5",
    "1234,567": "1234.567",
    "$1,234.50": "1234.50",
    "1.234,50 €": "1234.50",
    "1,000,000": "1000000",
    "1,00,000": "100000",
    "10 000": "10000",
    "10'000.5": "10000.5",
    "−$20": "-20",
    "$-20": "-20",
    "10.0000": "10.0000",
}
LEFT = ["", "1,2,3", "1.5.2026", "1 5", "2%", "5k", "1e-8", "--5", "1,23.5", "$", ","]


@pytest.mark.parametrize(("locale", "decimal", "group"), [("en-US", "1.085", "1,085"), ("de-DE", "1,085", "1.085")])
def test_a_number_is_read_only_where_it_has_one_meaning(browser, j, locale, decimal, group):
    meant = PLAIN | {text: text for text in LEFT}
    cases = {(text, kind): plain for text, plain in meant.items() for kind in ("number", "money")}
    cases |= {(decimal, "number"): "1.085", (decimal, "money"): "asked"}
    cases |= {(group, "number"): "asked", (group, "money"): "1085"}
    with serving(j.root) as address, signed_in(browser, address, locale=locale) as user:
        assert dict(zip(cases, user.page.evaluate(READ, [list(case) for case in cases]), strict=True)) == cases


def test_settings_and_prices_are_taken_as_typed_and_a_doubt_is_asked(user, j):
    user.open("settings")
    user.fill(starting_equity="10.000", risk_per_trade_pct="1,5", max_daily_loss_pct="2 %")
    user.press("Save")
    expect(user.alert).to_contain_text("Type 10000 if it is thousands")
    user.fill(starting_equity="$50,000")
    user.press("Save")
    saved = j.call("journal_rules")["settings"]
    assert (saved["starting_equity"], saved["risk_per_trade_pct"], saved["max_daily_loss_pct"]) == (50_000, 1.5, 2)
    user.open("check")
    user.fill(symbol="AMD", entry_price="$100,5", stop_price="98,5")
    user.press("Check")
    size = j.call("check_trade", symbol="AMD", entry_price=100.5, stop_price=98.5)["quantity"]
    user.sees(f"{size:.0f} shares", "AMD at 100.5, stop 98.5")
