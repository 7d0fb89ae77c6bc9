"""What plans and adjustments have in common."""

from typing import NamedTuple, Protocol

from .condition import Facts


class Effect(NamedTuple):
    factor: float
    """The share of the size that is left, 0 to 1."""
    reason: str


class Rule(Protocol):
    @property
    def fields(self) -> frozenset[str]:
        """The facts that it reads."""

    def effect(self, facts: Facts) -> Effect | None:
        """What it does to a setup. None where it does not apply."""
