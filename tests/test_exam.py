"""The exam still runs against the product. benchmarks/judgment.py marks it in full."""

from pathlib import Path

import numpy as np


def test_advice_beats_no_memory_on_a_simulated_trader(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    import judgment
    import other_worlds

    family, subject = other_worlds.TRADERS["tickets_no_stops"]
    captured, *_ = judgment.sizing(subject, np.random.default_rng(0), 1, {"untidy": family})
    assert captured.met
