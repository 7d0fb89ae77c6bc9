"""Figures inside sentences."""

from collections.abc import Mapping
from typing import SupportsInt

MOST_CURRENCIES = 4


def amounts(totals: Mapping[str, float]) -> str:
    """Signed, and never added across currencies."""
    parts = [f"{total:+,.{8 if 0 < abs(round(total, 8)) < 0.1 else 2}f} {name}" for name, total in totals.items()]
    return " and ".join(parts[:MOST_CURRENCIES] + ["more"] * (len(parts) > MOST_CURRENCIES))


def counted(count: SupportsInt, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def duration(seconds: float, *, dates_only: bool = False) -> str:
    if dates_only:
        return counted(round(seconds / 86_400), "day") if seconds >= 43_200 else "less than a day"
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.{int(seconds < 10 * size)}f} {unit}"
    return f"{seconds:.0f} seconds"
