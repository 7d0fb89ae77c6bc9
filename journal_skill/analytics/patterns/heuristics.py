"""Rules of thumb. Chance fires them often, so what they say is tentative."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...model.values import DAY
from ..table import stats
from ..table.positions import positions
from ..table.record import Record
from ..table.trades import Trades
from .biases import biases
from .findings import LEAST_TRADES, patterns

LATEST_DATES = 20
FEWEST_HELD = 2


class Hint(NamedTuple):
    rule: str
    value: float
    text: str


def hints(record: Record) -> list[Hint]:
    """Those that fire, less any whose indicator has a finding."""
    closed = record.closed
    if len(closed) < LEAST_TRADES:
        return []
    proven = {condition.field for finding in patterns(record.evidence).findings for condition in finding.where}
    return [*_results(closed), *_indicators(closed, proven), *_holding(closed), *_pace(record)]


def indicator_correlation(closed: Trades, name: str) -> float:
    return stats.correlation(closed.numbers(name), stats.in_r(closed).r)


def _results(closed: Trades) -> Iterator[Hint]:
    rate, mean_r = stats.win_rate(closed.won), stats.mean(stats.in_r(closed).r)
    if rate < 40:
        paid = ", though the winners pay for the losers" if mean_r > 0 else ""
        yield Hint("low_win_rate", rate, f"The win rate is low, {rate:.3g}%{paid}.")
    elif rate > 55:
        paid = ", but the losers cost more than the winners make" if mean_r < 0 else ""
        yield Hint("high_win_rate", rate, f"The win rate is high, {rate:.3g}%{paid}.")
    moves = stats.known(closed.return_pct)
    if 2 * len(moves) > len(closed) and abs(move := round(stats.mean(moves), 9)) > 1:
        rule = "positive_mean_return" if move > 0 else "negative_mean_return"
        yield Hint(rule, move, f"The mean return is {move:+.1f}% of the entry price, before costs.")


def _indicators(closed: Trades, proven: set[str]) -> Iterator[Hint]:
    if "rsi" not in proven and abs(rsi := indicator_correlation(closed, "rsi")) > 0.3:
        text = f"Entries at a {'higher' if rsi > 0 else 'lower'} RSI did better (correlation {rsi:+.2f})."
        yield Hint("rsi_correlation", rsi, text)
    if "bollinger_position" not in proven and (band := indicator_correlation(closed, "bollinger_position")) < -0.3:
        text = f"Entries near the lower Bollinger band did better (correlation {band:+.2f})."
        yield Hint("bollinger_correlation", band, text)


def _holding(closed: Trades) -> Iterator[Hint]:
    r = stats.in_r(closed).r
    short, long = r[closed.held_for <= 5 * DAY], r[closed.held_for > 20 * DAY]
    if min(len(short), len(long)) >= FEWEST_HELD and (lead := round(short.mean() - long.mean(), 2)):
        text = f"Holds of up to 5 days average {short.mean():+.2f}R, and those over 20 days {long.mean():+.2f}R."
        yield Hint("short_holds_better" if lead > 0 else "long_holds_better", lead, text)


def _pace(record: Record) -> Iterator[Hint]:
    """A position of several tickets is one decision, and so is a hold. Only the test for the habit can call a
    pace too fast."""
    days = [trades.entry_day[positions(trades).first] for trades in (record.closed, record.open)]
    counts = np.unique(np.concatenate([*days, record.holds.entry_day]), return_counts=True)[1][-LATEST_DATES:]
    if (pace := float(counts.mean())) > 3:
        dates = f"the last {len(counts)} days with any" if len(counts) > 1 else "the one day with any"
        habit = next(bias for bias in biases(record.closed) if bias.bias == "overtrading")
        rule = "overtrading" if habit.detected else "busy_days"
        yield Hint(rule, pace, f"{pace:.1f} decisions a day on {dates}. {habit.evidence}")
