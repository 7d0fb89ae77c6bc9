"""How far each closed trade went against the trader, from the `mae` on its page."""

from typing import Literal, NamedTuple

import numpy as np

from ..table import stats
from ..table.labels import Floats
from ..table.money import converted
from ..table.record import Record
from ..table.trades import Trades

Reading = Literal["money", "a price distance"]
LEAST, MOST, ENOUGH = 0.9, 3.0, 10
"""A loser dipped as far as it lost. Of `ENOUGH` losers, a quarter did not dip many times as far."""


class Dips(NamedTuple):
    amounts: Floats
    """Positive, in the journal's currency. NaN where it is not known."""
    read_as: Reading | None
    """None where no page has one, or the losers' fit neither reading."""


def dips(record: Record) -> Dips:
    """Pages do not say what unit `mae` is in. It is money, unless the losing trades show that it cannot be."""
    closed = record.closed
    stated, gross = np.abs(closed.numbers("mae")), closed.pnl + np.nan_to_num(closed.fees)
    move = np.abs(closed.exit_price - closed.entry_price)
    shown = np.divide(np.abs(gross), move, out=np.full(len(closed), np.nan), where=move > 0)
    per_point = np.where(np.isnan(closed.multiplier), shown, closed.quantity * closed.multiplier)
    readings: dict[Reading, Floats] = {"money": stated, "a price distance": stated * per_point}
    for name, amounts in () if _are_prices(closed) else readings.items():
        if not np.isnan(amounts).all() and _fits(amounts[gross < 0] / -gross[gross < 0]):
            home, rates = record.finances.settings.base_currency, record.finances.rates
            return Dips(converted(amounts, closed.currency, closed.account, closed.close_day, home, rates).values, name)
    return Dips(np.full(len(closed), np.nan), None)


def _fits(dip_over_loss: Floats) -> bool:
    if not len(ratios := stats.known(dip_over_loss)):
        return True
    low = float(np.quantile(ratios, 0.25))
    return low >= LEAST and (low <= MOST or len(ratios) < ENOUGH)


def _are_prices(closed: Trades) -> bool:
    """Whether each is near the entry price, and on the losing side of the entry and the exit."""
    closed = closed[~np.isnan(closed.numbers("mae"))]
    mae, side = closed.numbers("mae"), np.where(closed.direction.matches("short"), -1, 1)
    beyond = (side * (closed.entry_price - mae) >= 0) & (side * (closed.exit_price - mae) >= 0)
    return bool((beyond & (np.abs(mae - closed.entry_price) < 0.25 * closed.entry_price)).all())
