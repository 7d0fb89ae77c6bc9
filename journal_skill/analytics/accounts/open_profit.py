"""The open profit that a trailing floor follows."""

import numpy as np

from ...model.positions.legs import ONE_ORDER
from ..prices.typed import scale_of, typed
from ..table.labels import Floats, Ints, Mask
from ..table.money import converted
from ..table.record import Record
from .balances import Balances
from .overlaps import Overlaps


def best_excursions(record: Record, currency: str) -> Floats:
    """For each closed trade, the most that it was ever ahead: by its page, or else by bars. NaN where neither tells."""
    closed, whole = record.closed, (record.timeless or record).closed
    best = closed.memo("mfe", lambda: typed(closed, "mfe").money)
    if prices := record.finances.prices():  # only the bars within a trade count, so later ones change nothing
        from ..prices.reach import Reaches  # most journals have no bars

        by_bars = whole.memo(("best", prices.version()), lambda: Reaches(whole, prices).each[1].money)
        best = np.where(np.isnan(best), np.append(by_bars, np.nan)[whole.index_of(closed.slots)], best)
    return _in_currency(record, best, currency)


def without_excursion(record: Record, balances: Balances) -> int:
    """How many trades since the last reset, the open ones too, may have lifted the floor unseen."""
    unknown = np.isnan(best_excursions(record, balances.currency))
    return int(unknown[_since_reset(record, balances)].sum()) + len(record.open)


def with_unsettled_peak(record: Record, balances: Balances) -> int:
    """How many trades since the last reset came in no known order, or have an excursion that does not show the
    account's own peak."""
    best, dated = best_excursions(record, balances.currency), record.closed.dates_only == 1
    if not (concerned := ~np.isnan(best) | dated).any():
        return 0
    unsettled = _overlaps(record, best, balances.currency).unsettled & concerned
    return int(unsettled[_since_reset(record, balances)].sum())


def highs(record: Record, balances: Balances) -> Floats:
    """For each moment, how far above the balance before it the account had been, by the trades that closed then."""
    best, exits = best_excursions(record, balances.currency), record.exits
    if not len(balances) or np.isnan(best).all():
        return np.zeros(len(balances))
    owner = record.closed.index_of(exits.trade)
    made = np.nan_to_num(exits.in_currency(balances.currency, record.finances.rates).values)
    closed_at = np.full(len(best) + 1, -np.inf)  # the last place takes the trades that are still open
    np.maximum.at(closed_at, owner, exits.moment)
    is_last = exits.moment == closed_at[owner]
    banked, last = (np.bincount(owner + 1, made * these, len(best) + 1)[1:] for these in (~is_last, is_last))
    ahead = np.maximum(best - banked + _overlaps(record, best, balances.currency).others_ahead, 0)
    at = np.searchsorted(balances.time, closed_at[:-1]).clip(max=len(balances) - 1)
    closes_here, dated = balances.time[at] == closed_at[:-1], record.closed.dates_only == 1
    together, in_turn = (closes_here & ~np.isnan(best) & these for these in (~dated, dated))
    found = np.bincount(at[together], ahead[together], len(balances)).astype(float)
    np.maximum.at(found, at[in_turn], (ahead + _lost_by_others(last * closes_here, at))[in_turn])
    return found


def _lost_by_others(made: Floats, moment: Ints) -> Floats:
    """Trades with only a date came in an order that nobody knows, so each one's peak may have followed these losses."""
    losses = np.minimum(made, 0)
    by_others: Floats = np.bincount(moment, losses).astype(float)[moment] - losses
    return by_others


def _overlaps(record: Record, best: Floats, currency: str) -> Overlaps:
    scale = scale_of(record.closed)
    return Overlaps(record.closed, best, _in_currency(record, scale.side * scale.per_point, currency))


def _in_currency(record: Record, each: Floats, currency: str) -> Floats:
    closed = record.closed
    return converted(each, closed.currency, closed.account, closed.close_day, currency, record.finances.rates).values


def _since_reset(record: Record, balances: Balances) -> Mask:
    return np.greater_equal(record.closed.time, float(balances.time.min(initial=np.inf)) - ONE_ORDER)
