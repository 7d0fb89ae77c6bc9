"""Affective memory: what the latest results do to confidence and to the appetite for risk."""

import numpy as np

from ..table.labels import Mask
from .scoring import DEEP_DRAWDOWN

DECAY = 0.9
REMEMBERED = 400


def confidence(won: Mask) -> float:
    """An exponentially weighted share of wins, which starts at a half."""
    latest = won[::-1][:REMEMBERED]
    return float((1 - DECAY) * (DECAY ** np.arange(len(latest))) @ latest + 0.5 * DECAY ** len(latest))


def risk_appetite(drawdown: float) -> float:
    return max(0.1, 1 - (drawdown / DEEP_DRAWDOWN) ** 2)
