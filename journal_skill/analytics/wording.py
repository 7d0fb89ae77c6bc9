"""Figures inside sentences."""

from collections.abc import Mapping

MOST_CURRENCIES = 4


def amounts(totals: Mapping[str, float]) -> str:
    """Signed, and never added across currencies."""
    parts = [f"{total:+,.{8 if 0 < abs(round(total, 8)) < 0.1 else 2}f} {name}" for name, total in totals.items()]
    return " and ".join(parts[:MOST_CURRENCIES] + ["more"] * (len(parts) > MOST_CURRENCIES))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
