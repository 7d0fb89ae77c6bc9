"""The exam still runs against the product. benchmarks/ marks it in full."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np


def test_advice_beats_no_memory_on_a_simulated_trader(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    import judgment
    import other_worlds

    family, subject = other_worlds.TRADERS["tickets_no_stops"]
    captured, *_ = judgment.sizing(subject, np.random.default_rng(0), 1, {"untidy": family})
    assert captured.met


def test_walking_forward_keeps_a_winners_profit_and_avoids_a_losers_loss(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    import walk_forward

    for name, results in (("winner", [30, -10]), ("loser", [10, -30])):
        days = (date(2025, 1, 1) + timedelta(n) for n in range(90))
        rows = (f"KO,long,{day}T10:00:00,{day}T11:00:00,{results[n % 2]}" for n, day in enumerate(days))
        (tmp_path / f"{name}.csv").write_text("\n".join(["symbol,direction,opened,closed,net", *rows]))
    kept, avoided, _ = walk_forward.sizing_marks(np.array([walk_forward.sized(path) for path in tmp_path.iterdir()]))
    assert kept.met and avoided.met
    inside, *_ = walk_forward.forecast_marks(np.array([walk_forward.forecasts(tmp_path / "winner.csv")]))
    assert inside.value == 1
