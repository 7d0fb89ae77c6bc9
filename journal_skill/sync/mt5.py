"""The deals of the MetaTrader 5 terminal that runs on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from ..model.errors import JournalError
from .feed import Cursor, Feed, Options, Record
from .http import Unavailable


def feeds(options: Options) -> Iterator[Feed]:
    with connected() as terminal:
        account = checked(terminal, terminal.account_info())
        yield Feed("mt5", partial(_deals, terminal), str(account.login), account.currency)


@contextmanager
def connected() -> Iterator[Any]:
    try:
        import MetaTrader5 as terminal
    except ImportError:
        raise JournalError(
            "not_installed",
            "The MetaTrader5 package is missing. On Windows, install journal-skill with its mt5 extra. "
            "Elsewhere, save the terminal's history report and use import-trades.",
        ) from None
    path = os.environ.get("MT5_TERMINAL")
    try:
        checked(terminal, terminal.initialize(*([path] if path else [])) or None)
        yield terminal
    finally:
        terminal.shutdown()


def _deals(terminal: Any, cursor: Cursor) -> list[Record]:
    """Each deal, with the stop and the target of its order.

    The whole history is read every time: the terminal is local, and loads old deals late. Deals are
    timed by the broker's clock, so the window ends well past ours.
    """
    window = datetime(2000, 1, 1, tzinfo=UTC), datetime.now(UTC) + timedelta(days=2)
    deals = checked(terminal, terminal.history_deals_get(*window))
    orders = checked(terminal, terminal.history_orders_get(*window))
    levels = {order.ticket: {"sl": order.sl, "tp": order.tp} for order in orders}
    return [deal._asdict() | levels.get(deal.order, {}) for deal in deals if deal.time_msc >= cursor.since]


def checked(terminal: Any, result: Any) -> Any:
    if result is None:
        code, text = terminal.last_error()
        raise Unavailable(f"MetaTrader 5 did not answer ({code} {text}). Start the terminal and log in, then retry.")
    return result
