"""Grouping results, which for `broke` takes the playbooks, and picking one group."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...analytics.performance.groups import ALL, MOST_GROUPS, Grouping, grouped, one_group
from ...analytics.performance.results import Part, Results
from ...analytics.playbooks.costs import by_rule_broken
from ...analytics.table.record import Record
from ...model.rules.playbook import BROKE, Playbook
from ..context import Context
from ..routine.playbooks import notices, on_unnamed, playbooks

HABIT, PATTERN = "habit_found", "pattern_found"


class GroupBy(NamedTuple):
    name: str
    playbooks: tuple[Playbook, ...] = ()

    @classmethod
    def of(cls, ctx: Context, name: str) -> "GroupBy":
        return cls(name, playbooks(ctx) if name.lower() == BROKE else ())

    def groups(self, results: Results, whole: Record, *, every: bool = False) -> Grouping:
        if self._is_by_rule(results):
            return by_rule_broken(results, self.playbooks, whole, ALL if every else MOST_GROUPS)
        return grouped(results, self.name, whole, every=every)

    def one(self, results: Results, whole: Record, group: str) -> Part:
        """A habit or a pattern is found in the whole record, so a filter narrows its trades and finds no others."""
        if self.name in (HABIT, PATTERN):
            from ...analytics.patterns.changes import trades_of_habit, trades_of_pattern

            found = (trades_of_habit if self.name == HABIT else trades_of_pattern)(whole, group)
            return results.part(found.index_of(results.trades.slots) >= 0)
        if self._is_by_rule(results):
            return self.groups(results, whole, every=True).named(group)
        return one_group(results, self.name, whole, group)

    def _is_by_rule(self, results: Results) -> bool:
        return bool(self.playbooks or (self.name.lower() == BROKE and results.trades.labels(BROKE).known.any()))

    def notes(self, results: Results) -> Iterator[str]:
        if self.playbooks:
            yield from on_unnamed(self.playbooks, int(np.count_nonzero(~results.closed.strategy.known)))
            yield from notices(self.playbooks)
