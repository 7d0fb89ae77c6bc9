"""What a trial showed, in sentences."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ...model.rules.condition import describe
from ...model.rules.facts import FROM_RECORD
from ..facts import WITHIN_THE_DAY, before_entries, verdicts
from ..patterns.measure import Unit
from ..patterns.significance import FEWEST
from ..wording import amounts, counted
from .what_if import Effect, Trial

NEVER_LIFTED = ("drawdown_pct", "consecutive_wins", "size_vs_usual")
"""Facts that only a trade can change, so that a skip on them can last for good."""
LOCKED_OUT = 20


def rule_in_words(trial: Trial) -> str:
    (where, factor, cap, levels), unit, parts = trial.change, _unit(trial), []
    if where is not None:
        which = f"trades with {describe(where)}" if where else "every trade"
        parts.append(f"taking {which} at {factor:.0%} of the size" if factor else f"skipping {which}")
    if cap:
        parts.append(f"stopping each trade at a loss of {unit.size(cap)}")
    if levels:
        said = {"stop": levels.stop_r, "target": levels.target_r}
        parts += [f"a {name} at {r:g}R" for name, r in said.items() if r]
    text = " and ".join(parts)
    return text[:1].upper() + text[1:]


def explain(trial: Trial, halves: list[Effect]) -> Iterator[str]:
    if trial.change.where is None and not (trial.change.max_loss or trial.change.levels):
        others = "size_factor, max_loss, stop_r or target_r"
        yield f'There is no rule to try. Give skip_when, such as ["losses_today >= 2"], {others}.'
        if trial.change.size_factor == 1:
            yield "A size_factor of 1 is your full size. Leave it out to skip."
        return
    if not (trial.caught | trial.stopped).any():
        yield f"{rule_in_words(trial)} would have changed none of your {counted(len(trial.record.closed), 'trade')}."
        yield from _either_value(trial)
    else:
        yield from (_saving(trial), *_caught(trial), *_stopped(trial), *_chance(trial), *_halves(trial, halves))
    yield from (*_other_exits(trial), *_locked_out(trial), *_unrecorded(trial), *_left_out(trial))


def _unit(trial: Trial) -> Unit:
    return Unit(trial.record.finances.settings.base_currency)


def _outcome(trial: Trial, saved: float) -> str:
    bound = ("at most ", "at least ") if trial.unknown_dips else ("", "")
    return f"saved {bound[0]}{_unit(trial).size(saved)}" if saved >= 0 else f"cost {bound[1]}{_unit(trial).size(saved)}"


def _saving(trial: Trial) -> str:
    (count, saved, _), actual, unit = trial.whole, trial.results.net(), _unit(trial)
    touched = f"{rule_in_words(trial)} would have changed {count:,} of {counted(len(trial.record.closed), 'trade')}"
    if np.isnan(saved):
        return f"{touched}."
    instead = "" if np.isnan(actual) else f": {unit.signed(actual + saved)} instead of {unit.signed(actual)}"
    return f"{touched}, and {_outcome(trial, saved)}{instead}."


def _caught(trial: Trial) -> Iterator[str]:
    won, caught = trial.record.closed.won, trial.caught[: len(trial.record.closed)]
    if caught.any() and not caught.all() and not np.isnan(trial.made).any():
        these, others = (
            f"{won[side].sum():,} of {side.sum():,} won ({_unit(trial).signed(trial.made[: len(won)][side].sum())})"
            for side in (caught, ~caught)
        )
        yield f"Of the trades that it catches, {these}. Of the others, {others}."


def _stopped(trial: Trial) -> Iterator[str]:
    if not trial.change.max_loss:
        return
    mae = trial.exits.reaches.mae.read_as
    if not np.isnan(trial.exits.dips).all():
        recovered = counted(np.count_nonzero(trial.by_stop < 0), "trade")
        basis = f"With mae read as {mae}" if mae else "By the bars"
        yield f"{basis}, the stop also cuts {recovered} that dipped and came back."
    if not mae and not np.isnan(trial.record.closed.numbers("mae")).all():
        yield "Your mae figures are not used: they do not fit your trades as money, as a price, as a distance or in R."
    if trial.unknown_dips:
        lacking = counted(trial.unknown_dips, "trade")
        yield f"This is an upper bound. A stop also cuts winners that dip, and the dip (mae) of {lacking} is not known."


def _other_exits(trial: Trial) -> Iterator[str]:
    if not trial.change.levels:
        return
    yield "Exits that you chose still happen. Only a trade that ended at its stop or target goes on to a further one."
    if trial.exits.reaches.mae.read_as or trial.exits.reaches.mfe.read_as:
        yield "mae and mfe show no gaps, so a trade that has them is taken to fill at the very level."
    if unknown := np.count_nonzero(np.isnan(trial.by_levels)):
        yield f"This leaves out {counted(unknown, 'trade')} with no first stop, or no bars, mae or mfe that can tell."


def _chance(trial: Trial) -> Iterator[str]:
    _, saved, beyond_chance = trial.whole
    if trial.hindsight:
        yield f"{trial.hindsight[0]} seems to be written after the result, so no rule could have used it."
    elif beyond_chance:
        yield "That is more than luck usually gives. About one useless rule in twenty passes too, so do not try many."
    elif beyond_chance is not None and len(trial.positions_of(trial.caught | trial.stopped)) < FEWEST:
        yield "That is too few trades to tell from luck."
    elif beyond_chance is not None and saved > 0:
        alike = trial.caught.any() and not trial.caught.all() and not trial.stopped.any()
        yield "That may be luck" + (": they did not do clearly worse than your other trades." if alike else ".")


def _halves(trial: Trial, halves: list[Effect]) -> Iterator[str]:
    if halves and not np.isnan(trial.whole.saved):
        first, second = (
            _outcome(trial, half.saved) if half.trades or half.saved else "changed no trade" for half in halves
        )
        yield f"In the first half of your record it {first}, and in the second it {second}."


def _locked_out(trial: Trial) -> Iterator[str]:
    where, closed = trial.change.where or (), trial.record.closed
    stuck = [condition.field for condition in where if condition.field in NEVER_LIFTED]
    latest = trial.caught[np.argsort(closed.began, kind="stable")[-LOCKED_OUT:]]
    if stuck and not trial.change.size_factor and np.count_nonzero(latest) == LOCKED_OUT:
        yield f"Only a trade changes {stuck[0]}, so in the end this rule skips them all. Try a size_factor."


def _either_value(trial: Trial) -> Iterator[str]:
    equal = [condition for condition in trial.change.where or () if condition.test == "="]
    for one, other in combinations(equal, 2):
        if one.field == other.field:
            either = one._replace(alternatives=(*one.alternatives, *other.values))
            yield f"A trade must meet every condition. For either value, write `{either}`."
            return


def _unrecorded(trial: Trial) -> Iterator[str]:
    closed, where = trial.record.closed, trial.change.where or ()
    for field, condition in {c.field: c for c in where if c.field not in (*FROM_RECORD, "hour")}.items():
        known, _ = verdicts(closed, condition, before_entries(trial.record, closed))
        if lacking := np.count_nonzero(~known):
            yield f"The rule leaves alone {counted(lacking, 'trade')} with no {field} on record."


def _left_out(trial: Trial) -> Iterator[str]:
    closed, fields = trial.record.closed, {condition.field for condition in trial.change.where or ()}
    if fields & {*WITHIN_THE_DAY, "hour"} and (untimed := np.count_nonzero(np.isnan(closed.hour))):
        yield f"The rule cannot be tested on {counted(untimed, 'trade')} with no time of entry."
    if unpriced := np.count_nonzero(np.isnan(closed.pnl) & trial.caught[: len(closed)]):
        yield f"The money leaves out {counted(unpriced, 'trade')} with no pnl."
    if going_on := np.count_nonzero(trial.caught[len(closed) :]):
        yield f"The money includes the partial exits of {counted(going_on, 'open trade')}."
    if np.isnan(trial.whole.saved):
        yield f"There is no rate for {amounts(trial.results.converted.unrated)}. Add one to journal/rates.md."
