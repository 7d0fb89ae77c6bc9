"""Prices and dates are read from a thesis's words only where they can mean nothing else."""

from datetime import date

import pytest

from journal_skill.model.theses.wording import deadlines_in, levels_in, standing


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("A close below 120.", ["a close below 120"]),
        ("It closes under $1,200.50", ["a close below 1200.50"]),
        ("NVDA falls below **95**; or the price rises above 200", ["a price below 95", "a price above 200"]),
        ("- Margins shrink\n- A daily close below 0.85\n", ["a close below 0.85"]),
        ("The backlog shrinks, or the stock trades below 80.", ["a price below 80"]),
        ("~~A close below 120.~~ A close below 110.", ["a close below 110"]),
        ("%% A close below 120 %%", []),
        ("Gross margin falls below 70", []),
        ("Gross margin stalls or falls below 70", []),
        ("Watch the margin. It falls below 70.", []),
        ("Margin:\n- falls below 70", []),
        ("- Oil\n  - price falls below 70", []),
        ("The oil price falls below 70", []),
        ("AMD closes below 120", []),
        ("A weekly close below 120", []),
        ("Two closes below 120", []),
        ("A close below 120 on heavy volume", []),
        ("A close below 120\nfor three days", []),
        ("A close below 120 and guidance is cut", []),
        ("Both of these\n\n- A close below 120\n- A cut", []),
        ("A close below the 200-day average", []),
        ("A close below 200 DMA", []),
        ("The stock falls over 20%", []),
        ("The stock falls over $20", []),
        ("It closes below 60k", []),
        ("It closes below 1,20", []),
        ("It does not close above 150", []),
    ],
)
def test_levels(words, read):
    assert [level.text for level in levels_in(standing(words), "NVDA")] == read


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("No approval by 2026-06-30.", [date(2026, 6, 30)]),
        ("No deal before June 3rd, 2026, or by 1 Sep 2026", [date(2026, 9, 1), date(2026, 6, 3)]),
        ("It loses the low of 2026-03-02", []),
        ("By June 30, by Q3 2026, by 06/07/2026 or by 2026-02-30", []),
    ],
)
def test_dates(words, read):
    assert sorted(deadlines_in(words)) == sorted(read)
