"""The open profit that a trailing floor follows."""

import numpy as np

from ...model.positions.legs import ONE_ORDER
from ..prices.typed import typed
from ..table.labels import Floats
from ..table.money import converted
from ..table.record import Record
from .balances import Balances


def best_excursions(record: Record, currency: str) -> Floats:
    """For each closed trade, the most that it was ever ahead: by its page, or else by bars. NaN where neither tells."""
    closed, whole = record.closed, (record.timeless or record).closed
    best = closed.memo("mfe", lambda: typed(closed, "mfe").money)
    if prices := record.finances.prices():  # only the bars within a trade count, so later ones change nothing
        from ..prices.reach import Reaches  # most journals have no bars

        by_bars = whole.memo(("best", prices.version()), lambda: Reaches(whole, prices).each[1].money)
        best = np.where(np.isnan(best), np.append(by_bars, np.nan)[whole.index_of(closed.slots)], best)
    return converted(best, closed.currency, closed.account, closed.close_day, currency, record.finances.rates).values


def without_excursion(record: Record, balances: Balances) -> int:
    """How many trades since the last reset, the open ones too, may have lifted the floor unseen."""
    since_reset = record.closed.time >= balances.time.min(initial=np.inf) - ONE_ORDER
    return int(np.isnan(best_excursions(record, balances.currency))[since_reset].sum()) + len(record.open)


def highs(record: Record, balances: Balances) -> Floats:
    """For each moment, how far above the balance before it the trades that closed then had taken the account."""
    best, exits = best_excursions(record, balances.currency), record.exits
    if not len(balances) or np.isnan(best).all():
        return np.zeros(len(balances))
    owner, made = record.closed.index_of(exits.trade), exits.in_currency(balances.currency, record.finances.rates)
    closed_at = np.full(len(best) + 1, -np.inf)  # the last place takes the trades that are still open
    np.maximum.at(closed_at, owner, exits.moment)
    banked = np.bincount(owner + 1, np.nan_to_num(made.values) * (exits.moment < closed_at[owner]), len(best) + 1)[1:]
    at = np.searchsorted(balances.time, closed_at[:-1]).clip(max=len(balances) - 1)
    known = (balances.time[at] == closed_at[:-1]) & ~np.isnan(best)
    return np.bincount(at[known], np.maximum(best - banked, 0)[known], len(balances)).astype(float)
