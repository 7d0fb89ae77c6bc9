from datetime import timedelta

import pytest
from simulated import file_in, ticket
from support import NOW

SWINGS = [2, -1, 3, -2, 1]


def strategies(days=5, **scales):
    return [
        ticket(f"{name}{n}", scale * r, NOW - timedelta(days=n + 1), strategy=name)
        for name, scale in scales.items()
        for n, r in enumerate(SWINGS[:days])
    ]


def test_shares_add_up_and_a_hedge_is_negative(j):
    file_in(j, [*strategies(A=3, B=-1), ticket("euro", 50, NOW - timedelta(days=2), strategy="A", currency="EUR")])
    portfolio = j.call("get_strategy_performance")["portfolio"]
    assert (portfolio["currency"], portfolio["days"]) == ("USD", 5)
    assert portfolio["shares"] == {"A": {"result": 1.5, "risk": 1.5}, "B": {"result": -0.5, "risk": -0.5}}
    assert portfolio["correlations"] == [{"strategies": ["A", "B"], "correlation": -1, "shared_days": 5}]


def test_four_days_give_no_risk_share_and_no_correlation(j):
    file_in(j, strategies(4, A=1, B=1))
    portfolio = j.call("get_strategy_performance")["portfolio"]
    assert (portfolio["shares"]["A"], portfolio["correlations"]) == ({"result": 0.5, "risk": None}, [])


@pytest.mark.parametrize(("stop", "risk"), [(97, 80), (None, None)])
def test_open_exposure_adds_across_strategies_and_follows_each_write(j, stop, risk):
    order = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "lot_size": 10, "multiplier": 1}
    j.call("store_trade_memory", **order, strategy_name="A", stop_price=95)
    assert j.call("get_strategy_performance")["portfolio"]["open_exposure"][0]["risk"] == 50
    j.call("store_trade_memory", **order, strategy_name="B", stop_price=stop)
    (held,) = j.call("get_strategy_performance")["portfolio"]["open_exposure"]
    assert (held["quantity"], held["risk"], sorted(held["strategies"])) == (20, risk, ["A", "B"])
