"""Grouping results, which for `broke` takes the playbooks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...analytics.performance.groups import Grouping, grouped
from ...analytics.performance.results import Results
from ...analytics.playbooks.costs import by_rule_broken
from ...analytics.table.record import Record
from ...model.rules.playbook import BROKE, Playbook
from ..context import Context
from ..routine.playbooks import notices, on_unnamed, playbooks


class GroupBy(NamedTuple):
    name: str
    playbooks: tuple[Playbook, ...] = ()

    @classmethod
    def of(cls, ctx: Context, name: str) -> "GroupBy":
        return cls(name, playbooks(ctx) if name.lower() == BROKE else ())

    def groups(self, results: Results, whole: Record) -> Grouping:
        if self.playbooks or (self.name.lower() == BROKE and results.trades.labels(BROKE).known.any()):
            return by_rule_broken(results, self.playbooks, whole)
        return grouped(results, self.name, whole)

    def notes(self, results: Results) -> Iterator[str]:
        if self.playbooks:
            yield from on_unnamed(self.playbooks, int(np.count_nonzero(~results.closed.strategy.known)))
            yield from notices(self.playbooks)
