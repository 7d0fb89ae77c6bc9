"""A bot's loop: check, trade, record. Its market is simulated, so it keeps a new journal in a temporary folder."""

import random
import tempfile
from datetime import UTC, datetime, timedelta

from journal_skill import Journal

WIN_RATE = {"trending": 0.6, "ranging": 0.15}  # which the bot does not know
market = random.Random(0)
now = datetime(2026, 1, 5, 15, tzinfo=UTC)  # a live bot leaves out the clock

with Journal(tempfile.mkdtemp(prefix="journal-bot-"), clock=lambda: now) as journal:
    journal.call("journal_init", currency="USD", starting_equity=100_000)
    for _ in range(100):
        now += timedelta(days=1)
        regime = market.choice(list(WIN_RATE))
        setup = {"symbol": "ACMEX", "strategy_name": "Breakout", "direction": "long", "context_regime": regime}
        setup |= {"entry_price": 100, "stop_price": 98}

        # A skip is followed on paper, with no size. That shows soonest whether the skip was right.
        shares = journal.call("check_trade", **setup)["quantity"]
        size = {"lot_size": shares, "multiplier": 1} if shares else {"tags": ["paper"]}
        trade = journal.call("store_trade_memory", **setup, **size, agent="bot")

        now += timedelta(hours=2)
        exit_price = 104 if market.random() < WIN_RATE[regime] else 98  # your broker's part
        journal.call("remember_trade", trade_id=trade["memory_id"], exit_price=exit_price)

    for regime, result in journal.call("get_strategy_performance", group_by="regime")["groups"].items():
        print(f"{regime}: {result['trade_count']} signals, {result['expectancy_r']}R each, {result['total_pnl']} USD")
    print(journal.root)
