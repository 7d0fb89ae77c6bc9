"""Figures inside sentences."""

import pytest

from journal_skill.analytics.wording import amounts


@pytest.mark.parametrize(
    ("total", "said"),
    [(3432.8949999999995, "+3,432.90"), (-2.675, "-2.68"), (0.125, "+0.13"), (1e-8, "+0.00000001"), (0, "+0.00")],
)
def test_half_a_cent_rounds_as_in_the_dashboard(total, said):
    assert amounts({"USD": total}) == f"{said} USD"
