"""The user's settings, as settings.md states them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import tzinfo
from decimal import Decimal
from functools import cached_property
from zoneinfo import ZoneInfo

from .errors import JournalError, invalid
from .values import Value, parse_number

FORMAT = 1


@dataclass(frozen=True)
class Limits:
    """Risk limits. Each `_pct` is a percentage of equity. A count is no limit until the trader sets it."""

    risk_per_trade_pct: float = 1
    max_open_risk_pct: float = 5
    max_daily_loss_pct: float = 3
    max_drawdown_pct: float = 20
    max_trades_per_day: float | None = None
    max_consecutive_losses: float | None = None


@dataclass(frozen=True)
class Settings:
    """None stands for a setting that the user has not made."""

    currency: str | None = None
    timezone: str | None = None
    starting_equity: Decimal | None = None
    limits: Limits = Limits()
    other: Mapping[str, Value] = field(default_factory=dict)

    @cached_property
    def zone(self) -> tzinfo:
        return parse_zone(self.timezone or "UTC")

    @property
    def base_currency(self) -> str:
        """The currency of a trade that names none."""
        return self.currency or "USD"


def parse_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise invalid(f"{name!r} is not a time zone. Use an IANA name such as America/New_York.") from None


def read_settings(properties: Mapping[str, Value]) -> Settings:
    rest = dict(properties)

    def text(name: str) -> str | None:
        return str(rest.pop(name, "")) or None

    def positive(name: str) -> Decimal | None:
        number = None if (value := text(name)) is None else parse_number(value, name)
        if number is not None and number <= 0:
            raise invalid(f"{name} must be above zero, and is {value}.")
        return number

    if (stated := positive("format") or FORMAT) > FORMAT:
        raise JournalError(
            "newer_format",
            f"This journal is of format {stated}, and this journal-skill reads up to format {FORMAT}. "
            "Upgrade journal-skill.",
        )
    limits = {limit.name: float(value) for limit in fields(Limits) if (value := positive(limit.name))}
    currency, timezone = text("currency"), text("timezone")
    parse_zone(timezone or "UTC")
    return Settings(currency and currency.upper(), timezone, positive("starting_equity"), Limits(**limits), other=rest)
