import numpy as np
import pytest
from books import round_trip
from simulated import daily, file_in, two_to_one

from journal_skill.analytics.scenarios.forecast import outlook, paths
from journal_skill.analytics.table.stats import max_drawdown


def test_a_forecast_is_in_money_scales_with_size_and_never_changes(j):
    file_in(j, daily([2, -1, -1, 2, -1, 3, -1] * 9))
    reply, double = j.call("forecast"), j.call("forecast", size_factor=2)
    low, high = reply["interval"]
    assert low < reply["median"] == pytest.approx(20 * 300 / 7, rel=0.2) and reply["median"] < high
    assert reply["drawdown"] >= 200 and (reply["currency"], reply["based_on"]) == ("USD", 63)
    assert [*double["interval"], double["drawdown"]] == pytest.approx(
        [2 * low, 2 * high, 2 * reply["drawdown"]], abs=0.02
    )
    assert j.call("forecast") == reply
    review = j.call("reflect", period="week")
    assert reply["summary"][0] in j.call("read_page", path=review["path"])["content"].replace("\\", "")


def test_too_short_a_record_has_no_figures_and_what_is_left_out_is_named(j):
    file_in(j, daily([1, -1] * 5))
    round_trip(j, "ODD", -5, "2026-05-31T20:00", "2026-05-31T21:00", currency="ZZZ")
    assert "leaves out -5.00 ZZZ" in j.call("forecast", trades=1)["summary"][-1]
    short = j.call("forecast", as_of="2026-05-30")
    assert (short["interval"], short["drawdown"], short["based_on"]) == (None, None, 9)


@pytest.mark.parametrize(("growth", "streak"), [(0, 1), (0.08, 1), (0, 5)])
def test_the_interval_holds_for_steady_sizes_wandering_sizes_and_streaks(growth, streak):
    rng, inside, deeper = np.random.default_rng(0), [], []
    for _ in range(150):
        results = np.repeat([two_to_one(rng, 0.1) for _ in range(140 // streak)], streak)
        past, came = np.split(results * np.exp(rng.normal(0, growth, 140).cumsum()), [120])
        said = outlook(paths(past, 20))
        inside.append(said.low <= came.sum() <= said.high)
        deeper.append(max_drawdown(came) > said.drawdown)
    assert 0.8 <= np.mean(inside) <= 0.97 and 0.03 <= np.mean(deeper) <= 0.18
