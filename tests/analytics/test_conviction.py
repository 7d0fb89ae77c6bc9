"""The comparison of high conviction with the rest is no surer than it may be."""

import numpy as np
import pytest

from journal_skill.analytics.theses.conviction import compare, high_from


def findings(theses, edge, runs=400):
    """Results are lopsided, theses have 1 to 8 trades, and a thesis's trades share its luck."""
    rng, found = np.random.default_rng(0), []
    for _ in range(runs):
        thesis = np.repeat(np.arange(theses), rng.integers(1, 9, theses))
        sure = thesis < max(theses // 3, 5)
        won = rng.random(len(thesis)) < rng.beta(2, 3, theses)[thesis] + edge * sure
        found.append(compare(np.where(won, rng.exponential(2, len(thesis)), -1.0), sure, thesis).finding)
    return found


@pytest.mark.parametrize("theses", [10, 20, 90])
def test_luck_is_seldom_called_a_difference(theses):
    found = findings(theses, edge=0)
    assert (found.count("better") + found.count("worse")) / len(found) <= 0.07


def test_a_large_difference_is_found():
    assert findings(90, edge=0.3).count("better") / 400 > 0.7


def test_the_interval_by_hand():
    """Each side's variance is 8/7, so the error is 0.5345. With 14 degrees of freedom, t is 2.145."""
    found = compare(np.array([1.0, 3] * 4 + [-1, 1] * 4), np.arange(16) < 8, np.arange(16))
    assert found == ("better", 2, pytest.approx(1.146, abs=0.002))


def test_high_confidence_is_the_upper_half():
    assert high_from(np.array([0.5, 0.5, 0.5, 0.6, 0.8, 0.9])) == 0.6
    assert high_from(np.array([0.5, 0.5])) is None
