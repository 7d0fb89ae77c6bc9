"""Numbers and times as pages and arguments spell them."""

import math
from datetime import datetime, time, timedelta, tzinfo
from decimal import Decimal, InvalidOperation
from typing import TypeAlias

from .errors import invalid

Value: TypeAlias = str | list[str]
"""A property as it stands on a page. Scalars stay text until a field gives them a type."""

DAY = 86_400.0
LARGEST = Decimal("1e18")
MOST_DECIMALS = 30


def parse_number(text: str, name: str) -> Decimal:
    try:
        number = Decimal(text)
        if abs(number) < LARGEST and number.adjusted() > -MOST_DECIMALS:
            return number
    except (InvalidOperation, ArithmeticError):
        pass
    raise invalid(f"{name} is {text[:40]!r}, which is not a usable number. Write it like 1234.50.")


def exact(number: float) -> Decimal:
    """The decimal that was typed, which is the shortest one that gives this float."""
    return tidy(Decimal(repr(number)), 18)


def tidy(number: Decimal, places: int = 8) -> Decimal:
    """Without trailing zeros, and without the endless tail of a division."""
    text = f"{number:.{places}f}"
    return Decimal(text.rstrip("0").rstrip(".") if "." in text else text) + 0


def figure(number: float | Decimal | None, places: int = 4) -> float | None:
    """A statistic for a reply: a plain rounded float, or None where it is not defined."""
    if number is None or not math.isfinite(number):
        return None
    return round(float(number), places) + 0.0


def money(amount: float | Decimal | None) -> float | None:
    """A sum for a reply. Keeps satoshis, and drops the noise that adding floats leaves."""
    if amount is not None and -100_000 < (plain := float(amount)) < 100_000:
        return round(plain, 8) + 0.0
    return None if amount is None else figure(float(f"{amount:.14g}"), 8)


def parse_time(text: str, zone: tzinfo, name: str) -> datetime:
    """An ISO 8601 date or time. One without an offset carries `zone` itself as its tzinfo."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = datetime.min
    if not 1900 < moment.year < 3000:
        raise invalid(f"{name} is {text[:40]!r}, which is not a date. Write it like 2026-03-02 or 2026-03-02T09:30:00.")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def parse_end(text: str, zone: tzinfo, name: str) -> datetime:
    """The last moment that `text` covers: a bare date lasts until the end of that day."""
    moment = parse_time(text, zone, name)
    return moment + timedelta(days=1, microseconds=-1) if len(text.strip()) <= 10 else moment


def is_bare_date(moment: datetime, zone: tzinfo) -> bool:
    """Whether only the day is known."""
    return moment.tzinfo is zone and moment.time() == time.min


def midnight(moment: datetime, zone: tzinfo) -> datetime:
    """With which its day began."""
    return moment.astimezone(zone).replace(hour=0, minute=0, second=0)


def time_text(moment: datetime, zone: tzinfo) -> str:
    """The inverse of `parse_time`, on the journal's clock.

    A time that came without an offset is written without one, so it follows the journal's zone if
    that is set later. Any other keeps an offset, so it names the same instant whatever the setting.
    """
    if is_bare_date(moment, zone):
        return moment.date().isoformat()
    if moment.tzinfo is zone and not moment.fold:
        return moment.replace(tzinfo=None).isoformat()
    return moment.astimezone(zone).isoformat()
