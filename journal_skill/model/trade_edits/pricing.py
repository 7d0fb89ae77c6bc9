"""The currency and the multiplier of a trade that does not state them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from ..errors import JournalError
from ..instruments.instrument import instrument
from ..settings import Settings
from ..trade import Trade

Result = Literal["given", "from prices"] | None
"""Where the money comes from, if the edit has a result in money."""


@dataclass(frozen=True, slots=True)
class Pricing:
    """What the rest of the journal says. Earlier trades are slow to look up, so they are asked only at need."""

    settings: Settings
    earlier_multiplier: Callable[[Trade], Decimal | None] = lambda trade: None
    earlier_currency: Callable[[Trade], str | None] = lambda trade: None


def result_of(trade: Trade) -> Result:
    if trade.pnl is not None:
        return "given"
    return "from prices" if trade.status == "closed" and trade.quantity is not None else None


def priced(trade: Trade, result: Result, pricing: Pricing) -> Trade:
    """In another currency than that of the prices, a point is not worth what the symbol implies."""
    if (usual := trade.usual_multiplier) is None:
        return _priced_by_precedent(trade, pricing)
    quoted = quoted_in(trade, pricing)
    currency = trade.currency or _result_currency(trade, quoted, result, pricing.settings)
    if currency and currency not in (quoted or ""):  # a dollar is in every dollar stablecoin's name
        return replace(trade, currency=currency, multiplier=None if trade.multiplier == usual else trade.multiplier)
    return replace(trade, currency=currency, multiplier=trade.multiplier or (trade.quantity and usual))


def _priced_by_precedent(trade: Trade, pricing: Pricing) -> Trade:
    trade = replace(trade, currency=trade.currency or pricing.settings.currency)
    if trade.multiplier is None and trade.quantity is not None and trade.pnl is None:
        return replace(trade, multiplier=pricing.earlier_multiplier(trade))
    return trade


def quoted_in(trade: Trade, pricing: Pricing) -> str | None:
    if known := instrument(trade.symbol).currency or trade.currency:
        return known
    return "USD" if pricing.settings.base_currency == "USD" else pricing.earlier_currency(trade)


def _result_currency(trade: Trade, quoted: str | None, result: Result, settings: Settings) -> str | None:
    """A result from prices is in the instrument's currency, and one that is given is in the journal's. Where
    those differ, an open trade waits to see which it gets."""
    home = settings.base_currency
    if quoted == home:
        return settings.currency
    if result == "from prices":
        if quoted is None:
            raise JournalError(
                "needs_currency",
                f"The journal is in {home}, and the currency of {trade.symbol}'s prices is not known. "
                f"Give currency (once for each share), or pnl in {home} as the broker shows it.",
            )
        return quoted
    waiting = result is None and (trade.status == "open" or quoted is None)
    return None if waiting else home
