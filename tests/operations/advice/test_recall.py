import gc

import numpy as np
import pytest
from support import refused, trade

from journal_skill.analytics.recall import scoring
from journal_skill.analytics.table.trades import Trades
from journal_skill.model.values import DAY


def recalled(j, **asked):
    return j.call("recall_memories", **{"symbol": "NVDA"} | asked)


def test_default_recall_looks_like_the_record(j):
    for day in range(24):
        trade(j, 200 + day if day < 9 else -100 - day, day + 1, stop_price=99)
    reply = recalled(j)
    assert len(reply["memories"]) == 10
    assert sum(memory["pnl"] > 0 for memory in reply["memories"]) == 4
    assert (reply["base_rate"]["wins"], reply["base_rate"]["trades"], reply["base_rate"]["win_rate"]) == (9, 24, 37.5)
    assert reply["worst_loss"]["pnl"] == -123
    assert recalled(j, order="outcome")["memories"][0]["pnl"] > 0
    assert all(memory["pnl"] < 0 for memory in recalled(j, order="losses_first")["memories"])
    for memory in reply["memories"]:
        assert memory["score"] == pytest.approx(np.prod(list(memory["components"].values())), rel=1e-3)
        assert list(memory["components"]) == ["Q", "Sim", "Rec", "Conf", "Aff"]
    belief = recalled(j, memory_types=["semantic"])["memories"][0]
    assert (belief["where"], belief["win_probability"]) == ({"strategy": "Breakout"}, 0.385)
    assert belief["interval"] == pytest.approx([0.236, 0.544], abs=0.002)  # the quantiles of Beta(10, 16)


def test_one_old_loss_that_fits_the_question_is_shown(j):
    loss = trade(j, -500, 400, stop_price=99, reflection="held through earnings")["memory_id"]
    for day in range(80):
        trade(j, 30, day + 1, stop_price=99, market_context="quiet tape")
    reply = recalled(j, market_context="earning report tomorrow")
    assert loss in [memory["memory_id"] for memory in reply["memories"]]
    assert reply["worst_loss"]["memory_id"] == loss


def test_other_symbols_are_recalled_and_marked(j):
    for day in range(12):
        trade(j, 30, day + 1)
    memories = recalled(j, symbol="AMD")["memories"]
    assert [(m["symbol"], m["other_symbol"]) for m in memories] == [("NVDA", True)] * 10
    assert "other_symbol" not in recalled(j, symbol="nvda")["memories"][0]


def test_the_score_factors():
    assert scoring.quality(np.array([3, -3.0])) == pytest.approx([0.98, 0.02], abs=0.005)
    assert scoring.recency(np.array([30, 365.0]) * DAY) == pytest.approx([0.707, 0.275], abs=0.001)
    r, sure = np.array([-3, 0.5, 3]), np.ones(3)
    assert scoring.affect(r, sure, scoring.Mood(0, 1)) == pytest.approx([1, 1, 1])
    assert scoring.affect(r, sure, scoring.Mood(0.2, 0)) == pytest.approx([1.3, 0.925, 0.85])
    assert scoring.affect(r, sure, scoring.Mood(0, 6)) == pytest.approx([1.3, 1, 1])


def test_distance_on_indicators_skips_records_without_them(j):
    near = trade(j, -5, rsi=32, bollinger_position=0.15)["memory_id"]
    hold = j.call("store_trade_memory", symbol="NVDA", direction="hold", rsi=70, bollinger_position=0.9)["memory_id"]
    trade(j, 900, rsi=30)
    trades = j.call("recall_similar_trades", symbol="NVDA", rsi=30, bollinger_position=0.1)["trades"]
    assert [(t["memory_id"], t["distance"]) for t in trades] == [(near, 0.07), (hold, 1.2)]


def test_as_of_knows_nothing_later(j):
    trade(j, 10, 30)
    trade(j, -900, 1, entry_timestamp="2026-05-10", reflection="Ouch.")
    assert recalled(j, as_of="2026-05-20")["worst_loss"] is None
    similar = j.call("recall_similar_trades", symbol="NVDA", as_of="2026-05-20")["trades"]
    assert [(t["pnl"], t.get("status"), t.get("reflection")) for t in similar] == [
        (10, None, None),
        (None, "open", None),
    ]


def test_performance_figures(j):
    for day, pnl in enumerate([100, -50, 0, -30, 60]):
        trade(j, pnl, 10 - day, strategy_name="breakout" if day else "Breakout")
    trade(j, 10, strategy_name="Pullback", account="ira")
    strategies = j.call("get_strategy_performance")["strategies"]
    expected = {"trade_count": 5, "win_rate": 40, "total_pnl": 80, "avg_pnl": 16, "avg_winner": 80}
    expected |= {"avg_loser": -26.6667, "best_trade": 100, "worst_trade": -50, "profit_factor": 2, "max_drawdown": 80}
    assert expected.items() <= strategies["Breakout"].items()
    assert strategies["Pullback"]["profit_factor"] is None
    assert j.call("get_strategy_performance", account="IRA")["totals"] == {"USD": 10}


def test_currencies_are_never_added_up(j):
    trade(j, 100)
    trade(j, 100, currency="eur")
    reply = j.call("get_strategy_performance")
    assert reply["totals"] == {"USD": 100, "EUR": 100}
    assert reply["strategies"]["Breakout"]["total_pnl"] is None
    assert reply["strategies"]["Breakout"]["by_currency"]["EUR"]["total_pnl"] == 100


def test_results_by_the_users_own_properties(j):
    trade(j, 10, properties={"mood": "Calm", "sleep": 8}, tags=["a", "b"])
    trade(j, -20, 2, properties={"mood": "tired", "sleep": 4}, tags=["b"])
    trade(j, 0.1, 3)

    def groups(name):
        return {k: v["total_pnl"] for k, v in j.call("get_strategy_performance", group_by=name)["groups"].items()}

    assert groups("mood") == {"Calm": 10, "tired": -20, "(none)": 0.1}
    assert groups("sleep") == {"8": 10, "4": -20, "(none)": 0.1}
    assert groups("tags") == {"a": 10, "b": -10, "(none)": 0.1}
    assert "mood" in refused(j, "get_strategy_performance", group_by="modo").message


def test_a_page_that_cannot_be_counted_is_named(j):
    trade(j, 10)
    path = trade(j, -900, trade_id="t")["path"]
    page = j.root / path
    page.write_text(page.read_text().replace("pnl: -900", "pnl: -9oo"))
    for name in ("get_strategy_performance", "recall_memories", "recall_similar_trades"):
        assert [entry["path"] for entry in j.call(name)["unreadable"]] == [path]
    assert path in refused(j, "remember_trade", trade_id="t", exit_price=91).message


def test_a_copied_page_counts_once(j):
    page = j.root / trade(j, 10, trade_id="t")["path"]
    j.call("get_strategy_performance")
    page.with_name("t 1.md").write_bytes(page.read_bytes())
    reply = j.call("get_strategy_performance")
    assert (reply["totals"], len(reply["unreadable"])) == ({"USD": 10}, 1)
    page.unlink()
    reply = j.call("get_strategy_performance")
    assert (reply["totals"], "unreadable" in reply) == ({"USD": 10}, False)


def test_what_was_computed_for_past_moments_is_let_go(j):
    for day in range(12):
        trade(j, 30 if day % 2 else -20, 40 + day)

    def kept_after(days):
        for day in days:
            j.call("get_strategy_performance", as_of=f"2026-05-{day:02}")
            j.call("check_trade", symbol="NVDA", as_of=f"2026-05-{day:02}")
        gc.collect()
        return sum(isinstance(thing, Trades) for thing in gc.get_objects())

    early = kept_after(range(1, 8))
    assert kept_after(range(8, 29)) <= early
