"""Three habits, each tested against chance."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from ...model.rules.condition import Condition, Where
from ..table import stats
from ..table.labels import Floats, Ints, Mask
from ..table.positions import outcomes, positions
from ..table.trades import Trades
from ..wording import duration
from .habits import QUICK, Episode, episodes, size_ratio
from .significance import FEWEST, Contrast, Shuffle, ranks, tail

FALSE_ALARMS = 0.015
"""For each habit. Overtrading has twice as much, since results are noisier than sizes and times."""
LARGER, LONGER = 1.15, 1.25
"""Smaller differences in size and in holding time are not called a habit, however sure they are."""
REVENGE, HOLDING_LOSERS, OVERTRADING = "revenge_trading", "disposition_effect", "overtrading"
BY_CHANCE = 3
"""Episodes count while they outnumber their mirror images this many times."""


class Bias(NamedTuple):
    bias: str
    detected: bool
    evidence: str
    trades: Trades
    """That show it. Empty unless it is detected."""
    cost: dict[str, float]
    """By currency. A loss is positive."""
    advice: str = ""
    skip_when: Where = ()
    """The rule that would end it, where there is one and its trades lose."""
    occasion: Where = ()
    """When it shows, as near as a rule can say."""


def biases(closed: Trades) -> list[Bias]:
    return closed.memo("biases", lambda: [revenge(closed), disposition(closed), overtrading(closed)])


def revenge(closed: Trades) -> Bias:
    """After a loss, a larger size or a quicker return than after a win."""
    held, of = positions(closed), outcomes(closed)
    began, ended = closed.began[held.first], held.largest(closed.time)
    by_close = np.argsort(ended, kind="stable")
    before = np.searchsorted(ended[by_close], began, side="left") - 1
    # Each close is followed by one entry: the first after it, where no other close came between.
    before, these = np.unique(before, return_index=True)
    these, those = these[before >= 0], by_close[before[before >= 0]]
    after_loss, quick = ~of.won[those], began[these] - ended[those] <= QUICK
    ratio, same_day = size_ratio(closed, held, these, those), of.days[these] == of.days[those]
    signs, shown = [], np.zeros(len(these), bool)
    for within, when in ((quick, "Within 30 minutes of"), (np.ones_like(quick), "After")):
        within = within & ~np.isnan(ratio)
        if _exceeds(ranks(ratio[within]), after_loss[within], of.days[these][within], FALSE_ALARMS / 3):
            sizes = [np.exp(np.log(ratio[within & side]).mean()) for side in (after_loss, ~after_loss)]
            if sizes[0] >= LARGER * sizes[1] and sizes[0] > 1:
                signs.append(f"{when} a loss, the next trade is {sizes[0]:.2f} times as large; a win, {sizes[1]:.2f}.")
                shown |= within & after_loss & (ratio >= LARGER)
                break
    if _exceeds(quick[same_day].astype(float), after_loss[same_day], of.days[these][same_day], FALSE_ALARMS / 3):
        shares = [quick[same_day & side].mean() for side in (after_loss, ~after_loss)]
        if shares[0] >= LONGER * shares[1]:
            signs.append(
                f"The next trade comes within 30 minutes of {shares[0]:.0%} of losses, and {shares[1]:.0%} of wins."
            )
            shown = shown if shown.any() else quick & after_loss
    members = np.isin(held.codes, these[shown])
    if plain := plain_episodes(closed):
        more = f", and {len(plain) - 1} more like it" if len(plain) > 1 else ""
        signs.append(f"An episode: {max(plain, key=lambda episode: episode.growth).text}{more}.")
        members |= np.isin(closed.slots, np.concatenate([episode.trades.slots for episode in plain]))
    if not signs:
        enough = min(after_loss.sum(), (~after_loss).sum()) >= FEWEST
        return _absent(REVENGE, closed, "No sign of larger or quicker trades after a loss." if enough else "")
    advice = "After a loss, wait half an hour and do not raise the size."
    soon = Condition("minutes_since_loss", "<=", f"{QUICK / 60:.0f}")
    return Bias(REVENGE, True, " ".join(signs), closed[members], _lost(closed[members]), advice, occasion=(soon,))


def plain_episodes(closed: Trades) -> list[Episode]:
    """Less those that chance explains: the trader's size swings as much after wins, or runs of shrinking
    losses are about as common."""
    if found := episodes(closed):
        wins = np.flatnonzero(outcomes(closed).won[:-1])
        swings = np.sort(np.abs(np.log(stats.known(size_ratio(closed, positions(closed), wins + 1, wins)))))
        steps = np.array([episode.losses - 1 for episode in found])
        wider = len(swings) - np.searchsorted(swings, np.log([episode.growth for episode in found]) / steps)
        found = list(compress(found, (wider / (2 * len(swings) + 4)) ** steps <= FALSE_ALARMS / 3))
    if not found or len(found) > BY_CHANCE * len(mirrored := episodes(closed, shrinking=True)):
        return found
    return [episode for episode in found if episode.losses > 1 + max(other.losses for other in mirrored)]


def disposition(closed: Trades) -> Bias:
    """Losers are held longer than the winners of the same strategy. The cost is how much more the longest held
    lost than as many of the other losers."""
    held, of = positions(closed), outcomes(closed)
    hold = held.mean(closed.held_for)
    known = ~np.isnan(hold)
    won, strategy = of.won[known], closed.strategy.codes[held.first][known] + 1
    if min(won.sum(), (~won).sum()) < FEWEST or not hold[known].any():
        return _absent(HOLDING_LOSERS, closed, "")
    order = ranks(hold[known])
    order -= (np.bincount(strategy, order) / np.maximum(np.bincount(strategy), 1))[strategy]
    losers, winners = np.median(hold[known][~won]), np.median(hold[known][won])
    said = [duration(usual, dates_only=bool((closed.dates_only == 1).all())) for usual in (losers, winners)]
    evidence = f"The usual loser is held {said[0]} and the usual winner {said[1]}."
    if losers <= LONGER * winners or not _exceeds(order, ~won, of.days[known], FALSE_ALARMS):
        return _absent(HOLDING_LOSERS, closed, evidence)
    late, timely = (closed[(~of.won & side)[held.codes]] for side in (hold >= losers, hold < losers))
    cost = {
        currency: lost + len(late.where(currency=currency)) * usual
        for currency, lost in _lost(late).items()
        if not np.isnan(usual := stats.mean(timely.where(currency=currency).pnl))
    }
    return Bias(HOLDING_LOSERS, True, evidence, late, cost, "Fix the exit before the entry, and take it.")


def overtrading(closed: Trades) -> Bias:
    """The later trades of a day do worse than its first ones. Busy days as a whole are not compared with quiet
    ones, since early losses can make a day busy."""
    of, nth = outcomes(closed), nth_of_day(closed)
    timed = np.flatnonzero(~np.isnan(nth))
    cuts = np.unique(np.quantile(nth[timed], [0.5, 0.7, 0.85], method="lower")).tolist() if len(timed) else []
    contrast, found = Contrast(of, timed), []
    for cut in cuts:
        if (later := contrast.of(np.flatnonzero(nth[timed] > cut))) and later.effect < 0:
            found.append((later.p * len(cuts), cut))
    p, cut = min(found, default=(1, 0))
    if p > 2 * FALSE_ALARMS:
        enough = np.count_nonzero(nth > 1) >= FEWEST
        return _absent(OVERTRADING, closed, "No sign that a day's later trades do worse." if enough else "")
    late, early = of.r[nth > cut], of.r[nth <= cut]
    evidence = (
        f"After trade {cut:.0f} of a day, {len(late)} trades average {late.mean():+.2f}R, "
        f"against {early.mean():+.2f}R before."
    )
    trades = closed[(nth > cut)[positions(closed).codes]]
    enough_today = (Condition("trades_today", ">=", f"{cut:.0f}"),)
    found_habit = Bias(OVERTRADING, True, evidence, trades, _lost(trades), occasion=enough_today)
    if late.mean() >= 0:
        return found_habit._replace(advice="Be choosier late in the day.")
    return found_habit._replace(advice=f"Stop after trade {cut:.0f} of the day.", skip_when=enough_today)


def nth_of_day(closed: Trades) -> Floats:
    """For each position, from 1. NaN where it shares its time with the day's first and last, as undated ones do."""
    days, began = outcomes(closed).days, closed.began[positions(closed).first]
    by_day = np.argsort(days, kind="stable")  # where days start at different times, their entries are interleaved
    days, began, nth = days[by_day], began[by_day], np.empty(len(days))
    start, end = np.searchsorted(days, days), np.searchsorted(days, days, side="right") - 1
    nth[by_day] = np.where((end > start) & (began[start] == began[end]), np.nan, np.arange(len(days)) - start + 1)
    return nth


def _exceeds(values: Floats, members: Mask, days: Ints, chance: float) -> bool:
    return tail(Shuffle(values, days).z(np.flatnonzero(members))) <= chance


def _lost(trades: Trades) -> dict[str, float]:
    return stats.totals(trades, -trades.pnl)


def _absent(name: str, closed: Trades, evidence: str) -> Bias:
    return Bias(name, False, evidence or "Too few trades with entry and exit times to tell.", closed[:0], {})
