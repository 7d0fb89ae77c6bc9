from datetime import timedelta

import pytest
from simulated import record, ticket
from support import NOW

from journal_skill.analytics.habits import revenge_on


def losses(sizes, apart=10, **more):
    start = NOW - timedelta(minutes=apart * len(sizes))
    return [
        ticket(n, -1, start + timedelta(minutes=apart * n), minutes=5, quantity=size, **more)
        for n, size in enumerate(sizes)
    ]


def test_losses_at_doubling_size_are_an_episode_until_the_day_ends():
    closed = record(losses([1, 2, 4, 8, 16, 32])).closed
    episode = revenge_on(closed, NOW)
    assert episode.trades.ids() == [f"t{n}" for n in range(6)]
    assert episode.text == "6 losses in 55 minutes, while the size grew 32-fold"
    assert revenge_on(closed, NOW + timedelta(hours=10)) is None
    assert revenge_on(closed, NOW - timedelta(minutes=40)) is None


@pytest.mark.parametrize("trades", [[], losses([1, 4]), losses([1] * 6), losses([1, 2, 4], 60), losses([1, 2, 4], 0)])
def test_two_losses_a_steady_size_a_pause_or_one_split_order_is_no_episode(trades):
    assert revenge_on(record(trades).closed, NOW + timedelta(hours=1)) is None
