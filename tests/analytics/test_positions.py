"""A position is what the trader decided on, however many pages it takes."""

from datetime import date, timedelta

import pytest
from books import PUT_95, PUT_100, fills, performance, put_spread, round_trip

from journal_skill import Journal

LATER_PUT, CALL_110, CALL_115 = "XYZ260717P00095000", "XYZ260619C00110000", "XYZ260619C00115000"


@pytest.fixture
def j(j):
    j.call("journal_init", starting_equity=100_000)
    return j


def results(j, **arguments):
    return sorted(trade["pnl"] for trade in j.call("list_trades", **arguments)["trades"])


def test_a_spread_is_one_trade_and_its_legs_are_no_drawdown(j):
    assert fills(j, *put_spread("2026-05-04"))["imported"] == 2
    overall = performance(j)["overall"]
    assert (overall["trade_count"], overall["win_rate"], overall["worst_trade"]) == (1, 100, 60)
    assert overall["max_drawdown"] == j.call("get_equity_curve")["max_drawdown"] == 0
    (listed,) = j.call("list_trades")["trades"]
    assert (listed["symbol"], sorted(leg["pnl"] for leg in listed["position"])) == ("XYZ", [-140, 200])


def test_legs_that_close_seconds_apart_are_netted_too(j):
    *rest, (_, *last) = put_spread("2026-05-04")
    fills(j, *rest, ("2026-05-04 14:59:58", *last))
    assert performance(j)["overall"]["max_drawdown"] == 0


def test_no_finding_is_about_a_legs_direction(j):
    days = [date(2026, 4, 1) + timedelta(n) for n in range(20)]
    fills(j, *(row for n, day in enumerate(days) for row in put_spread(day, (1, 0.6) if n % 5 else (5, 3))))
    found = j.call("find_patterns")
    assert (found["total_closed_trades"], found["winners"], found["findings"]) == (20, 16, [])
    assert j.call("reflect", period="month", date="2026-04-01")["adjustments"] == []


def test_a_roll_is_one_trade_and_its_loss_is_evidence_while_it_is_open(j):
    roll = ("2026-05-11 10:00:00", PUT_100, "buy", 1, 8), ("2026-05-11 10:00:00", LATER_PUT, "sell", 1, 6)
    fills(j, ("2026-05-04 10:00:00", PUT_100, "sell", 1, 3), *roll, ("2026-05-20 10:00:00", LATER_PUT, "buy", 1, 5))
    assert results(j) == [-400]
    during = performance(j, as_of="2026-05-12")
    assert (during["total_closed_trades"], during["open_trades"], during["totals"]) == (0, 1, {"USD": -500})
    edge = j.call("check_trade", symbol="XYZ", as_of="2026-05-12")["edge"]
    assert edge["trades"] == 1 and edge["expectancy_r"] < 0
    assert results(j, symbol=PUT_100) == [-500]


def test_a_futures_roll_is_one_trade(j):
    roll = ("2026-03-12 10:00:00", "MNQH6", "sell", 1, 19900), ("2026-03-12 10:00:05", "MNQM6", "buy", 1, 20100)
    fills(
        j, ("2026-03-02 10:00:00", "MNQH6", "buy", 1, 20000), *roll, ("2026-03-25 10:00:00", "MNQM6", "sell", 1, 20400)
    )
    assert (results(j, symbol="MNQ"), results(j, symbol="MNQM6")) == ([400], [600])


def test_an_assignment_and_its_shares_are_one_trade(j):
    put = "XYZ260515P00100000"
    assigned = ("2026-05-15 16:20:00", put, "buy", 1, 0), ("2026-05-18 08:00:00", "XYZ", "buy", 100, 100)
    fills(j, ("2026-05-04 10:00:00", put, "sell", 1, 3), *assigned, ("2026-05-22 10:00:00", "XYZ", "sell", 100, 95))
    assert results(j) == [-200]
    assert (results(j, where=["direction = short"]), results(j, where=["direction = long"])) == ([-200], [])


def test_between_an_assignment_and_its_shares_the_option_is_a_closed_trade(j):
    put = "XYZ260515P00100000"
    assigned = ("2026-05-15 16:20:00", put, "buy", 1, 0), ("2026-05-18 08:00:00", "XYZ", "buy", 100, 100)
    fills(j, ("2026-05-04 10:00:00", put, "sell", 1, 3), *assigned)
    weekend = performance(j, as_of="2026-05-16")
    assert (weekend["open_trades"], weekend["totals"], results(j, as_of="2026-05-16")) == (0, {"USD": 300}, [300])
    assert j.call("get_agent_state", as_of="2026-05-16")["open_trades"] == []
    assert results(j) == [] and j.call("get_breakdown")["groups"][0]["total_pnl"] == 300


def test_a_spread_that_is_told_leg_by_leg_is_one_trade(j, clock):
    j.call("remember_trade", symbol=PUT_100, direction="short", entry_price=3, exit_price=1, lot_size=1)
    clock.advance(minutes=3)
    j.call("remember_trade", symbol=PUT_95, direction="long", entry_price=2, exit_price=0.6, lot_size=1)
    assert results(j) == [60]


def test_a_sold_call_has_no_bound_unless_shares_cover_it(j):
    fills(j, ("2026-05-04 10:00:00", CALL_110, "sell", 1, 2))
    assert j.call("get_agent_state")["open_trades"][0]["risk"] == "unlimited"
    j.call("store_trade_memory", symbol="XYZ", direction="long", entry_price=90, lot_size=100, timestamp="2026-04-01")
    assert [trade.get("risk") for trade in j.call("get_agent_state")["open_trades"]] == [None, None]


@pytest.mark.parametrize(
    "second",
    [
        [("10:00:30", CALL_115, "buy", 1, 1), ("11:00:00", CALL_115, "sell", 1, 2)],  # more of the same
        [("10:30:20", CALL_115, "buy", 1, 1), ("11:00:00", CALL_115, "sell", 1, 2)],  # on to another strike
        [("10:30:20", PUT_95, "buy", 1, 1), ("11:00:00", PUT_95, "sell", 1, 2)],  # a change of mind
        [("10:15:00", CALL_115, "sell", 1, 2), ("11:00:00", CALL_115, "buy", 1, 1)],  # a later decision
    ],
)
def test_a_scalpers_options_stay_apart(j, second):
    first = [("10:00:00", CALL_110, "buy", 1, 2), ("10:30:00", CALL_110, "sell", 1, 2.5)]
    fills(j, *((f"2026-05-04 {time}", *rest) for time, *rest in first + second))
    assert results(j) == [50, 100]


def test_with_dates_alone_a_condor_is_one_trade_and_two_bought_options_are_two(j):
    condor = [(PUT_100, "sell"), (PUT_95, "buy"), (CALL_110, "sell"), (CALL_115, "buy")]
    closing = {"sell": "buy", "buy": "sell"}
    rows = [("2026-05-04", symbol, side, 1, 2 + (side == "sell")) for symbol, side in condor]
    rows += [("2026-05-06", symbol, closing[side], 1, 1) for symbol, side in condor]
    rows += [
        (day, s, side, 1, p)
        for s in (PUT_95, CALL_110)
        for day, side, p in (("2026-05-11", "buy", 1), ("2026-05-12", "sell", 2))
    ]
    fills(j, *rows)
    assert results(j) == [100, 100, 200]


def test_the_position_property_joins_and_parts(j):
    fills(j, *put_spread("2026-05-04"))
    legs = j.call("list_trades")["trades"][0]["position"]
    j.call("edit_page", path=legs[0]["memory_id"], properties={"position": "hedge"})
    assert results(j) == [-140, 200]
    for symbol, pnl in (("KO", 70), ("PEP", -30)):
        round_trip(j, symbol, pnl, "2026-05-11T10:00", "2026-05-12T10:00", properties={"position": "Colas"})
    assert (results(j), results(j, symbol="PEP")) == ([-140, 40, 200], [-30])


@pytest.mark.parametrize("label", ["long", 100])
def test_a_side_or_a_size_that_a_sheet_called_position_joins_nothing(j, label):
    for day in (11, 12):
        round_trip(j, "KO", day, f"2026-05-{day}T10:00", f"2026-05-{day}T11:00", properties={"position": label})
    assert results(j) == [11, 12]


def test_a_running_journal_groups_as_a_new_one_does(j, root, clock):
    fills(j, *put_spread("2026-05-04", closes=None))
    assert performance(j)["open_trades"] == 1
    fills(j, *put_spread("2026-05-04"), name="later.csv")
    assert results(j) == [60]
    bought = next(page for page in root.rglob("*xyz260619p00095000*.md"))
    text = bought.read_text()
    bought.unlink()
    assert results(j) == [200]
    bought.write_text(text)
    with Journal(root, clock=clock) as fresh:
        assert j.call("list_trades") == fresh.call("list_trades")
    assert results(j) == [60]


@pytest.mark.parametrize(
    ("legs", "at_risk"),
    [
        ([(PUT_100, "sell", 3), (PUT_95, "buy", 2)], 400),
        ([(PUT_100, "buy", 3), (PUT_95, "sell", 2)], 100),
        ([(PUT_100, "sell", 3), (PUT_95, "buy", 2), (CALL_110, "sell", 2), (CALL_115, "buy", 1.5)], 350),
        ([(PUT_95, "sell", 2), (LATER_PUT, "buy", 3.5)], 150),
        ([(PUT_95, "buy", 2), (LATER_PUT, "sell", 3.5)], 9350),
        ([(PUT_100, "sell", 3), (CALL_110, "sell", 2)], None),
    ],
)
def test_an_open_spread_risks_its_largest_possible_loss(j, legs, at_risk):
    fills(j, *(("2026-05-04 10:00:00", symbol, side, 1, price) for symbol, side, price in legs))
    state = j.call("get_agent_state")
    (held,) = state["open_trades"]
    assert (held["at_risk"], held["risk"]) == (at_risk, "largest possible loss" if at_risk else "unlimited")
    assert state["limits"]["max_open_risk_pct"]["used"] == (at_risk or 0) / 1000
    assert at_risk or any("unlimited" in reason for reason in j.call("check_trade", symbol="KO")["reasons"])


def test_an_option_past_its_expiry_is_named_and_is_neither_open_nor_worthless(j, clock):
    fills(j, *put_spread("2026-05-04", closes=None))
    clock.advance(days=20)
    state, report = j.call("get_agent_state"), performance(j)
    assert (state["open_trades"], state["limits"]["max_open_risk_pct"]["used"], state["current_equity"]) == (
        [],
        0,
        100_000,
    )
    assert (report["open_trades"], report["total_closed_trades"], report["totals"]) == (0, 0, {})
    for reply in (state, report, j.call("check_trade", symbol="KO"), j.call("list_trades", status="open")):
        assert {option["symbol"] for option in reply["expired"]} == {PUT_100, PUT_95}
    assert j.call("check_journal")["counts"]["expired"] == 2
    assert "expired" not in j.call("get_agent_state", as_of="2026-06-19")


@pytest.mark.parametrize("entry_known", [True, False])
def test_copies_count_in_each_account_and_once_in_a_streak(j, entry_known):
    for day in range(11, 16):
        for lag, account in enumerate("ABC"):
            opened = f"2026-05-{day}T10:00:0{lag}" if entry_known else None
            round_trip(j, "MNQM6", -50, opened, f"2026-05-{day}T10:20:0{lag}", account=account)
    assert (performance(j)["total_closed_trades"], performance(j, account="B")["total_closed_trades"]) == (15, 5)
    assert j.call("get_agent_state")["reasons"] == ["The last 5 trades lost."]
    assert j.call("check_trade", symbol="MNQ")["edge"]["trades"] == 5


def test_a_symbol_finds_its_contracts_and_evidence_carries_over_a_roll(j):
    for day in range(1, 12):
        round_trip(j, "MNQZ5", 40, f"2025-11-{day:02}T10:00", f"2025-11-{day:02}T11:00")
    round_trip(j, "EURUSD.m", 5, "2025-11-03T10:00", "2025-11-03T11:00")
    counts = {
        name: performance(j, symbol=name)["total_closed_trades"] for name in ("MNQ", "/MNQZ25", "MNQH6", "EUR/USD")
    }
    assert counts == {"MNQ": 11, "/MNQZ25": 11, "MNQH6": 0, "EUR/USD": 1}
    advice = j.call("check_trade", symbol="MNQH6", entry_price=20000, stop_price=19950)
    assert advice["edge"]["trades"] == 11 and advice["quantity"] == advice["risk"]["amount"] // 100
    assert list(performance(j, group_by="underlying")["groups"]) == ["MNQ", "EURUSD"]


@pytest.mark.parametrize(
    ("second", "timed", "strategy", "expected"),
    [
        (("XYZ260619C00100000", "long"), False, "ORB", [0]),
        (("XYZ260619C00100000", "long"), False, "fade", [-100, 100]),
        (("XYZ260619C00100000", "long"), True, "fade", [-100, 100]),
        ((PUT_95, "short"), False, "fade", [-100, 100]),
        ((PUT_95, "short"), True, "hedge", [0]),
    ],
)
def test_options_of_two_strategies_are_two_trades_unless_one_hedges_the_other(j, second, timed, strategy, expected):
    times = "2026-05-04T10:00" if timed else None, "2026-05-04T15:00"
    round_trip(j, PUT_100, 100, *times, strategy_name="orb")
    round_trip(j, second[0], -100, *times, direction=second[1], strategy_name=strategy)
    assert results(j) == expected
