"""A price with a digit too few or too many."""

from ..errors import JournalError
from ..trade import Trade

IMPOSSIBLE = 5
"""How many times its entry price, or what part of it, a future or a currency is not taken to reach in one trade."""


def refuse_slipped_digit(trade: Trade, old: Trade | None) -> None:
    """For a result that comes from the prices alone."""
    traded, prices = trade.instrument, _prices(trade)
    if traded.kind not in ("future", "forex") or not prices or (old and _prices(old) == prices):
        return
    if (high := max(prices)) >= IMPOSSIBLE * (low := min(prices)):
        raise JournalError(
            "ambiguous",
            f"One trade in {trade.symbol} has the prices {low:.10g} and {high:.10g}. Is a digit missing? "
            "If both are right, give pnl too.",
        )


def _prices(trade: Trade) -> list[float]:
    prices = tuple(fill.price for fill in trade.fills) or (trade.entry_price, trade.exit_price)
    return [float(price) for price in prices if price and price > 0]
