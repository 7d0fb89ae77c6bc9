"""What must hold of every view."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import trade

from journal_skill import operations
from journal_skill.interfaces.web.app import STATIC

VIEWS = re.findall(r"^  (\w+): \{ name", Path(STATIC, "views.js").read_text(encoding="utf-8"), re.MULTILINE)
OPERATIONS = re.compile("|".join(name for name in operations.CATALOGUE if "_" in name))
CONTROLS = "a[href], button, input, select, textarea, summary"
UNNAMED = f"""() => [...document.querySelectorAll("{CONTROLS}")].filter((each) =>
    !(each.ariaLabel || each.labels?.[0]?.textContent.trim() || each.querySelector("img[alt]")
        || (!each.matches("input, select, textarea") && each.textContent.trim()))
).map((each) => each.outerHTML)"""
OUT_OF_REACH = f"""() => [...document.querySelectorAll("main *")].filter((each) => each.checkVisibility()
    && (each.matches("{CONTROLS}") ? each.tabIndex < 0 : each._vei?.onClick && each.tabIndex < 0)
).map((each) => each.outerHTML.slice(0, 120))"""
BROKEN_FIGURES = """() => [...document.querySelectorAll(".figure, .tiles dd:not(.note), .cell strong")].filter((each) =>
    each.checkVisibility() && (each.matches(".figure") && each.getClientRects().length > 1
        || each.getBoundingClientRect().width > each.closest(".cell, .tiles > div, main").clientWidth + 1)
).map((each) => each.textContent)"""


def looked_over(user, width, view):
    expect(user.page.get_by_role("heading", level=1).first).to_be_visible()
    assert user.page.evaluate("document.documentElement.scrollWidth") <= width, view
    for check in (UNNAMED, OUT_OF_REACH, BROKEN_FIGURES):
        assert user.page.evaluate(check) == [], view
    assert user.alert.all_inner_texts() == [], view


def addresses(trade_id):
    about = {"trade": {"id": trade_id}, "page": {"path": "journal/log.md"}, "edit": {"path": "journal/log.md"}}
    return [(view, about.get(view, {})) for view in VIEWS if trade_id or view not in about]


def test_every_view_fits_names_its_controls_and_speaks_of_no_operation(tourist, width, demo):
    assert len(VIEWS) > 15
    for view, query in addresses(demo.open_trade):
        tourist.open(view, **query)
        looked_over(tourist, width, view)
        if view not in ("page", "edit", "changes"):  # these show the journal's own words
            assert OPERATIONS.findall(tourist.main.inner_text()) == [], view


def test_every_view_holds_large_sums_and_long_names_in_the_dark(user, width, j):
    long = {"symbol": "SPXW  260918C06000000", "strategy_name": "Opening range breakout with a retest", "lot_size": 1}
    for days_ago, pnl in enumerate([987_654.32, -123_456.78, 456_789.01], 1):
        made = trade(j, pnl, days_ago, entry_price=2000, exit_price=round(2000 + pnl / 100, 4), **long)
    light = user.page.evaluate("getComputedStyle(document.body).color")
    user.press("Light / dark")
    assert user.page.evaluate("getComputedStyle(document.body).color") != light
    for view, query in addresses(made["memory_id"]):
        user.open(view, **query)
        looked_over(user, width, view)


def test_every_view_opens_on_an_empty_folder_and_leaves_it_empty(user, width, j):
    for view, _ in addresses(None):
        user.open(view)
        looked_over(user, width, view)
    assert not j.root.exists()


@pytest.mark.parametrize("view", ["overview", "trades"])
def test_dates_the_wrong_way_round_are_named_beside_the_filters(tourist, view):
    tourist.open(view, since="2026-05-02", until="2026-05-01")
    expect(tourist.alert).to_contain_text(re.compile("From.*To"))
    expect(tourist.field("until")).to_have_value("2026-05-01")


def test_the_keyboard_keeps_its_place(tourist):
    tourist.open("overview")
    tourist.page.get_by_role("link", name="Trades").first.press("Enter")
    expect(tourist.main).to_be_focused()
    tourist.field("strategy_name").focus()
    tourist.choose("strategy_name", "Reversal")
    expect(tourist.field("strategy_name")).to_be_focused()


def test_an_option_is_listed_as_a_trader_says_it(user, j):
    trade(j, 100, symbol="SPY260918P00596500", entry_price=2, exit_price=3, lot_size=1)
    for view in ("trades", "day"):
        user.open(view)
        user.sees("SPY 596.5 put 2026‑09‑18")
