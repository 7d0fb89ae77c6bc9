"""What a point of an instrument is worth, as far as the record can tell."""

import math
from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import Instrument, instrument
from ...model.pricing.precedent import SMALLER_UNIT, farthest
from ...model.rates import Rates
from ...model.row import Row
from ..table import stats
from ..table.labels import Floats, Mask
from ..table.record import Record
from ..table.trades import Trades

LATEST = 9
"""How many of an instrument's trades are asked."""
AGREEMENT, CLOSELY = 0.15, 0.05
FEWEST_TO_LOWER = 3


class PointValue(NamedTuple):
    amount: float
    """The money that one share or lot makes on a move of 1. NaN where it is not known."""
    currency: str | None
    """None for a share whose currency the record does not show."""
    borne_out: bool = False
    """Whether the latest results in the instrument agree with it."""
    unquoted: bool = False
    """Whether it is a share that has pages, none of which shows the currency of its prices."""


def point_value(record: Record, symbol: str, price: float | None, preferred: str) -> PointValue:
    """What the instrument's pages state or its name implies, unless its latest results agree on another. One ticker
    in two currencies is two instruments, of which the one in the `preferred` currency is meant."""
    named = instrument(symbol)
    usual = float(named.point_value_at(price) or np.nan)
    related = record.pages.where(symbol=named.underlying)
    related = related[record.until.covers(related.began, related.entry_day)]
    own = _without_guesses(_of_this_size(related, symbol))
    converted, own = own[own.price_currency.known], own[~own.price_currency.known]
    pages = _not_listed_elsewhere(own, named, price, preferred)
    told = _currency_of_prices(converted, price, preferred)
    if told and not (pages.currency.matches(preferred) & (pages.unquoted != 1) & (pages.multiplier > 0)).any():
        return PointValue(1.0, told)
    is_open = (pages.unquoted == 1) | _in_smaller_unit(record, pages, named)
    if not len(pages := pages[~is_open | ~np.isnan(_shown(record, pages))]):
        options = related[related.derivative.known & (related.multiplier > 0)].currency.names
        return PointValue(
            usual, named.currency or (options[-1] if options else None), unquoted=bool(len(own) or len(converted))
        )
    currency = preferred if pages.currency.matches(preferred).any() else pages[-1:].currency.names[0]
    pages = pages[pages.currency.matches(currency)][-LATEST:]
    quoted = pages[pages.unquoted != 1]
    said = usual if len(quoted) and named.currency in (None, currency) else np.nan
    if named.future and named.future.in_cents:  # a page may be priced in the other unit
        found = PointValue(said, currency)
    else:
        found = _judged(_stated(quoted, said), stats.known(_shown(record, pages)), currency)
        found = PointValue(np.nan, currency) if _differ_by_account(quoted) else found
    if np.isnan(found.amount) and (named.currency or not len(quoted)):
        return PointValue(usual, named.currency, unquoted=not len(quoted))
    return _as_round_lot(found, named, pages[-1:].row(0), record.finances.rates) if named.kind == "forex" else found


def _currency_of_prices(converted: Trades, price: float | None, home: str) -> str | None:
    """As the latest at a like price names it."""
    for row in reversed(converted[-LATEST:].rows()):
        apart = farthest(row.price_currency or "", home)
        if not (price and row.entry_price) or 1 / apart < price / row.entry_price < apart:
            return row.price_currency
    return None


def _in_smaller_unit(record: Record, pages: Trades, named: Instrument) -> Mask:
    """Of a share: the pages whose results are a small part of what their prices give, as for prices in pence."""
    is_past = record.until.covers(pages.time, pages.close_day)
    found: Mask = (named.kind == "share") & is_past & np.isnan(pages.multiplier) & (pages.rough_point < SMALLER_UNIT)
    return found


def _without_guesses(pages: Trades) -> Trades:
    """A page with no multiplier and no result is in dollars only for want of anything else."""
    is_bare = np.isnan(pages.multiplier) & np.isnan(pages.pnl) & ~pages.stepped
    return pages[~(is_bare & pages.currency.matches("USD"))]


def _stated(pages: Trades, otherwise: float) -> float:
    return float(stated[-1]) if len(stated := stats.known(pages.multiplier)) else otherwise


def _differ_by_account(pages: Trades) -> bool:
    """As one broker's lot of gold is 100 ounces, and another's is one."""
    stated = pages[pages.multiplier > 0]
    return len(stated.account.names) > 1 and stated.multiplier.max() > (1 + AGREEMENT) * stated.multiplier.min()


def _as_round_lot(found: PointValue, named: Instrument, latest: Row, rates: Rates) -> PointValue:
    """In the pair's second currency, so that today's rate applies and not that of the old results."""
    quote = rates.quote(latest.currency, named.priced_in or "", latest.entry_day, latest.account or "")
    if not (quote and (lot := found.amount * quote.rate) > 0):
        return found
    nearest = 10.0 ** round(math.log10(lot))
    return found._replace(amount=nearest, currency=named.priced_in) if abs(lot / nearest - 1) <= AGREEMENT else found


def _not_listed_elsewhere(pages: Trades, named: Instrument, price: float | None, home: str) -> Trades:
    """A future's results in an account's currency say less than its name. A share at a tenth of its price in pence
    is not that share."""
    if named.future and named.currency:
        is_share = (pages.multiplier == 1) & (named.point_value != 1)
        return pages[pages.currency.matches(named.currency) & ~is_share]
    if named.kind != "share" or not price or not (abroad := ~pages.currency.matches("USD")).any():
        return pages
    apart = np.array([farthest(currency, home) for currency in pages.currency.names])[pages.currency.codes]
    return pages[~(abroad & ((pages.entry_price > apart * price) | (pages.entry_price < price / apart)))]


def _shown(record: Record, pages: Trades) -> Floats:
    """Costs weigh less in a larger move. So two rough figures that agree, though their moves differ, are right."""
    is_past, latest = record.until.covers(pages.time, pages.close_day), slice(-LATEST, None)
    shown, rough = np.where(is_past, [pages.shown_point, pages.rough_point], np.nan)
    values, moves = np.fmax(shown, rough)[latest], pages.return_pct[latest]
    agree = np.abs(values[:, None] / values - 1) <= CLOSELY
    differ = np.abs(moves[:, None] - moves) >= np.minimum(np.abs(moves[:, None]), np.abs(moves))
    shown[latest] = np.where((agree & differ).any(axis=1), values, shown[latest])
    found: Floats = shown
    return found


def _judged(said: float, shown: Floats, currency: str) -> PointValue:
    """A cheaper point means a larger size, so one mistyped result must not be enough for it."""
    if not len(shown):
        return PointValue(said, currency)
    for value in (said, float(np.median(shown))):
        agreeing = np.count_nonzero(np.abs(shown / value - 1) <= AGREEMENT)
        if agreeing > len(shown) / 2 and (agreeing >= FEWEST_TO_LOWER or not value < said):
            return PointValue(value, currency, borne_out=True)
    is_upheld = (np.abs(shown / said - 1) <= AGREEMENT).any() and shown.max() <= said * (1 + AGREEMENT)
    return PointValue(said if is_upheld else np.nan, currency)


def size_unit(record: Record, symbol: str, multiplier: float | None) -> str:
    """What a quantity counts, in the singular."""
    named = instrument(symbol, multiplier)
    if named.future or named.option:
        return "contract"
    if (multiplier or point_value(record, symbol, None, record.finances.currency_of(record.account)).amount) != 1:
        return "lot"
    return "share" if named.kind == "share" else "unit"


def _of_this_size(related: Trades, symbol: str) -> Trades:
    """The contract's own pages, else those of the future's other months or of the broker's other names for it."""
    named = instrument(symbol)
    if (own := related.contract.matches(named.name)).any() or named.option:
        return related[own]
    if named.future:
        return related[related.derivative.matches("future")]
    return related[~related.derivative.known] if named.name == named.underlying else related[:0]
