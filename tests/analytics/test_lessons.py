"""What should I change? Arithmetic first, in money, and nothing that may be chance."""

from datetime import timedelta

import numpy as np
from books import fills, performance, round_trip
from simulated import daily, file_in, record, ticket, two_to_one
from support import NOW

from journal_skill.analytics.patterns.lessons import lessons


def lines(trades):
    return lessons(record(trades)).splitlines()


def test_costs_and_one_month_are_named_and_the_win_rate_is_no_lesson():
    results = [1.5, -1, -1] * 10 + [2.7] * 15 + [-1] * 15 + [1.5, -1, -1] * 20
    trades = daily(results, fees=2, pnl=[100 * r - 2 for r in results])
    overall, luck, costs, few, nothing = lines(trades)
    assert overall.startswith("120 trades: 45 won (38%), +810.00 USD in all.")
    assert luck == "This profit cannot yet be told from luck."
    assert costs == "Costs took 240.00 USD, 23% of the gross profit of 1,050.00 USD."
    assert "more than all of the profit" in few and "your best month, March 2026, came to +2,388.00 USD" in few
    assert "win rate" not in " ".join([overall, luck, costs, few, nothing])


def test_leaks_come_largest_first_and_what_if_gives_the_same_figures(j):
    results, sizes = [1, -1] * 20 + [-12] + [1, -1] * 2, [100] * 41 + [100, 400] * 2
    file_in(j, daily(results, quantity=sizes, fees=5, pnl=[r * size for r, size in zip(results, sizes, strict=True)]))
    outsized, oversized, costs = j.call("find_patterns")["lessons"][2:5]
    assert outsized.startswith("Outsized losses cost 1,100.00 USD beyond 300.00 USD each")
    assert oversized.startswith("Oversized trades cost 600.00 USD more") and "came to -800.00 USD" in oversized
    assert costs == "Costs took 225.00 USD, and turned a gross result of -1,575.00 USD into -1,800.00 USD."
    assert j.call("what_if", max_loss=300)["saved"] == 1100
    assert j.call("what_if", skip_when=["size_vs_usual >= 2"])["saved"] == 800


def test_holding_losers_is_said_once_with_its_cost():
    said = lines(daily([1, -1, 1, -2] * 15, minutes=[10, 60, 10, 300] * 15))
    assert [line[:33] for line in said if "held" in line] == ["Holding losers cost 1,500.00 USD:"]


def test_a_record_is_seldom_called_more_than_luck_when_it_is_not():
    rng = np.random.default_rng(0)

    def told(mean):
        return "more than luck" in lines(daily([two_to_one(rng, mean) for _ in range(60)]))[1]

    assert sum(told(0) for _ in range(60)) <= 5
    assert sum(told(0.8) for _ in range(10)) >= 8


def test_currencies_are_converted_and_a_record_without_money_speaks_in_r(j):
    j.call(
        "write_page", path="journal/rates.md", content="| Date | Currency | Rate |\n|-|-|-|\n| 2020-01-01 | ZZZ | 2 |\n"
    )
    for day in range(1, 11):
        round_trip(j, "KO", 10, f"2026-03-{day:02}T10:00", f"2026-03-{day:02}T11:00", currency=("USD", "ZZZ")[day % 2])
    assert "+150.00 USD in all" in j.call("find_patterns")["lessons"][0]
    assert "+5.0R in all" in lines(daily([2, -1] * 5, quantity=None))[0]


def test_a_busy_day_is_overtrading_only_where_the_later_trades_do_worse(j):
    def busy(late):
        hours = [(day, hour) for day in range(40) for hour in range(4)]
        results = [late if hour == 3 else (2, -1)[(day + hour) % 2] for day, hour in hours]
        times = [NOW - timedelta(days=40 - day, hours=5 - hour) for day, hour in hours]
        file_in(j, [ticket(n, r, time) for n, (r, time) in enumerate(zip(results, times, strict=True))])
        detected = j.call("get_behavioral_analysis")["biases"][2]["detected"]
        return detected, "overtrading" in str(j.call("find_patterns")).lower()

    assert busy(late=0.5) == (False, False)
    assert busy(late=-1) == (True, True)
    proposed = j.call("reflect", period="month")["adjustments"]
    assert "Skip trades_today 3 or more" in [adjustment["rule"] for adjustment in proposed]


def test_a_scalpers_holding_times_have_buckets_that_fit(j):
    file_in(j, daily([1, -1] * 6, minutes=[0.5, 3, 20] * 4))
    counts = {name: bucket["trade_count"] for name, bucket in performance(j)["holding"].items()}
    assert {name: count for name, count in counts.items() if count} == dict.fromkeys(
        ("to_1_minute", "to_5_minutes", "to_30_minutes"), 4
    )


def test_a_few_ruinous_losses_are_named_though_they_are_the_usual_loss():
    said = lines(daily(([0.2] * 49 + [-8]) * 2))
    assert said[2] == "Losses of over 5 times your best win cost 1,600.00 USD: 2 losses undid 80 average wins."


def test_an_average_loss_says_that_it_counts_trades_that_broke_even():
    assert "average loss 40.00 USD (counting 5 that broke even)" in lines(daily([1, 0, -0.8] * 5))[0]


def test_copies_of_one_trade_are_not_the_three_worst():
    copies = [
        ticket(f"{day}{account}", r, NOW - timedelta(days=20 - day), account=account)
        for day, r in enumerate([1, -1] * 5 + [-2.5, -2, -1.5])
        for account in "abc"
    ]
    assert "your 3 worst positions came to -1,800.00 USD" in " ".join(lines(copies))


def test_a_partial_exit_of_an_open_trade_is_said_apart_from_the_closed_result(j):
    file_in(j, daily([1, -1] * 6 + [-2.5]))
    fills(j, ("2026-03-03 10:00:00", "KO", "buy", 100, 50), ("2026-03-04 12:00:00", "KO", "sell", 40, 20))
    overall, *others = j.call("find_patterns")["lessons"]
    assert "-250.00 USD in all" in overall and "leaves out -1,200.00 USD from partial exits" in overall
    assert performance(j)["net"] == -1450
    assert "worst day" in " ".join(others) and "2026-03-04" not in " ".join(others)
