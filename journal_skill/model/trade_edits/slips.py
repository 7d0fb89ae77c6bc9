"""A price with a digit too few or too many."""

from decimal import Decimal

from ..errors import JournalError
from ..trade import Trade
from .edits import LAST_STOP
from .retries import is_figure

IMPOSSIBLE = 5
"""How many times its entry price, or what part of it, a future or a currency is not taken to reach in one trade."""


def refuse_slipped_digit(trade: Trade, old: Trade | None, *, pnl_told: bool) -> None:
    """A result that was told bears out the entry and the exit, but says nothing of a stop."""
    if trade.instrument.kind not in ("future", "forex"):
        return
    prices = _prices(trade)
    if not pnl_told and _are_far_apart(*prices) and not (old and _prices(old) == prices):
        raise JournalError(
            "ambiguous",
            f"One trade in {trade.symbol} has the prices {float(min(prices)):.10g} and {float(max(prices)):.10g}. "
            "Is a digit missing? If both are right, give pnl too.",
        )
    for entry, stop in sorted(_stops(trade) - (_stops(old) if old else set())):
        if _are_far_apart(entry, stop):
            raise JournalError(
                "ambiguous",
                f"{trade.symbol} is entered at {entry:f}, with a stop at {stop:f}. Is a digit missing? A stop is a "
                "price, not a distance. Leave it out if there was none.",
            )


def _are_far_apart(*prices: Decimal) -> bool:
    return bool(prices) and 0 < IMPOSSIBLE * min(prices) <= max(prices)


def _prices(trade: Trade) -> list[Decimal]:
    prices = tuple(fill.price for fill in trade.fills) or (trade.entry_price, trade.exit_price)
    return [price for price in prices if price and price > 0]


def _stops(trade: Trade) -> set[tuple[Decimal, Decimal]]:
    """The first stop and the last, each beside the entry price."""
    last = trade.extra.get(LAST_STOP, "")
    stops = trade.stop_price, Decimal(str(last)) if is_figure(last) else None
    return {(trade.entry_price, stop) for stop in stops if stop and trade.entry_price}
