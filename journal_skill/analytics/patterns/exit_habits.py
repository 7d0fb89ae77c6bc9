"""Whether winners are cut, and whether stops are looser than the winners need."""

from collections.abc import Iterator

import numpy as np

from ..prices.course import bars_after
from ..prices.prices import Prices
from ..prices.reach import Reaches
from ..table import stats
from ..table.labels import Floats, Mask
from ..table.positions import positions
from ..table.trades import Trades
from .significance import beyond_luck

LATEST, FEWEST = 500, 10
LEAST_KEPT = 0.5
"""Winners that are closed at random keep about two thirds of their best."""
TIGHTER, MARGIN, MOST_CUT = 0.5, 0.9, 0.2
"""The stop that is tried, in R. Excursions err on the small side, so a dip that comes within a margin of it counts."""


def exit_lessons(closed: Trades, prices: Prices | None) -> list[str]:
    """Of the latest positions, each by its first ticket."""

    def find() -> list[str]:
        if not prices and np.isnan(closed.numbers("mae")).all() and np.isnan(closed.numbers("mfe")).all():
            return []
        reaches = Reaches(closed[positions(closed).first[-LATEST:]], prices)
        return [*_left_behind(reaches), *_given_up(reaches), *_loose_stops(reaches)]

    key = prices and (prices.version(), prices.until.time // 3600)
    kept: dict[object, list[str]] = closed.memo("exit lessons", dict)
    if key not in kept:
        kept.clear()
        kept[key] = find()
    return kept[key]


def _left_behind(reaches: Reaches) -> Iterator[str]:
    """The price after an exit, and not its best, which is above the exit for anyone."""
    further = np.full(len(reaches.trades), np.nan)
    for index, path in reaches.paths(reaches.trades.won):
        if len(closes := path.bars.close[bars_after(path)]):
            further[index] = path.side * (closes[-1] - path.fills.price[-1]) * reaches.scale.per_point[index]
    further /= _one_r(reaches)
    if _is_sure(reaches, further, known := ~np.isnan(further)):
        yield (
            f"Cutting winners early: after {known.sum()} winning exits the price went on by "
            f"{further[known].mean():+.2f}R on average, in as long again as you had held. Try holding a part."
        )


def _given_up(reaches: Reaches) -> Iterator[str]:
    best, made = reaches.each[1].money / _one_r(reaches), reaches.scale.gross / _one_r(reaches)
    winners = reaches.trades.won & (best > 0) & (made > 0)
    if _is_sure(reaches, LEAST_KEPT * best - made, winners):
        yield (
            f"Winners are cut short of their best: {winners.sum()} were up {best[winners].mean():.2f}R at most (mfe) "
            f"on average, and kept {made[winners].sum() / best[winners].sum():.0%} of it. Try what_if with a target_r."
        )


def _loose_stops(reaches: Reaches) -> Iterator[str]:
    dip, made = -reaches.each[0].money / _one_r(reaches), reaches.scale.gross / _one_r(reaches)
    known = ~np.isnan(dip + made)
    winners, stopped = known & reaches.trades.won, known & (dip >= np.where(reaches.trades.won, MARGIN, 1) * TIGHTER)
    saved, cut = np.where(stopped, -TIGHTER - made, 0), (winners & stopped).sum()
    if winners.sum() >= FEWEST and cut <= MOST_CUT * winners.sum() and _is_sure(reaches, saved, known):
        yield (
            f"Stops are loose: {winners.sum() - cut} of {winners.sum()} winners never went {TIGHTER}R against you "
            f"(mae), and a stop there would have saved {saved.sum():.1f}R before gaps. Try what_if with a stop_r."
        )


def _one_r(reaches: Reaches) -> Floats:
    """The first risk, or else the usual loss in that currency."""
    trades, one_r = reaches.trades, reaches.scale.risk.copy()
    for currency in trades.currency.names:
        mine = trades.currency.matches(currency)
        one_r[mine & np.isnan(one_r)] = stats.usual_loss(trades.pnl[mine])
    return one_r


def _is_sure(reaches: Reaches, gains: Floats, among: Mask) -> bool:
    if among.sum() < FEWEST or gains[among].sum() <= 0:
        return False
    return beyond_luck(gains[among], np.unique(reaches.trades.entry_day[among], return_inverse=True)[1])
