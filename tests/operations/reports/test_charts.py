from datetime import timedelta

import numpy as np
import pytest
from simulated import record, ticket
from support import NOW, refused, trade

from journal_skill.analytics.performance import charts
from journal_skill.analytics.table import stats


@pytest.fixture
def book(j):
    j.call("journal_init", timezone="America/New_York", starting_equity=1000)
    trade(j, 200, timestamp="2026-03-02T10:00", trade_id="a", stop_price=99, properties={"mood": "calm"})
    trade(j, -300, timestamp="2026-04-01T02:00:00Z", trade_id="b", stop_price=99, market_context="chased earnings")
    trade(j, 0, timestamp="2026-04-02T10:00", trade_id="c", stop_price=99, strategy_name="Fade", tags=["x", "y"])
    trade(j, 50, timestamp="2026-04-02T11:00", trade_id="d", symbol="SAP", currency="EUR", tags=["x"])
    j.call("store_trade_memory", symbol="AMD", direction="long", entry_price=10, trade_id="e")
    return j


def ids(j, **arguments):
    return "".join(row["memory_id"] for row in j.call("list_trades", **arguments)["trades"])


def test_the_curve_is_equity_where_it_is_known_and_else_the_running_result(book):
    curve = book.call("get_equity_curve")
    assert (curve["kind"], curve["values"]) == ("equity", [1200, 900, 900, 957.62])  # the last is 50 EUR
    assert curve["drawdowns"][:3] == [0, 0.25, 0.25]
    assert (curve["currency"], curve["other_currencies"]) == ("USD", ["EUR"])
    later = book.call("get_equity_curve", since="2026-03-03")
    assert (curve["opening"], later["opening"], later["values"]) == (1000, 1200, [900, 900, 957.62])
    curve = book.call("get_equity_curve", strategy_name="breakout")
    assert (curve["kind"], curve["values"], curve["max_drawdown"]) == ("pnl", [200, -100], 300)
    assert book.call("get_equity_curve", currency="eur")["values"] == [50]


def test_thinning_keeps_the_ends_and_the_extremes():
    values = np.random.default_rng(1).normal(size=50_000).cumsum()
    falls = stats.falls(values)
    kept = charts.landmarks(values, falls, 300)
    assert len(kept) <= 300
    assert {0, 49_999, values.argmin(), values.argmax(), falls.argmax()} <= set(kept)


def test_the_calendar_keeps_the_journals_days_and_one_currency(book):
    march = book.call("get_pnl_calendar", month="2026-03")
    days = {day["date"]: day["pnl"] for week in march["weeks"] for day in week["days"] if day and day["trades"]}
    assert days == {"2026-03-02": 200, "2026-03-31": -300}
    assert [week["pnl"] for week in march["weeks"]] == [None, 200, None, None, None, -300]
    assert [(month["month"], month["pnl"]) for month in march["months"]] == [("2026-03", -100), ("2026-04", 0)]
    latest = book.call("get_pnl_calendar")
    assert (latest["month"], latest["trades"], latest["losing_days"], latest["next"]) == ("2026-04", 1, 1, "2026-05")
    assert refused(book, "get_pnl_calendar", month="2026-13").reason == "invalid"


def test_every_trade_is_in_one_bin_and_zero_is_a_loss(book):
    trade(book, -2000, stop_price=99)
    spread = book.call("get_r_distribution", symbol="NVDA")
    used = [(b["above"], b["up_to"], b["trades"]) for b in spread["bins"] if b["trades"]]
    assert used == [(None, -5, 1), (-3.5, -3, 1), (-0.5, 0, 1), (1.5, 2, 1)]
    assert spread["worst"] == -20


def test_a_breakdown_never_adds_currencies_and_leads_to_its_trades(book):
    breakout = book.call("get_breakdown", by="strategy")["groups"][0]
    assert (breakout["trade_count"], breakout["win_rate"], breakout["total_pnl"]) == (2, 50, -100)
    in_euros = book.call("get_breakdown", currency="EUR")["groups"]
    assert [(group["name"], group["trade_count"], group["total_pnl"]) for group in in_euros] == [("SAP", 1, 50)]
    assert book.call("get_r_distribution", currency="USD")["trades"] == 3
    for by in book.call("get_breakdown")["properties"]:
        for group in book.call("get_breakdown", by=by)["groups"]:
            listed = book.call("list_trades", by=by, group=group["name"], where=["currency = USD"])
            assert (listed["total"], listed["totals"]) == (group["trade_count"], {"USD": group["total_pnl"]})
    assert ids(book, by="tags", group="X") == "dc"
    assert ids(book, by="month", group="2026-03") == "ba"


def sheet(j, columns, rows):
    j.call("import_content", name="t.csv", content="\n".join([columns, *(",".join(map(str, row)) for row in rows)]))


def test_every_group_can_be_sorted_paged_and_opened(j):
    sheet(j, "date,symbol,pnl", [("2026-03-02", f"S{n:02}", 20 - n) for n in range(45)] + [("2026-03-03", "S07", 100)])

    def names(**arguments):
        return [group["name"] for group in j.call("get_breakdown", **arguments)["groups"]]

    assert names(sort="total_pnl", ascending=True, limit=2) == ["S44", "S43"]
    assert names(sort="total_pnl", limit=2) == names(limit=2) == ["S07", "S00"]
    assert names(sort="name", ascending=True, offset=43) == ["S43", "S44"]
    assert names(sort="profit_factor", limit=45)[-1] < "S21"  # not known, with no loss
    first = j.call("get_breakdown", limit=40)
    assert (first["total"], first["next_offset"], first["groups_left_out"]) == (45, 40, 5)
    assert j.call("list_trades", by="symbol", group="S44")["totals"] == {"USD": -24}


def test_a_range_of_numbers_stays_that_range_under_another_filter(j):
    rows = [("2026-03-02", f"S{n}", n, "AB"[n % 2], 30 + n + 1 / 3) for n in range(40)]
    sheet(j, "date,symbol,pnl,strategy,rsi", [*rows, ("2026-03-02", "X", 1, "C", "")])
    for group in j.call("get_breakdown", by="rsi")["groups"]:
        each = [j.call("list_trades", by="rsi", group=group["name"], strategy_name=name)["total"] for name in "ABC"]
        assert sum(each) == group["trade_count"]
        assert all(each[:2]) or group["name"] == "(none)"


def test_a_week_across_two_months_is_whole_in_both_and_a_year_adds_up(book):
    trade(book, 25, timestamp="2026-04-03T10:00")
    march, april = (book.call("get_pnl_calendar", month=month, whole_year=True) for month in ("2026-03", "2026-04"))
    week = march["weeks"][-1]["whole_week"]
    assert week == april["weeks"][0]["whole_week"]
    assert (week["trades"], week["pnl"], len(week["days"])) == (3, -275, 7)
    assert [month["pnl"] for month in march["year"]["months"]] == [None, None, -100, 25, *[None] * 8]
    assert sum(len(month["days"]) for month in march["year"]["months"]) == 365
    assert (march["year"]["pnl"], march["period"]["pnl"], march["years"]) == (-75, -75, [2026])
    assert book.call("get_pnl_calendar", since="2026-03-03")["period"]["pnl"] == -275


def test_hours_and_holding_times_fall_in_their_groups(j):
    for entry, exit in (("09:59", "10:04"), ("10:00", "10:06")):
        trade(j, 5, timestamp=None, entry_timestamp=f"2026-03-02T{entry}", exit_timestamp=f"2026-03-02T{exit}")
    for by, names in {"hour": ["09:00", "10:00"], "holding_time": ["to 5 minutes", "to 1 hour"]}.items():
        assert [group["name"] for group in j.call("get_breakdown", by=by)["groups"]] == names


@pytest.mark.parametrize("size", [5, 30])
def test_nine_intervals_in_ten_hold_the_true_mean(size):
    random = np.random.default_rng(size)
    results = np.where(random.random(6000) < 0.4, random.exponential(2, 6000), -1)
    closed = record(ticket(n, r, NOW + timedelta(hours=n)) for n, r in enumerate(results)).closed
    bounds = [charts.interval(closed, closed.pnl_r, random.choice(6000, size, replace=False)) for _ in range(500)]
    assert 0.87 <= np.mean([low <= results.mean() <= high for low, high in bounds]) <= 0.99


def test_tickets_opened_together_are_one_piece_of_evidence():
    def bounds(copies):
        results = enumerate([2, -1, 3, -1, 1, -1])
        tickets = [ticket(f"{n}-{c}", r, NOW + timedelta(days=n)) for n, r in results for c in range(copies)]
        closed = record(tickets).closed
        return charts.interval(closed, closed.pnl_r, np.arange(len(tickets)))

    assert bounds(1) == pytest.approx((0.5 - 2.015 * 0.7188, 0.5 + 2.015 * 0.7188), abs=0.002)
    assert bounds(10) == pytest.approx(bounds(1))


def test_the_list_filters_sorts_and_pages(book):
    assert book.call("list_trades")["totals"] == {"USD": -100, "EUR": 50}
    assert ids(book) == "dcba"
    assert (ids(book, sort="pnl_r"), ids(book, sort="pnl_r", ascending=True)) == ("acbd", "bcad")
    assert ids(book, sort="strategy")[0] == "c"
    assert (ids(book, outcome="lost"), ids(book, status="open"), ids(book, words="chasing")) == ("cb", "e", "b")
    assert ids(book, since="2026-03-31", until="2026-03-31") == "b"
    page = book.call("list_trades", limit=1, offset=1)
    assert (page["total"], page["previous_offset"], page["next_offset"]) == (4, 0, 2)


@pytest.mark.parametrize(
    "name",
    ["get_filters", "get_equity_curve", "get_pnl_calendar", "get_r_distribution", "get_breakdown", "list_trades"],
)
def test_an_empty_journal_has_answers(j, name):
    assert j.call(name)
    assert not j.root.exists()


def test_a_filter_leaves_the_r_of_trades_with_no_stop_as_it_is(j):
    for n, (symbol, pnl) in enumerate([("KO", -100), ("KO", -100), ("AMD", 400), ("AMD", -1000)]):
        j.call("remember_trade", symbol=symbol, direction="long", pnl=pnl, timestamp=f"2026-03-0{n + 2}T10:00")
    groups = {group["name"]: group["expectancy_r"] for group in j.call("get_breakdown", by="symbol")["groups"]}
    assert j.call("get_strategy_performance", symbol="AMD")["overall"]["expectancy_r"] == groups["AMD"] == -3
    assert j.call("get_r_distribution", symbol="AMD")["mean"] == -3
