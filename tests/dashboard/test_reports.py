"""Overview, Calendar and Results, and the charts."""

import re

from playwright.sync_api import expect
from prop_accounts import evaluation, mnq
from visitor import dollars

OVERPRINTED = """(selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility())
    .filter((each) => each.offsetWidth > each.parentElement.clientWidth).map((each) => each.textContent)"""


def sheet(j, columns, rows, **more):
    content = "\n".join([columns, *(",".join(map(str, row)) for row in rows)])
    j.call("import_content", name="t.csv", content=content, **more)


def pointed_at(user):
    """What the first chart says of its middle."""
    canvas = user.main.locator("canvas").first
    canvas.hover()
    user.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return canvas.evaluate(
        "(each) => (({ title, body }) => [...title, ...body[0].lines])(Chart.getChart(each).tooltip)"
    )


def first_cells(user):
    return user.main.locator("tbody td:first-child")


def test_the_overview_shows_what_the_operations_say(tourist, truth):
    tourist.open("overview")
    overall, curve = truth("get_strategy_performance")["overall"], truth("get_equity_curve", points=400)
    tourist.sees(dollars(overall["total_pnl"]), f"{overall['win_rate']:.2f}%", dollars(overall["worst_trade"]))
    drawn, spread = tourist.charts()
    equity, falls = ([point["y"] for point in each["data"]] for each in drawn["datasets"])
    assert (equity, falls) == (curve["values"], curve["drawdowns"])
    assert sum(spread["datasets"][0]["data"]) == overall["trade_count"]
    heights = "(each) => [0, 1].map((n) => Chart.getChart(each).getDatasetMeta(n).data.map(({ y }) => y))"
    above, below = tourist.main.locator("canvas").first.evaluate(heights)
    assert max(above) - min(above) > 100 and max(above) < min(below)
    hour = "(each) => new Date(Chart.getChart(each).data.datasets[0].data[0].x).getHours()"
    assert tourist.main.locator("canvas").first.evaluate(hour) == int(curve["times"][0][11:13])  # seen from Tokyo
    said = pointed_at(tourist)
    assert said[0] in [time[:16].replace("T", " ") for time in curve["times"]] and "below the peak" in said[2]


def test_the_overview_asks_for_a_balance_and_shows_an_accounts_room(user, j):
    mnq(j, "2026-03-02T10:00", -300)
    user.open("overview")
    user.follow("give the starting balance")
    expect(user.field("starting_equity")).to_be_visible()
    evaluation(j, max_drawdown=2000, drawdown_type="static")
    user.open("overview")
    expect(user.card("Eval")).to_contain_text("$1,700.00 left of $2,000.00")
    user.sees("Equity and drawdown", "$49,700.00")


def test_a_journal_of_one_backtest_shows_it_in_every_report(user, j):
    sheet(j, "date,symbol,pnl", [(f"2026-03-{day:02}", "XYZ", 10) for day in range(1, 13)], account="Backtest: gaps")
    for view, said in {
        "overview": "+$120.00",
        "calendar": "+$120.00",
        "results": "+$120.00",
        "habits": "12 trades",
    }.items():
        user.open(view)
        user.sees(said, "simulated")
        expect(user.field("account")).to_have_value("Backtest: gaps")


def test_days_can_be_told_apart_and_a_week_is_whole_across_a_months_end(user, j):
    days = {"2026-03-30": -1600, "2026-03-31": -2040, "2026-04-01": -2310, "2026-04-20": 987_654.32}
    sheet(j, "date,symbol,pnl", [(day, "XYZ", pnl) for day, pnl in days.items()])
    for month in ("2026-03", "2026-04"):
        user.open("calendar", month=month)
        expect(user.main.locator(".week", has_text="−$5,950.00")).to_be_visible()
        shown = user.main.locator("a.cell.down strong:visible").all_inner_texts()
        assert [re.sub(r"\.00|\D", "", text) for text in shown] == ["1600", "2040", "2310"]
        assert user.page.evaluate(OVERPRINTED, ".cell strong, .month b, .tiles .figure") == []
    expect(user.main.locator(".month")).to_have_count(12)
    expect(user.main.locator(".month", has_text="Mar 2026")).to_contain_text("−$3,640.00")


def test_the_calendar_and_its_filter_agree(tourist, truth):
    first, *_, last = (month["month"] for month in truth("get_pnl_calendar")["months"])
    tourist.open("calendar", month=first)
    tourist.choose("period", "Last 90 days")
    since = truth("get_filters")["periods"]["Last 90 days"]
    found = truth("get_pnl_calendar", since=str(since))
    tile = tourist.main.locator(".tiles > div")
    expect(tile.first).to_contain_text(f"Net P&L, last 90 days{dollars(found['period']['pnl'])}")
    expect(tile.nth(1)).to_contain_text(f"{last[:4]}{dollars(found['pnl'])}")
    tourist.open("calendar", since=since, month=first)
    expect(tile.nth(1)).to_contain_text(dollars(found["pnl"]))
    tourist.main.locator("a.cell.up").first.click()
    expect(tourist.page).to_have_url(re.compile(r"#/day\?.*date=\d"))
    tourist.settle()
    tourist.follow("Calendar")
    expect(tourist.field("period")).to_have_value("Last 90 days")


def test_all_groups_are_sorted_and_paged_in_one_currency(user, j):
    rows = [("2026-03-02", f"S{n:02}", 20 - n, "USD") for n in range(45)]
    sheet(j, "date,symbol,pnl,currency", [*rows, ("2026-03-03", "S44", 500, "EUR")])
    user.open("results")
    user.follow("Next")
    expect(first_cells(user)).to_have_count(9)
    user.follow("Net P&L")
    expect(first_cells(user).first).to_have_text("S00")
    user.follow("Net P&L ↓")
    expect(user.main.locator("tbody tr").first).to_contain_text(re.compile(r"^S4410\.00%.*−\$24\.00"))
    assert user.charts()[0]["datasets"][0]["data"][:2] == [-24, -23]
    user.follow("S44")
    user.sees("1 trade · −$24.00")
    user.back()
    user.choose("by", "weekday")
    user.sees("By weekday of entry")


def test_a_range_of_a_number_is_kept_under_another_filter(tourist, truth):
    tourist.open("results", by="rsi")
    group = truth("get_breakdown", by="rsi")["groups"][0]
    tourist.follow(group["name"])
    tourist.sees(f"{group['trade_count']} trades")
    tourist.choose("strategy_name", "Reversal")
    low, high = group["name"].split(" to ")
    within = truth("list_trades", strategy_name="Reversal", where=[f"rsi >= {low}", f"rsi <= {high}"])
    tourist.sees(f"{within['total']} trades · {dollars(within['net'])}")


def test_a_trade_is_drawn_over_its_candles(tourist, truth):
    (trade,) = truth("list_trades", symbol="ACMEX", limit=1)["trades"]
    found = truth("get_candles", trade_id=trade["memory_id"])
    tourist.open("trade", id=trade["memory_id"])
    wicks, _, entries, exits, stop = (each["data"] for each in tourist.charts()[0]["datasets"])
    assert [wick["y"] for wick in wicks] == [[each["low"], each["high"]] for each in found["candles"]]
    assert (entries[0]["y"], exits[0]["y"]) == (trade["entry_price"], trade["exit_price"])
    assert stop[0]["y"] == found["stop_price"]
    assert pointed_at(tourist)[1].startswith("Open ")
    tourist.open("trade", id=truth("list_trades", symbol="DELPH", limit=1)["trades"][0]["memory_id"])
    tourist.sees("For candles here")
