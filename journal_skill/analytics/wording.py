"""Figures inside sentences."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import SupportsInt

MOST_CURRENCIES = 4


def amounts(totals: Mapping[str, float]) -> str:
    """Signed, and never added across currencies."""
    parts = [f"{_signed(total)} {name}" for name, total in totals.items()]
    return " and ".join(parts[:MOST_CURRENCIES] + ["more"] * (len(parts) > MOST_CURRENCIES))


def _signed(total: float) -> str:
    """Half a cent rounds away from zero, as it does in a figure beside the sentence."""
    plain = round(float(total), 8)
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(str(plain)):+,.{8 if 0 < abs(plain) < 0.1 else 2}f}"


def counted(count: SupportsInt, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def duration(seconds: float, *, dates_only: bool = False) -> str:
    if dates_only:
        return counted(round(seconds / 86_400), "day") if seconds >= 43_200 else "less than a day"
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.{int(seconds < 10 * size)}f} {unit}"
    return f"{seconds:.0f} seconds"
