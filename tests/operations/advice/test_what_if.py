from datetime import timedelta

import pytest
from books import fills, performance, put_spread, round_trip
from prop_accounts import evaluation, mnq
from simulated import daily, file_in, ticket
from support import NOW, refused


def days(j, *results_by_day, **more):
    """One trade an hour, and the last day is today."""
    trades = [
        ticket(f"{day}-{hour}", r, NOW - timedelta(days=len(results_by_day) - 1 - day, hours=8 - hour), **more)
        for day, results in enumerate(results_by_day)
        for hour, r in enumerate(results)
    ]
    file_in(j, trades)


def test_trading_on_after_two_losses_is_costed_and_one_more_call_stops_it(j):
    days(j, *([[-1, -1, -1, -1], [2, -1, 2], [2, 2, -1], [-1, 2, 2]] * 13), *[[-1, -1, 2]] * 6)
    reply = j.call("what_if", skip_when=["losses_today >= 2"])
    assert (reply["trades"], reply["saved"], reply["beyond_chance"]) == (32, 1400, True)
    assert reply["interval"][0] < 1400 < reply["interval"][1]
    assert "6 of 32 won (-1,400.00 USD)" in reply["summary"][1]
    assert [(half["trades"], half["saved"]) for half in reply["halves"]] == [(14, 1400), (18, 0)]
    assert j.call("check_trade", symbol="NVDA")["verdict"] == "go"
    assert j.call("create_trading_plan", **reply["plan"])["action"] == "skip"
    assert j.call("check_trade", symbol="NVDA")["verdict"] == "skip"


def test_a_skipped_trade_does_not_count_towards_later_facts(j):
    days(j, [-1, -2, 5, -3, 4])
    reply = j.call("what_if", skip_when=["minutes_since_loss < 45"])
    assert (reply["trades"], reply["saved"]) == (2, -200)
    assert j.call("what_if", skip_when=["consecutive_losses >= 2"])["trades"] == 3


def test_a_reduced_trade_counts_at_its_reduced_size(j):
    days(j, [-2, 1.5, 1, 7])
    reply = j.call("what_if", skip_when=["pnl_today <= -100"], size_factor=0.5)
    assert (reply["trades"], reply["saved"]) == (2, -125)
    assert j.call("create_trading_plan", **reply["plan"])["size_factor"] == 0.5


def test_saved_is_what_performance_gives_with_spreads_partial_exits_and_currencies(j):
    j.call(
        "write_page", path="journal/rates.md", content="| Date | Currency | Rate |\n|-|-|-|\n| 2026-03-01 | EUR | 2 |\n"
    )
    partly = [("2026-03-03 10:00:00", "KO", "buy", 10, 50), ("2026-03-04 12:00:00", "KO", "sell", 4, 45)]
    fills(j, *put_spread("2026-03-02"), *partly)
    round_trip(j, "SAP", -33.33, "2026-03-05T10:00", "2026-03-05T11:00", currency="EUR")
    round_trip(j, "PG", 500, "2026-03-05T14:00", "2026-03-05T15:00")
    reply, same = j.call("what_if", skip_when=["hour < 12"]), performance(j, where=["hour < 12"])
    assert (reply["trades"], reply["saved"]) == (same["total_closed_trades"], -same["net"]) == (2, 26.66)
    assert sum(half["saved"] for half in reply["halves"]) == pytest.approx(reply["saved"])
    round_trip(j, "ODD", -5, "2026-03-06T10:00", "2026-03-06T11:00", currency="ZZZ")
    unrated = j.call("what_if", skip_when=["hour < 12"])
    assert unrated["saved"] is unrated["beyond_chance"] is None and "ZZZ" in unrated["summary"][-1]
    assert j.call("what_if", skip_when=["hour >= 12"])["saved"] == -500


def test_tickets_are_one_piece_of_evidence(j):
    together = [ticket(f"x{n}", -1, NOW - timedelta(hours=2, seconds=n), strategy="B") for n in range(30)]
    file_in(j, daily([1, 1, -1] * 15, strategy="A") + together)
    reply = j.call("what_if", skip_when=["strategy = B"])
    assert (reply["trades"], reply["saved"], reply["beyond_chance"]) == (30, 3000, False)


def test_a_cap_on_losses_without_excursions_is_an_upper_bound(j):
    file_in(j, daily([3, -1, -5, 2]))
    reply = j.call("what_if", max_loss=200)
    assert (reply["trades"], reply["saved"], reply["beyond_chance"], reply["upper_bound"]) == (1, 300, None, True)
    assert "saved at most 300.00 USD" in reply["summary"][0] and "upper bound" in reply["summary"][1]
    assert j.call("create_trading_plan", **reply["plan"])["action"] == "remind"


@pytest.mark.parametrize(
    "mae", [[-250, -100, -500, -50], [250, 100, 500, 50], [-2.5, -1, -5, -0.5], [97.5, 99, 95, 99.5]]
)
def test_a_cap_also_stops_out_the_winners_that_dipped_that_far(j, mae):
    file_in(j, daily([3, -1, -5, 2], mae=mae))
    reply = j.call("what_if", max_loss=200)
    assert (reply["trades"], reply["saved"], reply["beyond_chance"], reply["upper_bound"]) == (2, -200, False, False)
    assert j.call("what_if", max_loss=200, size_factor=0.5)["saved"] == 50 + 50


@pytest.mark.parametrize("mae", [[0.025, 0.01, 0.05, 0.005]])
def test_excursions_in_another_unit_are_not_used(j, mae):
    file_in(j, daily([3, -1, -5, 2], mae=mae, quantity=10))
    reply = j.call("what_if", max_loss=20)
    assert (reply["saved"], reply["upper_bound"]) == (30, True) and "are not used" in reply["summary"][1]


def test_the_plan_tests_what_was_tried_in_the_account_it_was_tried_in(j):
    file_in(j, daily([1, -1] * 3, account="Prop", mood=["a|b", "c"] * 3))
    plan = j.call("what_if", skip_when=[r"mood != a\|b", "mood != d"], account="prop")["plan"]
    assert (
        j.call("create_trading_plan", **plan)["plan"] == r"If mood != a\|b and mood != d and account = prop: skip trade"
    )


def test_hindsight_is_not_a_rule(j):
    file_in(j, daily([1, -1] * 20, outcome=["good", "bad"] * 20))
    assert "not known before a trade" in refused(j, "what_if", skip_when=["pnl < 0"]).message
    assert "cannot test" in refused(j, "what_if", skip_when=["moon = full"]).message
    assert "starting_equity" in refused(j, "what_if", skip_when=["drawdown_pct > 0.1"]).message
    reply = j.call("what_if", skip_when=["outcome = bad"])
    assert (reply["saved"], reply["beyond_chance"]) == (2000, None) and "after the result" in reply["summary"][2]


def test_a_rule_that_obeying_never_lifts_says_so(j):
    file_in(j, daily([1, 1] + [-1, 2] * 15))
    assert (
        "in the end this rule skips them all" in j.call("what_if", skip_when=["consecutive_wins >= 2"])["summary"][-1]
    )


def test_each_argument_is_optional_and_as_of_knows_nothing_later(j):
    assert (j.call("what_if", skip_when=["losses_today > 1"])["saved"], j.call("what_if", max_loss=5)["trades"]) == (
        0,
        0,
    )
    file_in(j, daily([1, -3, -4]))
    nothing = j.call("what_if")
    assert (nothing["trades"], nothing["saved"], nothing["plan"]) == (0, 0, None)
    assert j.call("what_if", size_factor=0.5)["saved"] == 300
    assert j.call("what_if", size_factor=0.5, as_of="2026-05-30")["saved"] == 100


@pytest.mark.parametrize(
    ("condition", "caught", "spared"),
    [
        ("tags = fomo", {"properties": {"tags": ["late", "fomo"]}}, {"properties": {"tags": ["late"]}}),
        ("tags != fomo", {"properties": {"tags": []}}, {"properties": {"tags": ["late", "fomo"]}}),
        ("quantity > 100", {"lot_size": 101}, {"lot_size": 100}),
    ],
)
def test_a_rule_on_tags_or_size_is_enforced(j, condition, caught, spared):
    file_in(j, daily([2, -1] * 15, tags="fomo"))
    j.call("create_trading_plan", **j.call("what_if", skip_when=[condition])["plan"])
    assert [j.call("check_trade", symbol="NVDA", **asked)["verdict"] for asked in (caught, spared)] == ["skip", "go"]


def test_a_rule_that_catches_nothing_says_why(j):
    file_in(j, daily([2, -1] * 7))

    def last(*conditions, **more):
        return j.call("what_if", skip_when=list(conditions), **more)["summary"][-1]

    assert last("session != asia") == "The rule leaves alone 14 trades with no session on record."
    assert last("weekday = mon", "weekday = fri").endswith("write `weekday = Monday | Friday`.")
    assert last("weekday = mon", size_factor=1).startswith("A size_factor of 1 is your full size")
    for condition in ("symbol = KO", "underlying = KO", "weekday = mon", "direction = short", "price > 1"):
        assert "leaves alone" not in last(condition)


def test_a_plan_does_not_claim_the_stop_that_was_tried_with_it(j):
    file_in(j, daily([3, -1, -5, 2]))
    assert j.call("what_if", size_factor=0.5, max_loss=100)["plan"]["reasoning"].endswith("does not place the stop.")


def test_the_halves_tell_of_a_saving_on_an_open_trade(j):
    file_in(j, daily([1, -1] * 3))
    fills(j, ("2026-03-03 10:00:00", "KO", "buy", 10, 50), ("2026-03-04 12:00:00", "KO", "sell", 4, 45))
    assert "In the first half of your record it saved 20.00 USD" in " ".join(
        j.call("what_if", skip_when=["symbol = KO"])["summary"]
    )


@pytest.mark.parametrize("rule", ["losses_today >= 1", "trades_today >= 1", "pnl_today < 0", "consecutive_losses >= 1"])
def test_an_entry_at_the_very_start_of_a_day_has_none_of_the_day_before(j, rule):
    evaluation(j)
    mnq(j, "2026-05-04T10:00", -300)
    mnq(j, "2026-05-04T18:05", 100)  # entered at 18:00:00
    assert j.call("what_if", skip_when=[rule])["trades"] == 0


def test_a_reset_ends_the_drawdown_that_a_rule_sees(j):
    evaluation(j, max_drawdown=2000, drawdown_type="static")
    mnq(j, "2026-05-04T10:00", -1600)
    mnq(j, "2026-05-04T11:00", -5000)  # skipped, so the reset has only 1,600 to put back
    j.call("record_transfer", amount=80, kind="reset", timestamp="2026-05-05T08:00")
    for day, pnl in ((5, -1510), (6, 700)):  # 3.02% of 50,000
        mnq(j, f"2026-05-0{day}T10:00", pnl)
    reply = j.call("what_if", skip_when=["drawdown_pct >= 3"], account="Eval")
    assert (reply["trades"], reply["saved"]) == (2, 4300)
