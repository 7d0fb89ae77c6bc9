"""Each figure is worked by hand. The account starts at 50,000, and MNQ makes 2 dollars a point."""

import itertools
from datetime import datetime, timedelta

import pytest
from books import calendar_days, fills, performance
from import_support import load
from prop_accounts import by_hand, check, evaluation, mnq, room, state

from journal_skill import JournalError


def floor(j, as_of=None):
    return state(j, as_of)["floor"]["balance"]


def broken(j, as_of=None, account="Eval"):
    return [(each["rule"], each["date"], each["trade_id"]) for each in state(j, as_of, account).get("breaches", [])]


def said(reply):
    return " ".join([*reply.get("reasons", ()), *reply.get("notes", ())])


@pytest.mark.parametrize(
    ("kind", "floors", "left"),
    [
        ("static", [48_000, 48_000, 48_000], 2100),
        ("end_of_day", [48_000, 48_600, 48_600], 1500),  # Monday ends at 50,600
        ("trailing", [49_000, 49_000, 49_000], 1100),  # and touches 51,000
    ],
)
def test_each_kind_of_floor(j, kind, floors, left):
    evaluation(j, max_drawdown=2000, drawdown_type=kind)
    mnq(j, "2026-05-04T10:00", 1000)
    mnq(j, "2026-05-04T11:00", -400)
    mnq(j, "2026-05-05T10:00", -500)
    assert [floor(j, at) for at in ("2026-05-04T12:00", "2026-05-05T09:00", "2026-05-06T09:00")] == floors
    assert room(j, "max_drawdown") == (max(2000 - left, 0), left)


@pytest.mark.parametrize("kind", ["end_of_day", "trailing"])
def test_a_floor_stops_at_its_lock(j, kind):
    evaluation(j, max_drawdown=2500, drawdown_type=kind, drawdown_locks_at=50_100)
    for day, pnl in ((4, 2000), (5, 2000), (6, -1000)):
        mnq(j, f"2026-05-0{day}T10:00", pnl)
    assert state(j, "2026-05-05T09:00")["floor"] == {"balance": 49_500, "type": kind, "rising": True}
    assert state(j)["floor"] == {"balance": 50_100, "type": kind, "rising": False}
    assert room(j, "max_drawdown") == (0, 2900)


def test_a_trailing_floor_follows_open_profit_and_says_when_it_cannot(j):
    evaluation(j, max_drawdown=2500, drawdown_type="trailing")
    first = mnq(j, "2026-05-04T10:00", 200)
    assert floor(j) == 47_700 and "only the closed result" in said(state(j))
    j.call("edit_trades", trades=[{"trade_id": first, "properties": {"mfe": 900}}])
    assert floor(j) == 48_400 and "only the closed result" not in said(state(j))
    assert floor(j, "2026-05-04T09:58") == 47_500
    gave_it_back = mnq(j, "2026-05-05T10:00", -600, properties={"mfe": 1900})  # from 52,100 down to 49,600
    assert broken(j) == [("max_drawdown", "2026-05-05", gave_it_back)]


def test_bars_give_the_open_profit(j, tmp_path):
    evaluation(j, max_drawdown=2500, drawdown_type="trailing")
    mnq(j, "2026-05-04T10:05", 20)
    highs = [20_010, 20_010, 20_050, 20_150, 20_050, 20_020, 20_020, 20_020]
    start = datetime(2026, 5, 4, 9, 59)
    rows = [f"{start + timedelta(minutes=n)},20000,{high},19995,20005" for n, high in enumerate(highs)]
    (tmp_path / "bars.csv").write_text("\n".join(["time,open,high,low,close", *rows]))
    assert floor(j) == 47_520
    j.call("import_prices", path=tmp_path / "bars.csv", symbol="MNQM6", timezone="America/New_York")
    assert floor(j) == 47_800


def test_touching_the_floor_is_a_breach_that_lasts_until_a_reset(j):
    evaluation(j, max_drawdown=2000, drawdown_type="end_of_day", profit_target=3000)
    mnq(j, "2026-05-04T10:00", -1999)
    assert broken(j) == []
    touched = mnq(j, "2026-05-05T10:00", -1)
    mnq(j, "2026-05-06T10:00", 700)
    assert broken(j) == [("max_drawdown", "2026-05-05", touched)]
    assert (state(j)["recommended_action"], check(j, 5)["quantity"]) == ("stop_trading", 0)
    assert touched in said(check(j, 5))
    j.call("record_transfer", amount=80, kind="reset", timestamp="2026-05-07T08:00")
    mnq(j, "2026-05-07T10:00", 300)
    now = state(j)
    assert (now["current_equity"], now["drawdown_pct"], floor(j)) == (50_300, 0, 48_300)
    assert (now["profit_target"]["left"], now["recommended_action"]) == (2700, "normal")
    assert state(j, account=None)["current_equity"] == 50_300
    assert performance(j)["totals"] == {"USD": -1000}


def test_a_payout_lowers_the_balance_and_not_the_floor(j):
    evaluation(j, max_drawdown=2000, drawdown_type="trailing")
    j.call("record_transfer", amount=-150, kind="evaluation_fee", timestamp="2026-05-01")
    mnq(j, "2026-05-04T10:00", 3000)
    j.call("record_transfer", amount=1000, kind="payout", timestamp="2026-05-05")
    j.call("record_transfer", amount=-200, timestamp="2026-05-06")
    now = state(j)
    assert (now["current_equity"], floor(j), room(j, "max_drawdown")) == (51_800, 51_000, (1200, 800))
    assert now["cost_and_paid"] == {"USD": {"cost": 150, "paid": 1200, "net": 1050}}
    assert now["drawdown_pct"] == 0
    j.call("record_transfer", amount=5000, timestamp="2026-05-07")
    assert room(j, "max_drawdown") == (1200, 800)


def test_a_payout_on_the_day_of_the_peak_does_not_hold_the_floor_down(j):
    evaluation(j, max_drawdown=2000, drawdown_type="end_of_day")
    mnq(j, "2026-05-04T10:00", 3000)
    j.call("record_transfer", amount=1000, kind="payout", timestamp="2026-05-04T19:00")
    assert floor(j, "2026-05-05T09:00") == 51_000
    mnq(j, "2026-05-05T10:00", -100)
    assert (floor(j), room(j, "max_drawdown")) == (51_000, (1100, 900))


def test_the_deposit_that_opened_the_account_is_its_starting_equity(j):
    evaluation(j, max_drawdown=2000, drawdown_type="static")
    j.call("record_transfer", amount=50_000, timestamp="2026-05-01")
    mnq(j, "2026-05-04T10:00", -100)
    assert (state(j)["current_equity"], floor(j)) == (49_900, 48_000)


@pytest.mark.parametrize(
    ("day", "starts_in_utc"), [("2026-03-05", "23:00"), ("2026-03-09", "22:00"), ("2025-11-03", "23:00")]
)
def test_the_day_starts_on_the_accounts_clock_across_daylight_saving(j, day, starts_in_utc):
    j.call("journal_init", timezone="Europe/Berlin")  # which changes its clocks in other weeks
    evaluation(j, max_daily_loss=1000, day_starts="18:00 America/New_York")
    start = datetime.fromisoformat(f"{day}T{starts_in_utc}Z")

    def at(minutes):
        return (start + timedelta(minutes=minutes)).isoformat()

    mnq(j, at(-10), -700)
    mnq(j, at(10), -200)
    used = [room(j, "max_daily_loss", at(minutes))[0] for minutes in (-1, 1, 11, 24 * 60 - 1, 24 * 60 + 1)]
    assert used == [700, 0, 200, 200, 0]


def test_reaching_the_daily_limit_ends_the_day_and_not_the_account(j):
    evaluation(j, max_daily_loss=1000)
    mnq(j, "2026-05-04T10:00", -600)
    reached = mnq(j, "2026-05-04T11:00", -400)
    mnq(j, "2026-05-04T12:00", 500)
    assert broken(j) == [("max_daily_loss", "2026-05-04", reached)]
    assert room(j, "max_daily_loss", "2026-05-04T13:00") == (500, 0)
    assert check(j, 5, "2026-05-04T13:00")["verdict"] == "skip"
    assert room(j, "max_daily_loss", "2026-05-04T18:30") == (0, 1000)


def test_consistency_and_the_target(j):
    evaluation(j, profit_target=3000, consistency_pct=50)
    for closed, pnl in (("04T10:00", 1500), ("04T11:00", 500), ("05T10:00", -300), ("06T10:00", 1500)):
        mnq(j, f"2026-05-{closed}", pnl)
    now = state(j)
    assert now["profit_target"] == {"target": 3000, "profit": 3200, "left": 0, "reached": True}
    assert now["consistency"] == {
        **{"limit_pct": 50, "best_day": "2026-05-04", "best_day_profit": 2000},
        **{"share_pct": 62.5, "more_profit_needed": 800, "met": False},
    }
    mnq(j, "2026-05-07T10:00", 800)
    assert state(j)["consistency"]["met"]


def test_fees_by_contract_reach_every_report_where_the_file_has_none(j):
    evaluation(j, fee_per_contract=0.75, max_daily_loss=1000)
    rows = [("04 10:00", "buy", 3, 20_000), ("04 11:00", "sell", 1, 20_010), ("05 10:00", "sell", 2, 19_950)]
    imported = fills(j, *((f"2026-05-{at}:00", "MNQM6", *rest) for at, *rest in rows), account="Eval")
    assert imported["net"] == performance(j)["totals"] == {"USD": -184.5}  # 20 - 200, less six sides
    assert calendar_days(j, "2026-05") == {"2026-05-04": 18.5, "2026-05-05": -203}
    assert room(j, "max_daily_loss", "2026-05-05") == (203, 797)
    shown = j.call("get_trade_reflection", trade_id="MNQ")["trade"]
    assert (shown["pnl"], shown["fees"], j.call("list_trades")["trades"][0]["pnl"]) == (-184.5, 4.5, -184.5)
    assert "-184.5" in j.call("export_content", name="a.csv")["content"].splitlines()[1].split(",")
    with_fees = ["2026-05-06 10:00:00,MNQM6,buy,1,20000,0.1", "2026-05-06 10:05:00,MNQM6,sell,1,20005,0.1"]
    load(j, "time,symbol,side,quantity,price,fees", *with_fees, name="fees.csv", account="Eval")
    mnq(j, "2026-05-07T10:00", 100)
    mnq(j, "2026-05-08T10:00", 100, fees=0)
    mnq(j, "2026-05-11T10:00", 100, account="Other")
    days = calendar_days(j, "2026-05")
    assert [days[f"2026-05-{day}"] for day in ("06", "07", "08", "11")] == [9.8, 98.5, 100, 100]


def winning(j, account="Eval"):
    """A record that earns full size, and ends where it began."""
    for day in range(1, 29):
        mnq(j, f"2026-04-{day:02}T10:00", -20 if day % 4 == 0 else 40, account, stop_price=19_990)
    j.call("record_transfer", amount=-700, timestamp="2026-04-30", account=account)


def test_the_quantity_stays_short_of_the_limit_with_costs_and_open_risk(j):
    evaluation(j, max_daily_loss=1000)
    winning(j)
    mnq(j, "2026-06-01T10:00", -900)
    reply = check(j, 25)  # two would lose exactly the 100
    assert (reply["verdict"], reply["quantity"], reply["risk"]["amount"]) == ("reduce", 1, 100)
    assert "100.00 USD left today in Eval: at most 1 MNQM6 with that stop." in reply["reasons"]
    assert [check(j, points)["quantity"] for points in (24.75, 49.75, 50)] == [2, 1, 0]
    assert [check(j, 24.75, lot_size=lots)["verdict"] for lots in (2, 3)] == ["go", "reduce"]
    j.call("set_account", account="Eval", fee_per_contract=1)  # 98 are left, and a contract costs 2
    assert [check(j, points)["quantity"] for points in (23.25, 23.5)] == [2, 1]
    j.call(
        "store_trade_memory",
        symbol="MESM6",
        direction="long",
        entry_price=6000,
        stop_price=5990,
        lot_size=1,
        account="Eval",
    )
    assert [check(j, points)["quantity"] for points in (21.75, 22)] == [1, 0]  # 98 - 50 - 2
    assert check(j, 21.75, account=None)["quantity"] == 1


def test_the_most_that_may_be_held(j):
    evaluation(j, max_quantity=3)
    winning(j)
    mnq(j, "2026-05-04T10:00", 10, lots=3)
    mnq(j, "2026-05-04T10:05", 10, lots=2)
    assert broken(j) == []
    mnq(j, "2026-05-05T10:30", 10, lots=2, minutes=30)
    fourth = mnq(j, "2026-05-05T10:20", 12, lots=2)
    assert broken(j) == [("max_quantity", "2026-05-05", fourth)]
    assert room(j, "max_quantity", "2026-05-05T10:10") == (2, 1)
    assert [check(j, 5, at)["quantity"] for at in ("2026-05-05T10:10", "2026-05-05T10:17", None)] == [1, 0, 3]
    assert j.call("check_trade", symbol="MNQM6", account="Eval", lot_size=4)["verdict"] == "reduce"


def test_one_trade_copied_to_accounts_with_different_rules(j):
    evaluation(j, "A", max_daily_loss=1000, max_drawdown=2000, drawdown_type="end_of_day")
    evaluation(j, "B", max_drawdown=2500, drawdown_type="trailing", fee_per_contract=1)
    evaluation(j, "C", starting_equity=25_000, max_drawdown=600, drawdown_type="static")
    ids = {name: [mnq(j, f"2026-05-04T1{n}:00", pnl, name) for n, pnl in enumerate((300, -900))] for name in "ABC"}
    whole = state(j, "2026-05-04T12:00", None)
    left = {name: {rule: of["left"] for rule, of in each["limits"].items()} for name, each in whole["accounts"].items()}
    assert left == {
        "A": {"max_daily_loss": 400, "max_drawdown": 1400},
        "B": {"max_drawdown": 1598},
        "C": {"max_drawdown": 0},
    }
    assert [each["current_equity"] for each in whole["accounts"].values()] == [49_400, 49_396, 24_400]
    assert (whole["tightest"], whole["current_equity"], whole["consecutive_losses"]) == ("C", 123_196, 1)
    assert [broken(j, account=name) for name in "ABC"] == [[], [], [("max_drawdown", "2026-05-04", ids["C"][1])]]
    assert [check(j, 5, "2026-05-04T12:00", name)["verdict"] == "skip" for name in (*"ABC", None)] == [
        False,
        False,
        True,
        True,
    ]
    next_day = state(j, "2026-05-05T09:00", None)
    assert (next_day["tightest"], next_day["limits"]["max_drawdown"]["account"]) == ("A", "A")
    assert "touched the floor: C" in said(next_day)


def test_one_starting_equity_is_never_shared_in_silence(j):
    j.call("journal_init", starting_equity=50_000)
    j.call("set_account", account="A", starting_equity=25_000)
    assert state(j, account="B")["current_equity"] is None
    mnq(j, "2026-05-04T10:00", 100, "A")
    mnq(j, "2026-05-05T10:00", 100, "B")
    for reply in (state(j, account="B"), check(j, 5, account="B")):
        assert "give set_account a starting_equity for B" in said(reply)
    assert "taken as the total of A, B" in said(state(j, account=None))
    j.call("set_account", account="B", starting_equity=10_000)
    assert [state(j, account=name)["current_equity"] for name in ("A", "B", None)] == [25_100, 10_100, 35_200]


def test_a_daily_limit_is_obeyed_with_no_balance(j):
    j.call("set_account", account="Eval", max_daily_loss=500)
    winning(j)
    mnq(j, "2026-06-01T14:00", -400)
    assert check(j, 40)["quantity"] <= 1 and "starting_equity" in said(check(j, 40))
    assert room(j, "max_daily_loss") == (400, 100)


def test_the_journals_limits_on_an_accounts_page(j):
    evaluation(j)
    winning(j)
    by_hand(j, "starting_equity:", "risk_per_trade_pct: 0.1\nmax_trades_per_day: 1\nstarting_equity:")
    assert [check(j, 5, account=name)["quantity"] for name in ("Eval", None)] == [5, 5]
    mnq(j, "2026-06-01T09:40", 10)
    assert [check(j, 5, account=name)["verdict"] for name in ("Eval", None)] == ["skip", "skip"]
    second = mnq(j, "2026-06-01T10:40", 12)
    assert broken(j) == [("max_trades_per_day", "2026-06-01", second)]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("max_daily_loss:", "max_dailyloss:", "Write max_daily_loss"),
        ("max_daily_loss:", "daily loss limit:", "is not a rule"),
        ("1000", "$1,000", "not a usable number"),
        ("1000", "-1000", "above zero"),
        ("static", "intraday", "static, end_of_day or trailing"),
        ("1000", "[1000", "line"),
        ("type: account", "type: acount", "type: account"),
    ],
)
def test_a_limit_that_cannot_be_read_is_named_and_stops_sizing(j, old, new, named):
    evaluation(j, max_daily_loss=1000, max_drawdown=2000, drawdown_type="static")
    by_hand(j, old, new)
    assert check(j, 5)["verdict"] == "skip" and named in said(check(j, 5))
    assert named in said(state(j, account=None))
    assert named in j.call("check_journal")["problems"][0]["message"]


def test_rules_by_hand_that_contradict_are_named_and_the_strictest_obeyed(j):
    evaluation(j, max_drawdown=2000, drawdown_type="trailing")
    by_hand(j, "starting_equity:", "drawdown_locks_at: 100\nmax_leverage: 30\nstarting_equity:")
    mnq(j, "2026-05-04T10:00", 500)
    assert floor(j) == 48_500 and "below the first floor" in said(state(j))
    by_hand(j, "starting_equity: 50000\n", "")
    assert (floor(j), room(j, "max_drawdown")) == (None, (0, 2000)) and "no balance" in said(state(j))


def test_a_trade_with_no_account_is_not_passed_over_in_silence(j):
    evaluation(j, max_daily_loss=1000)
    mnq(j, "2026-06-01T10:00", -900, account=None)
    assert "1 trade with no account" in said(check(j, 5))
    assert "Those with rules: Eval" in said(check(j, 5, account="Evl"))


def test_the_odds_of_the_floor_and_the_target(j):
    evaluation(j, max_drawdown=1000, drawdown_type="static", profit_target=1000, max_daily_loss=1000)
    assert j.call("forecast", account="Eval")["chance_of_breach"] is None
    for day, sign in enumerate([1, -1, -1, 1, 1, 1, -1, -1, 1, -1, -1, -1, 1, 1] * 2, 1):
        mnq(j, f"2026-04-{day:02}T10:00", 100 * sign)
    odds = [j.call("forecast", account="Eval", trades=50, size_factor=size) for size in (0.01, 2, 100)]
    assert (odds[0]["chance_of_breach"], odds[0]["chance_of_target"]) == (0, 0)
    assert 0 < odds[1]["chance_of_breach"] < odds[2]["chance_of_breach"]
    assert odds[2]["chance_of_breach"] + odds[2]["chance_of_target"] == pytest.approx(1, abs=0.002)
    assert odds[2]["chance_of_target"] == pytest.approx(0.5, abs=0.1)
    chances = []
    for kind in ("static", "end_of_day", "trailing"):
        j.call("set_account", account="Eval", drawdown_type=kind)
        chances.append(j.call("forecast", trades=50, size_factor=2)["chance_of_breach"])
    assert chances[0] < chances[1] == chances[2]  # with one trade a day, the two follow the same peaks


def on_date(j, day, pnl, **more):
    """A trade with no time of day."""
    return mnq(j, day, pnl, entry_timestamp=day, **more)


def test_a_payout_before_the_days_trades_is_gone_by_its_close(j):
    evaluation(j, max_drawdown=2000, drawdown_type="end_of_day")
    mnq(j, "2026-05-04T10:00", 3000)
    j.call("record_transfer", amount=1500, kind="payout", timestamp="2026-05-05T08:00")
    mnq(j, "2026-05-05T10:00", 1400)  # closes at 52,900, below Monday's 53,000
    mnq(j, "2026-05-06T10:00", -600)
    assert (floor(j), room(j, "max_drawdown"), broken(j)) == (51_000, (700, 1300), [])


@pytest.mark.parametrize("kind", ["end_of_day", "trailing"])
def test_a_payout_with_only_a_date_follows_that_days_trades(j, kind):
    evaluation(j, max_drawdown=2000, drawdown_type=kind)
    mnq(j, "2026-05-04T10:00", 3000)
    mnq(j, "2026-05-05T10:00", 800)
    j.call("record_transfer", amount=1500, kind="payout", timestamp="2026-05-05")
    assert (floor(j), room(j, "max_drawdown")) == (51_800, (1500, 500))


@pytest.mark.parametrize(("kind", "amount"), [("fee", -30), ("payout", -30), ("transfer", 30)])
def test_money_that_moves_after_the_traders_midnight_does_not_end_the_exchanges_day(j, kind, amount):
    j.call("journal_init", timezone="Asia/Tokyo")
    evaluation(j, max_drawdown=2000, drawdown_type="end_of_day")
    mnq(j, "2026-05-04T23:00", 200)
    j.call("record_transfer", amount=amount, kind=kind, timestamp="2026-05-05T01:00")
    mnq(j, "2026-05-05T03:00", 1000)  # still Monday in Chicago
    mnq(j, "2026-05-05T23:00", -900)
    assert room(j, "max_drawdown")[1] == (1070 if kind == "fee" else 1100)


def test_an_evening_reset_is_of_the_next_day_as_the_futures_are(j):
    evaluation(j, max_drawdown=2000, max_daily_loss=1000, drawdown_type="static")
    mnq(j, "2026-05-04T10:00", -700)
    j.call("record_transfer", amount=80, kind="reset", timestamp="2026-05-04T20:00")
    rooms = j.call("get_day", date="2026-05-04")["room"]
    assert [(each["used"], each["left"]) for each in rooms] == [(700, 300), (700, 1300)]
    assert [state(j, day)["current_equity"] for day in ("2026-05-04", "2026-05-05")] == [49_300, 50_000]


@pytest.mark.parametrize("reset_told_first", [True, False])
def test_a_reset_with_only_a_date_comes_before_that_days_trades(j, reset_told_first):
    evaluation(j, max_drawdown=2000, max_daily_loss=1000, drawdown_type="static")
    on_date(j, "2026-05-01", -2100)
    steps = [
        lambda: on_date(j, "2026-05-04", -900),
        lambda: j.call("record_transfer", amount=80, kind="reset", timestamp="2026-05-04"),
    ]
    for step in reversed(steps) if reset_told_first else steps:
        step()
    now = state(j, "2026-05-04T15:00")
    assert (now["current_equity"], now["drawdown_pct"], now["pnl_today"]) == (49_100, 0.018, -900)
    assert [now["limits"][rule]["left"] for rule in ("max_daily_loss", "max_drawdown")] == [100, 1100]
    assert check(j, 5)["verdict"] != "skip"


def test_a_reset_on_a_day_with_trades_needs_its_time(j):
    evaluation(j, max_drawdown=2000, drawdown_type="static")
    on_date(j, "2026-05-04", -2100)
    with pytest.raises(JournalError, match="before those trades or after"):
        j.call("record_transfer", amount=80, kind="reset", timestamp="2026-05-04")
    j.call("record_transfer", amount=80, kind="reset", timestamp="2026-05-04T16:30")
    assert room(j, "max_drawdown") == (0, 2000) and "not known" not in said(check(j, 5))


def test_a_trade_that_may_have_followed_the_reset_is_asked_about(j):
    evaluation(j, max_drawdown=2000, drawdown_type="static")
    on_date(j, "2026-05-01", -2100)
    j.call("record_transfer", amount=80, kind="reset", timestamp="2026-05-04T08:00")
    unplaced = on_date(j, "2026-05-04", -900)
    assert check(j, 5)["verdict"] == "skip" and f"the day of its reset: {unplaced}." in said(check(j, 5))
    j.call("remember_trade", trade_id=unplaced, timestamp="2026-05-04T10:00", correction=True)
    assert room(j, "max_drawdown") == (900, 1100) and check(j, 5)["verdict"] != "skip"


@pytest.mark.parametrize(
    ("second", "peak"),
    [
        ({"minutes": 40, "properties": {"mfe": 1000}}, 2000),  # entered together, and both saw 20,500
        ({"minutes": 40, "properties": {"mfe": 2400}}, 2500),  # it ran on after the first had made 100
        ({"minutes": 20, "properties": {"mfe": 900}, "entry_price": 20_050}, 1900),  # added, and it saw 20,500 too
    ],
)
def test_tickets_that_were_open_together_lift_a_trailing_floor_together(j, second, peak):
    evaluation(j, max_drawdown=2500, drawdown_type="trailing")
    mnq(j, "2026-05-04T10:00", 100, minutes=30, properties={"mfe": 1000})
    mnq(j, "2026-05-04T10:10", 200, **second)
    assert floor(j) == 47_500 + peak and "floor" not in " ".join(state(j).get("notes", ()))


def test_the_peak_of_different_trades_that_overlap_is_not_known(j):
    evaluation(j, max_drawdown=2500, drawdown_type="trailing")
    mnq(j, "2026-05-04T10:00", 100, minutes=30, properties={"mfe": 1000})
    mnq(j, "2026-05-04T10:10", 200, minutes=15, properties={"mfe": 300})
    assert floor(j) == 48_500 and "highest balance is not known in Eval (2)" in said(check(j, 5))


def test_the_peaks_of_trades_with_only_a_date_are_not_added_up(j):
    evaluation(j, max_drawdown=2000, drawdown_type="trailing")
    for n, pnl in enumerate((100, 50, -200, 20, 30)):
        on_date(j, "2026-05-04", pnl, trade_id=f"scalp{n}", properties={"mfe": 500})
    assert (floor(j), broken(j)) == (48_500, []) and "highest balance is not known in Eval (5)" in said(state(j))


def test_the_trade_that_breaks_a_rule_is_told_so_at_once(j):
    evaluation(j, max_drawdown=2000, max_daily_loss=1000, drawdown_type="static")

    def lose(pnl, at, account="Eval"):
        told = {"symbol": "MNQM6", "direction": "long", "pnl": pnl, "timestamp": f"2026-05-04T{at}", "trade_id": at[:2]}
        return j.call("remember_trade", **told, account=account).get("breaches")

    assert [lose(-999, "09:00"), lose(-5000, "10:00", "Own")] == [None, None]
    day = "the day was down 1,000.00 USD, and the limit is 1,000.00."
    assert lose(-1, "11:00") == [f"Eval broke max_daily_loss on 2026-05-04, with trade 11: {day}"]
    assert lose(-10, "12:00") is None
    floor = "the balance was 48,000.00 USD, and the floor 48,000.00."
    assert lose(-990, "13:00") == [f"Eval broke max_drawdown on 2026-05-04, with trade 13: {floor}"]


def test_an_import_tells_of_the_floor_first_and_of_nothing_that_earlier_trades_broke(j):
    evaluation(j, max_drawdown=2000, max_daily_loss=1000, drawdown_type="static")
    heading = "symbol,side,closed,pnl"
    rows = [f"MNQM6,long,2026-05-0{day} 10:00,-1100" for day in (4, 5, 6, 7)]
    notes = load(j, heading, *rows, account="Eval")["notes"]
    assert [note.split(", with")[0] for note in notes[:4]] == [
        "Eval broke max_drawdown on 2026-05-05",
        "Eval broke max_daily_loss on 2026-05-07",
        "Eval broke max_daily_loss on 2026-05-06",
        "Rules were broken 5 times in all.",
    ]
    later = load(j, heading, *rows, "MNQM6,long,2026-05-08 10:00,50", name="later.csv", account="Eval")
    assert later["imported"] == 1 and "broke" not in " ".join(later["notes"])


@pytest.mark.parametrize("slip", ["Evl", "my eval", "Eval 50K"])
def test_a_loss_under_a_misspelt_account_is_asked_about(j, slip):
    evaluation(j, max_daily_loss=1000)
    id = mnq(j, "2026-05-04T10:00", -100)
    with pytest.raises(JournalError, match="Is it Eval"):
        mnq(j, "2026-05-04T11:00", -850, account=slip)
    with pytest.raises(JournalError, match="Is it Eval"):
        j.call("edit_trades", trades=[{"trade_id": id, "properties": {"account": slip}}])
    with pytest.raises(JournalError, match="Is it Eval"):
        j.call("record_transfer", amount=500, account=slip)
    notes = load(j, "symbol,side,closed,pnl", "MNQM6,long,2026-05-04 11:00,-850", account=slip)["notes"]
    assert 'rename="Eval"' in " ".join(notes) and f"do not count the trades of {slip}" in said(check(j, 5))


def test_an_account_with_another_number_or_its_own_page_is_no_misspelling(j):
    evaluation(j, "Eval 1", max_daily_loss=1000)
    j.call("set_account", account="Evl 1", starting_equity=1000)
    for name in ("Eval 1", "Eval 2", "Evl 1"):
        mnq(j, "2026-05-04T10:00", -100, account=name)
    assert "do not count" not in said(check(j, 5, account="Eval 1"))


def test_a_payout_on_the_date_of_a_reset_needs_its_time(j):
    evaluation(j, max_drawdown=2000, drawdown_type="static")
    j.call("record_transfer", amount=80, kind="reset", timestamp="2026-05-04")
    mnq(j, "2026-05-04T10:00", 1000)
    with pytest.raises(JournalError, match="before or after"):
        j.call("record_transfer", amount=500, kind="payout", timestamp="2026-05-04")
    j.call("record_transfer", amount=500, kind="payout", timestamp="2026-05-04T16:30")
    assert state(j)["current_equity"] == 50_500


def test_a_trailing_floor_is_not_known_from_trades_in_no_order(j):
    evaluation(j, max_drawdown=2500, drawdown_type="trailing")
    on_date(j, "2026-05-04", 1000)
    on_date(j, "2026-05-04", -600)
    assert "highest balance is not known in Eval (2)" in said(state(j))


@pytest.mark.parametrize("costs", list(itertools.product([{}, {"pnl": 17}, {"fees": 3}], repeat=3)))
def test_fees_by_contract_are_charged_on_each_exit_whose_costs_were_not_told(j, costs):
    evaluation(j, fee_per_contract=1)
    entry = {"symbol": "MNQM6", "direction": "long", "entry_price": 20_000, "lot_size": 3, "account": "Eval"}
    j.call("store_trade_memory", **entry, trade_id="t", timestamp="2026-05-04T09:00")
    days = {}
    for day, told in zip(("2026-05-04", "2026-05-05", "2026-05-06"), costs, strict=True):
        reply = j.call("remember_trade", trade_id="t", exit_price=20_010, lot_size=1, **told, timestamp=f"{day}T10:00")
        days[day] = 17 if told else 18
        assert calendar_days(j, "2026-05") == days
        assert reply.get("pnl", reply.get("realised_pnl")) == performance(j)["totals"]["USD"] == sum(days.values())
    j.call("remember_trade", trade_id="t", fees=10)
    assert performance(j)["totals"] == {"USD": 50}


@pytest.mark.parametrize(("whole", "net"), [({"pnl": 330}, 330), ({"fees": 15}, 335)])
def test_the_net_or_the_fees_of_a_whole_trade_replace_those_of_its_exits(j, whole, net):
    evaluation(j, fee_per_contract=1)
    entry = {"symbol": "ESM6", "direction": "long", "entry_price": 5001, "lot_size": 3, "account": "Eval"}
    j.call("store_trade_memory", **entry, trade_id="t")
    for price, pnl in ((5002, None), (5003, 96), (5005, None)):
        j.call("remember_trade", trade_id="t", exit_price=price, lot_size=1, pnl=pnl)
    assert j.call("remember_trade", trade_id="t", **whole)["pnl"] == performance(j)["totals"]["USD"] == net
