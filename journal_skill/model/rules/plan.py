"""A plan: if these things hold, do that."""

from dataclasses import dataclass
from datetime import datetime

from ..words import shortened
from .action import Action
from .condition import Facts, Where, missing, ruled_out
from .facts import to_give
from .rule import Effect


@dataclass(frozen=True)
class Plan:
    id: str
    path: str
    trigger_type: str
    tests: Where
    action: Action
    reasoning: str
    priority: float
    created: datetime | None
    expires: datetime | None

    @property
    def text(self) -> str:
        condition = f"If {' and '.join(map(str, self.tests))}" if self.tests else "Always"
        return f"{shortened(condition)}: {shortened(str(self.action))}"

    @property
    def fields(self) -> frozenset[str]:
        return frozenset(condition.field for condition in (*self.tests, *self.action.scope))

    def is_active_at(self, moment: datetime) -> bool:
        return (self.created or moment) <= moment and not (self.expires and self.expires <= moment)

    def triggered(self, facts: Facts) -> bool:
        return not missing(self.tests, facts) and not ruled_out(self.tests, facts)

    def effect(self, facts: Facts) -> Effect | None:
        """What it does to a setup. None where it does not apply."""
        if ruled_out((*self.tests, *self.action.scope), facts):
            return None
        if needed := to_give(missing(self.tests, facts)):
            note = f'Your plan "{self.text}" could not be checked. Give {needed}.'
            return None if self.action.kind == "remind" else Effect(1.0, note)
        way_out = f" (to end it, set status: cancelled in {self.path})" if self.action.kind == "skip" else ""
        said = (f'Your plan "{self.text}" applies{way_out}.', self.action.notice, self.reasoning)
        return Effect(self.action.factor, " ".join(filter(None, said)))
