"""The list of trades."""

from playwright.sync_api import expect
from support import git, trade
from visitor import dollars


def test_trades_are_paged_and_sorted_and_back_returns_to_the_same_row(tourist, truth):
    rows = tourist.page.locator("tbody tr")
    tourist.open("trades")
    tourist.follow("Next")
    expect(rows.first).to_contain_text(truth("list_trades", offset=25)["trades"][0]["time"][:16].replace("T", " "))
    tourist.sees("Page 2 of")
    assert tourist.page.evaluate("scrollY") == 0
    link = rows.last.get_by_role("link")
    link.scroll_into_view_if_needed()
    top = tourist.page.evaluate("scrollY")
    link.click()
    tourist.sees("Screenshots")
    tourist.back()
    expect(link).to_be_focused()
    assert tourist.page.evaluate("scrollY") == top > 0
    tourist.follow("Net P&L")
    expect(rows.first).to_contain_text(dollars(truth("get_strategy_performance")["overall"]["best_trade"]))


def test_the_address_shows_a_habit_a_pattern_and_a_group_and_a_search_finds_a_value(tourist, truth):
    habit = truth("get_habits")["habits"][0]
    tourist.open("trades", by="habit_found", group=habit["name"])
    tourist.sees(f"{habit['trades']} trades", f"Habit: {habit['name']}")
    where = ["strategy = Reversal", "hour < 11"]
    tourist.open("trades", where="\n".join(where))
    tourist.sees(f"{truth('list_trades', where=where)['total']} trade")
    tourist.follow("Remove the filter hour < 11")
    tourist.sees(f"{truth('list_trades', where=where[:1])['total']} trades")
    group = next(group for group in truth("get_breakdown", by="mood")["groups"] if group["name"] == "frustrated")
    tourist.open("trades", by="mood", group="frustrated")
    tourist.sees(figures := f"{group['trade_count']} trades · {dollars(group['total_pnl'])}")
    tourist.open("trades")
    tourist.fill(words="frustrated")
    tourist.press("Search")
    tourist.sees(figures)


def test_long_names_leave_the_result_in_sight_and_a_backtest_can_be_seen(user, j, width):
    long = {"symbol": "SPXW260918C06000000" * 2, "strategy_name": "Breakout" * 8, "tags": ["unbroken" * 9]}
    trade(j, -123_456.78, entry_price=20_000.123456, exit_price=18_765.555656, account="backtest-a", **long)
    trade(j, 5)
    user.open("trades")
    user.follow("backtest-a")
    user.sees("simulated")
    box = user.page.locator("tbody .figure").last.bounding_box()
    assert box["x"] + box["width"] <= width
    assert user.page.locator(".scroll").evaluate("list => list.scrollWidth <= list.clientWidth")


def test_some_rows_or_all_that_match_are_labelled_in_one_commit(user, j):
    rows = "".join(f"t{n},AMD,long,2026-05-{n + 1:02},{-1 if n else 5}\n" for n in range(28))
    j.call("import_content", name="a.csv", content=f"id,symbol,direction,closed,pnl\n{rows}")
    user.open("trades", outcome="lost")
    boxes = user.page.locator("tbody [type=checkbox]")
    boxes.nth(0).click()
    boxes.nth(2).click(modifiers=["Shift"])
    user.fill(add_tags="fomo, late")
    user.press("Apply to the selected")
    assert j.call("list_trades", where=["tags = late"])["total"] == 3
    boxes.nth(0).click()
    user.press("Select all 27")
    user.page.get_by_text("Set a property").click()
    user.fill(strategy="Gap", new_name="grade", new_value="C", remove_tags="late")
    user.press("Apply to the selected")
    assert git(j.root, "log", "-1", "--format=%s").startswith("Edit 27 trades")
    assert j.call("list_trades", where=["grade = C", "strategy = Gap", "tags != late"])["totals"] == {"USD": -27}
    user.press("Undo", user.notice)
    assert j.call("list_trades", strategy_name="Gap")["total"] == 0


def test_export_takes_the_search_and_the_outcome_along(user, j):
    for pnl, words in ((10, "Gap"), (-20, "Gap"), (-40, "Range")):
        trade(j, pnl, reflection=words)
    user.open("trades", words="gap", outcome="lost")
    user.follow("Export")
    user.sees("1 closed trade · −$20.00", "Losers", "Search: gap")
    assert len(user.download("Download CSV").decode().splitlines()) == 2
    user.follow("See them")
    user.sees("1 trade · −$20.00")
