"""Which trades a rule would have caught, had it been obeyed from the start."""

from functools import cache

import numpy as np

from ...model.rules.condition import Where
from ...model.rules.facts import FROM_RECORD
from ..facts import WITHIN_THE_DAY, before_entries, meeting
from ..table import stats
from ..table.labels import Mask
from ..table.positions import positions
from ..table.record import Record
from .tallies import TALLIES, Taken, Tickets


def caught(record: Record, where: Where, size_factor: float) -> Mask:
    """For each of `record.entered`. One that is caught counts towards later facts at `size_factor` of its size."""
    on_record = tuple(condition for condition in where if condition.field in FROM_RECORD)
    met = meeting(record.entered, tuple(condition for condition in where if condition not in on_record))
    if any(condition.field in WITHIN_THE_DAY for condition in on_record):
        met &= before_entries(record, record.entered).timed
    return _in_turn(record, on_record, met, size_factor) if on_record and met.any() else met


def _in_turn(record: Record, where: Where, candidates: Mask, size_factor: float) -> Mask:
    held, tickets, found = positions(record.entered), Tickets(record), candidates.tolist()
    tallies = [(TALLIES[condition.field](tickets), cache(condition.holds_for)) for condition in where]
    in_order = stats.by_code(held.codes)
    moments = before_entries(record, record.entered).at[in_order].tolist()
    ends_position = (np.diff(held.codes[in_order], append=-1) != 0).tolist()
    taken: Taken = {}
    for ticket, moment, is_last in zip(in_order.tolist(), moments, ends_position, strict=True):
        for tally, holds in tallies:
            found[ticket] = found[ticket] and holds(tally.at(moment, ticket))
        if share := size_factor if found[ticket] else 1.0:
            taken[ticket] = share
        if is_last and taken:
            for tally, _ in tallies:
                tally.enter(taken)
            taken = {}
    return np.array(found, bool)
