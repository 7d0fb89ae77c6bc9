"""A forex trader's first five minutes, and a bot that does as it is told."""

import random
from datetime import datetime, timedelta

import pytest
from import_support import load, web_page

HEADER = "Ticket|Open Time|Type|Size|Item|Price|S / L|T / P|Close Time|Price|Commission|Taxes|Swap|Profit"


def test_a_forex_trader_learns_what_to_stop(j):
    lines = ["Account: 88|Name: Ana|Currency: USD", "Closed Transactions:", HEADER]
    for n in range(60):
        pips = (20 if n % 30 == 0 else -20) if n % 3 == 0 else (-20 if n % 4 == 0 else 30)
        day = f"{datetime(2026, 1, 1) + timedelta(days=n):%Y.%m.%d}"
        entry = f"{n + 1}|{day} 09:00:00|buy|1.00|{'eurusd' if n % 3 else 'gbpusd'}|1.20000|0.00000|0.00000"
        lines.append(f"{entry}|{day} 15:00:00|{1.2 + pips / 1e4:.5f}|-7.00|0.00|0.00|{10 * pips}.00")
    assert load(j, web_page(line.split("|") for line in lines).encode())["net"] == {"USD": 3380}
    stop = "Stop or cut: symbol GBPUSD won 2 of 20 and averages -0.81R (-3,340.00 USD in all)"
    assert stop in j.call("get_agent_state")["lessons"]
    review = j.call("reflect", period="month")
    assert review["note"].endswith("give date 2026-03-01.")
    assert review["adjustments"][0]["rule"] == "Skip symbol GBPUSD"
    assert [j.call("check_trade", symbol=symbol)["verdict"] for symbol in ("GBPUSD", "EURUSD")] == ["skip", "go"]
    replay = j.call("replay")
    assert replay["actual"]["totals"] == {"USD": 3380}


@pytest.mark.parametrize("bad_start", [[-1] * 5, [-1, -1, 2, -1] * 3])
def test_a_bot_that_obeys_gets_over_an_unlucky_start(j, clock, bad_start):
    market = random.Random(0)
    setup = {"symbol": "NVDA", "strategy_name": "Breakout", "direction": "long", "entry_price": 100, "stop_price": 99}
    j.call("journal_init", starting_equity=100_000)
    results = iter([*bad_start, *(2 if market.random() < 0.6 else -1 for _ in range(80))])
    for _ in range(80):
        clock.advance(days=1)
        advice = j.call("check_trade", **setup)
        if advice["quantity"]:
            j.call("remember_trade", **setup, lot_size=advice["quantity"], exit_price=100 + next(results))
    assert advice["verdict"] == "go"
