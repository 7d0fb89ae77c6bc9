"""A change to how trades are sized, which a review proposes and the trader decides on."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ..names import fold
from .condition import COMPARE, Condition, Facts, Where, describe, missing, ruled_out
from .facts import to_give
from .rule import Effect

Kind = Literal["disable", "prefer", "size", "direction", "min_confidence"]
Status = Literal["proposed", "approved", "applied", "rejected", "retired"]


@dataclass(frozen=True, kw_only=True)
class Adjustment:
    path: str
    kind: Kind
    where: Where
    status: Status = "proposed"
    size_factor: float = 1.0
    direction: str | None = None
    """The only one that is allowed."""
    min_confidence: float = 0.0
    evidence: str = ""
    history: tuple[tuple[datetime, Status], ...] = ()

    @property
    def id(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".md")

    @property
    def rule(self) -> str:
        scope = describe(self.where)
        return {
            "disable": f"Skip {scope}",
            "prefer": f"Prefer {scope}",
            "size": f"Trade {self.size_factor:.0%} of the size for {scope}",
            "direction": f"Only go {self.direction}" + f" for {scope}" * bool(self.where),
            "min_confidence": f"Require confidence of {self.min_confidence:g} for {scope}",
        }[self.kind]

    @property
    def covers(self) -> Where:
        """The trades that it acts on."""
        if self.kind == "direction":
            return (*self.where, Condition("direction", "=", "short" if self.direction == "long" else "long"))
        if self.kind == "min_confidence":
            return (*self.where, Condition("confidence", "<", f"{self.min_confidence:g}"))
        return self.where

    @property
    def fields(self) -> frozenset[str]:
        return frozenset(condition.field for condition in self.covers)

    @property
    def subject(self) -> str:
        """The same for two that pull one way on one group, though a threshold or the severity has moved."""
        parts = (
            f"{c.field} {c.test}" if c.test in COMPARE and c.field != "hour" else fold(str(c)) for c in self.covers
        )
        return f"{'for' if self.kind == 'prefer' else 'against'} {'; '.join(sorted(parts))}"

    def status_at(self, moment: datetime) -> Status | None:
        """None before it was proposed. A status that was set by hand dates from the last recorded move."""
        past = [status for time, status in self.history if time <= moment]
        return self.status if len(past) == len(self.history) else past[-1] if past else None

    def applied_since(self, moment: datetime) -> datetime | None:
        """When the latest spell in force began, where that is recorded."""
        return max((time for time, status in self.history if status == "applied" and time <= moment), default=None)

    def effect(self, facts: Facts) -> Effect | None:
        """What it does to a setup. None where it does not apply."""
        if ruled_out(self.covers, facts):
            return None
        if needed := to_give(missing(self.covers, facts)):
            note = f'Adjustment "{self.rule}" could not be checked. Give {needed}.'
            return None if self.kind == "prefer" else Effect(1.0, note)
        factor = {"prefer": 1.0, "size": self.size_factor}.get(self.kind, 0.0)
        way_out = "" if factor else f" It lasts until {self.id} is retired with review_adjustments."
        return Effect(factor, f"Adjustment in force: {self.rule}.{way_out}")
