"""The edge model on records that never touch the disk."""

import numpy as np
import pytest
from simulated import record_of_rows

from journal_skill.analytics.edge import estimate as model
from journal_skill.analytics.edge.sizing import kelly, sizing
from journal_skill.analytics.recall.similarity import Setup
from journal_skill.model.row import FIELDS, Row

pytestmark = pytest.mark.filterwarnings("error")


def closed(trades, apart=7200):
    rows = []
    for nth, given in enumerate(trades):
        opened = given.get("opened", apart * nth)
        symbol, won = given.get("symbol", "NVDA"), int(given.get("pnl_r", given.get("pnl")) > 0)
        named = {"id": str(nth), "path": str(nth), "symbol": symbol, "contract": symbol, "underlying": symbol}
        timed = {"opened": opened, "began": opened, "time": opened + 1800, "hour": 10.0, "entry_day": opened // 86400}
        known = {name: value for name, value in given.items() if name in FIELDS}
        own = {name: value for name, value in given.items() if name not in FIELDS}
        rows.append(Row(**{"status": "closed", "currency": "USD", "won": won} | named | timed | known, properties=own))
    return record_of_rows(rows).closed


def simulated(truth, count=900, **levels):
    rng, trades = np.random.default_rng(5), []
    for nth in range(count):
        setup = {name: values[rng.integers(len(values))] for name, values in levels.items()}
        trades.append(setup | {"pnl_r": truth(setup, nth / count) + rng.normal()})
    return closed(trades)


def expected(trades, **setup):
    return model.edge(trades, Setup.of(setup)).mean


def test_an_edge_in_a_pair_of_fields():
    trades = simulated(lambda s, _: 0.5 if s["mood"][0] == s["regime"][0] else -0.5, mood=["a", "b"], regime=["a", "b"])
    assert expected(trades, mood="a", regime="a") == pytest.approx(0.5, abs=0.15)
    assert expected(trades, mood="a", regime="b") == pytest.approx(-0.5, abs=0.15)
    assert expected(trades, mood="a") == pytest.approx(0, abs=0.15)


def test_an_indicator_whose_middle_loses():
    trades = simulated(lambda s, _: abs(s["rsi"] - 50) / 30 - 0.7, rsi=range(10, 91))
    assert [np.sign(expected(trades, rsi=rsi)) for rsi in (12, 50, 88)] == [1, -1, 1]


def test_an_edge_that_fades():
    trades = simulated(lambda s, t: -0.5 if s["strategy"] == "a" and t > 0.7 else 0.5, strategy=["a", "b"])
    assert expected(trades, strategy="a") < -0.25 < 0.25 < expected(trades, strategy="b")


def test_a_field_is_not_credited_with_anothers_effect():
    rng = np.random.default_rng(2)
    pairs = [("a", "X")] * 4 + [("a", "Y"), ("b", "X")] + [("b", "Y")] * 4
    trades = closed({"strategy": a, "symbol": b, "pnl_r": (a == "a") - 0.5 + rng.normal()} for a, b in pairs * 100)
    assert expected(trades, strategy="b", symbol="X") == pytest.approx(-0.5, abs=0.15)


def test_noise_is_shrunk_and_a_rare_symbol_is_still_judged():
    names = [f"S{n}" for n in range(150)]
    trades = simulated(lambda s, _: -2.0 * (s["symbol"] in names[:8]), 2000, symbol=names)
    found = np.array([expected(trades, symbol=name) for name in names])
    assert found[:8].mean() < -1.3
    assert np.abs(found[8:]).mean() < 0.2


def test_what_is_written_after_the_close_takes_no_credit():
    results = np.random.default_rng(1).normal(0.2, 1, 200).tolist()
    plain = closed({"pnl_r": r} for r in results)
    labelled = closed({"pnl_r": r, "exit": "target" if r > 0 else "stop", "mae": -abs(r)} for r in results)
    assert expected(labelled, symbol="NVDA", mae=0) == expected(plain, symbol="NVDA")


@pytest.mark.parametrize("place", [0, 30, 60])
def test_one_huge_loss_counts_in_full_wherever_it_fell(place):
    trades = [{"pnl": -10 if nth % 6 == 0 else 10, "session": "ab"[nth % 2]} for nth in range(60)]
    trades.insert(place, {"pnl": -2000, "session": "c"})
    sized = sizing(closed(trades), Setup.of({"session": "a"}), 1, 0)
    assert (sized.kelly, sized.share) == (0, 0)
    assert sized.edge.mean < -1.5


def test_a_high_win_rate_is_not_an_edge():
    seller = [{"strategy": "seller", "pnl_r": -6 if nth % 20 == 7 else 0.2} for nth in range(200)]
    trend = [{"strategy": "trend", "pnl_r": 4 if nth % 10 < 3 else -1} for nth in range(200)]
    trades = closed(trade for pair in zip(seller, trend, strict=True) for trade in pair)
    assert [sizing(trades, Setup.of({"strategy": name}), 1, 0).share for name in ("seller", "trend")] == [0, 1]


def test_the_size_falls_smoothly_as_a_record_goes_into_loss():
    shares = [
        sizing(closed({"pnl_r": r + shift} for r in [1, -1] * 50), Setup.of({}), 1, 0).share
        for shift in np.arange(0.1, -0.2, -0.005).tolist()
    ]
    assert shares[:20] == [1] * 20 and shares[-1] == 0
    assert np.diff(shares).min() > -0.16 and np.diff(shares).max() <= 0


@pytest.mark.parametrize("results", [[10] * 40 + [-350], [10] * 80 + [-10] * 15 + [-300] * 2])
def test_a_profit_that_one_more_ruinous_loss_would_take_does_not_earn_full_size(results):
    trades = closed({"pnl": float(pnl)} for pnl in np.random.default_rng(0).permutation(results))
    sized = sizing(trades, Setup.of({}), 1, 0)
    assert 0 < sized.share < 0.25 and sized.held_by == "ruinous loss"


@pytest.mark.parametrize("stops", [True, False])
def test_tickets_give_the_answer_of_their_positions(stops):
    def record(tickets):
        trades = []
        for nth, r in enumerate(np.random.default_rng(3).normal(0.2, 1, 60).tolist()):
            count = tickets(nth)
            result = {"pnl": 100 * r / count} | ({"pnl_r": r, "risk": 100 / count} if stops else {})
            trades += [result | {"opened": 7200 * nth + n} for n in range(count)]
        return model.edge(closed(trades), Setup.of({"symbol": "NVDA"}))

    assert record(lambda nth: 1 + nth % 5)[:2] == pytest.approx(record(lambda _: 1)[:2])


def test_a_bot_that_is_always_in_the_market_has_many_positions():
    assert len(model.evidence(closed([{"pnl_r": 1}] * 600, apart=300)).r) == 100


def test_a_long_record_keeps_its_rarely_traded_strategy(monkeypatch):
    monkeypatch.setattr(model, "RECENT", 100)
    monkeypatch.setattr(model, "OLDER", 50)
    trades = closed([{"strategy": "old", "pnl_r": -1}] * 20 + [{"strategy": "busy", "pnl_r": r} for r in [2, -1] * 200])
    sized = sizing(trades, Setup.of({"strategy": "old"}), 1, 0)
    assert (sized.own.sum(), len(sized.own), sized.evidence.unread, sized.share) == (20, 150, 270, 0)


@pytest.mark.parametrize("results", [[1], [0], [0] * 12, [1, -1], [0.1] * 30, [1e9, -1e-9, 3], [-1e12, 1] * 20])
def test_any_record_has_a_finite_edge(results):
    trades = closed({"pnl_r": r, "rsi": 50, "atr_d1": 1e17 * nth} for nth, r in enumerate(results))
    sized = sizing(trades, Setup.of({"symbol": "AMD", "rsi": 20, "atr_d1": -5, "mood": "new"}), 1, 0)
    assert np.isfinite(sized.edge.interval).all()
    assert 0 <= sized.share <= 1


@pytest.mark.parametrize(("win", "chance", "fraction"), [(2, 0.5, 0.25), (1, 0.6, 0.2), (0.2, 0.9, 0.4), (2, 0.3, 0)])
def test_kelly_is_the_textbook_fraction_for_two_outcomes(win, chance, fraction):
    assert kelly(chance * win - (1 - chance), np.array([win, -1.0])) == pytest.approx(fraction)
