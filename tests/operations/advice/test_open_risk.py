"""What open trades and today's losses leave to risk."""

from datetime import timedelta

import pytest
from support import NOW, trade

SHARE = {"symbol": "NVDA", "entry_price": 100, "stop_price": 99}


def fill(minutes_ago, side, quantity, price):
    return {
        "time": (NOW - timedelta(minutes=minutes_ago)).isoformat(),
        "side": side,
        "quantity": quantity,
        "price": price,
    }


@pytest.mark.parametrize(("direction", "sides", "way"), [("long", ("buy", "sell"), 1), ("short", ("sell", "buy"), -1)])
def test_open_risk_is_what_being_stopped_out_takes_from_equity(j, direction, sides, way):
    j.call("journal_init", starting_equity=100_000)
    fills = [
        fill(40, sides[0], 50, 100),
        fill(30, sides[1], 40, 100 + way * 10),
        fill(20, sides[0], 40, 100 + way * 20),
    ]
    j.call("remember_trade", trade_id="a", symbol="KO", direction=direction, fills=fills)
    j.call("remember_trade", trade_id="a", stop_price=100 + way * 8)
    before = j.call("get_agent_state")
    j.call("remember_trade", trade_id="a", exit_price=100 + way * 8)
    assert before["open_risk"] == before["current_equity"] - j.call("get_agent_state")["current_equity"] == 400


def test_open_stops_count_towards_the_limit_on_drawdown(j):
    j.call("journal_init", starting_equity=100_000)
    trade(j, -19_000, timestamp=(NOW - timedelta(days=9)).isoformat(), pnl_r=-1)
    assert j.call("check_trade", **SHARE)["quantity"] > 0
    j.call("store_trade_memory", symbol="KO", direction="long", entry_price=50, stop_price=40, lot_size=100)
    advice = j.call("check_trade", **SHARE)
    assert (advice["verdict"], advice["quantity"]) == ("skip", 0)
    assert "after the risk that is open" in advice["reasons"][0]


def test_a_loss_with_no_size_leaves_an_accounts_room_unknown(j):
    j.call("set_account", account="Eval", starting_equity=50_000, max_daily_loss=1000)
    lost = {"symbol": "KO", "direction": "long", "entry_price": 50, "exit_price": 49, "account": "Eval"}
    j.call("remember_trade", trade_id="sizeless", **lost)
    advice = j.call("check_trade", **SHARE, account="Eval")
    assert advice["verdict"] == "skip" and "lot_size or pnl: sizeless." in advice["reasons"][0]
    j.call("remember_trade", trade_id="sizeless", lot_size=900)
    assert 0 < j.call("check_trade", **SHARE, account="Eval")["quantity"] < 100
