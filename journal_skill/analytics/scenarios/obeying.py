"""Which trades a rule would have caught, had it been obeyed from the start."""

import numpy as np

from ...model.rules.condition import Where
from ...model.rules.facts import FROM_RECORD
from ..facts import WITHIN_THE_DAY, before_entries, meeting
from ..table.labels import Mask
from ..table.positions import positions
from ..table.record import Record
from .tallies import TALLIES, Taken, Tickets, grouped


def caught(record: Record, where: Where, size_factor: float) -> Mask:
    """For each of `record.entered`. One that is caught counts towards later facts at `size_factor` of its size."""
    on_record = tuple(condition for condition in where if condition.field in FROM_RECORD)
    met = meeting(record.entered, tuple(condition for condition in where if condition not in on_record))
    if any(condition.field in WITHIN_THE_DAY for condition in on_record):
        met &= before_entries(record, record.entered).timed
    return _in_turn(record, on_record, met, size_factor) if on_record and met.any() else met


def _in_turn(record: Record, where: Where, candidates: Mask, size_factor: float) -> Mask:
    held, tickets, found = positions(record.entered), Tickets(record), candidates.tolist()
    tallies = [(TALLIES[condition.field](tickets), condition.holds_for) for condition in where]
    moments = before_entries(record, record.entered).at[held.first].tolist()
    for members, moment in zip(grouped(held.codes.tolist(), len(held.first)), moments, strict=True):
        taken: Taken = {}
        for ticket in members:
            found[ticket] = found[ticket] and all(holds(tally.at(moment, ticket)) for tally, holds in tallies)
            if share := size_factor if found[ticket] else 1.0:
                taken[ticket] = share
        if taken:
            for tally, _ in tallies:
                tally.enter(taken)
    return np.array(found, bool)
