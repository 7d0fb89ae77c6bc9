"""A price with a digit too few or too many."""

from decimal import Decimal

from ..errors import JournalError
from ..trade import Trade
from .edits import LAST_STOP
from .repeats.retries import is_figure

IMPOSSIBLE = 5
"""How many times its entry price, or what part of it, a future or a currency is not taken to reach in one trade."""
FARTHEST_FOREX_STOP = 2
"""In the same terms. A number of pips, given for the stop's price, is often nearer than `IMPOSSIBLE`."""
MENDING = {
    "stop_price": "To mend the first stop, give remember_trade correction.",
    LAST_STOP: f"To mend the moved stop, give {LAST_STOP} under properties.",
}


def refuse_slipped_digit(trade: Trade, old: Trade | None, *, pnl_told: bool) -> None:
    """A result that was told bears out the entry and the exit, but says nothing of a stop."""
    traded = trade.instrument
    is_contract = traded.kind in ("future", "forex")
    if is_contract and not pnl_told:
        _refuse_far_prices(trade, old)
    if is_contract or traded.is_index or traded.future_size:
        _refuse_far_stop(trade, old)


def _refuse_far_prices(trade: Trade, old: Trade | None) -> None:
    if not (prices := _prices(trade)) or (old and _prices(old) == prices):
        return
    if (high := max(prices)) >= IMPOSSIBLE * (low := min(prices)):
        raise JournalError(
            "ambiguous",
            f"One trade in {trade.symbol} has the prices {low:.10g} and {high:.10g}. Is a digit missing? "
            "If both are right, give pnl too.",
        )


def _refuse_far_stop(trade: Trade, old: Trade | None) -> None:
    if (entry := trade.entry_price) is None or entry <= 0:
        return
    most = FARTHEST_FOREX_STOP if trade.instrument.kind == "forex" else IMPOSSIBLE
    before = _stops(old) if old else {}
    for name, stop in _stops(trade).items():
        is_kept = before.get(name) == stop
        if not entry / most < stop < entry * most and not (is_kept and old and old.entry_price == entry):
            how = MENDING[name] if is_kept else "A stop is a price, not a distance. Leave it out if there was none."
            raise JournalError(
                "ambiguous",
                f"{trade.symbol} is entered at {entry:f}, with a stop at {stop:f}. Is a digit missing? {how}",
            )


def _prices(trade: Trade) -> list[float]:
    prices = tuple(fill.price for fill in trade.fills) or (trade.entry_price, trade.exit_price)
    return [float(price) for price in prices if price and price > 0]


def _stops(trade: Trade) -> dict[str, Decimal]:
    last = trade.extra.get(LAST_STOP, "")
    stops = {"stop_price": trade.stop_price, LAST_STOP: Decimal(str(last)) if is_figure(last) else None}
    return {name: stop for name, stop in stops.items() if stop}
