"""What a point of an instrument is worth, as far as the record can tell."""

from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import instrument
from ..table import stats
from ..table.labels import Floats
from ..table.record import Record
from ..table.trades import Trades

LATEST = 9
"""How many of an instrument's trades are asked."""
AGREEMENT = 0.15


class PointValue(NamedTuple):
    amount: float
    """The money that one share or lot makes on a move of 1. NaN where it is not known."""
    currency: str | None
    """None for a share that the record has never seen."""
    borne_out: bool = False
    """Whether the latest results in the instrument agree with it."""


def point_value(record: Record, symbol: str, price: float | None, preferred: str) -> PointValue:
    """What the instrument's pages state or its name implies, unless its latest results agree on another. One ticker
    in two currencies is two instruments, of which the one in the `preferred` currency is meant."""
    named = instrument(symbol)
    usual = float(named.point_value_at(price) or np.nan)
    related = record.pages.where(symbol=named.underlying)
    related = related[record.until.covers(related.began, related.entry_day)]
    if not len(pages := _of_this_size(related, symbol)):
        return PointValue(usual, named.currency or next(iter(related.currency.names[-1:]), None))
    currency = preferred if pages.currency.matches(preferred).any() else pages[-1:].currency.names[0]
    pages = pages[pages.currency.matches(currency)][-LATEST:]
    stated = stats.known(pages.multiplier)
    same_unit = not (named.future and named.future.in_cents)
    said = float(stated[-1]) if len(stated) and same_unit else usual if named.currency in (None, currency) else np.nan
    shown = _revealed(pages[record.until.covers(pages.time, pages.close_day)]) if same_unit else np.empty(0)
    for value in (said, float(np.median(shown))) if len(shown) else ():
        if np.mean(np.abs(shown / value - 1) <= AGREEMENT) > 0.5:
            return PointValue(value, currency, borne_out=True)
    return PointValue(usual, named.currency) if np.isnan(said) and named.currency else PointValue(said, currency)


def size_unit(record: Record, symbol: str, multiplier: float | None) -> str:
    """What a quantity counts, in the singular."""
    named = instrument(symbol, multiplier)
    if named.future or named.option:
        return "contract"
    if (multiplier or point_value(record, symbol, None, record.finances.currency_of(record.account)).amount) != 1:
        return "lot"
    return "share" if named.kind == "share" else "unit"


def stated_multiplier(record: Record, symbol: str, currency: str) -> float | None:
    """The one that all of a contract's pages state. Only this is sure enough to be written on another."""
    pages = record.pages[
        record.pages.contract.matches(instrument(symbol).name) & record.pages.currency.matches(currency)
    ]
    stated = set(pages.multiplier[pages.multiplier > 0].tolist())
    return stated.pop() if len(stated) == 1 else None


def share_currency(record: Record, symbol: str) -> str | None:
    """That of a share's trades in which a point was worth 1, if they agree. An open one in the journal's
    currency may only have named none."""
    pages = record.pages[record.pages.contract.matches(instrument(symbol).name) & (record.pages.multiplier == 1)]
    unsure = pages.status.matches("open") & pages.currency.matches(record.finances.settings.base_currency)
    currencies = pages[~unsure].currency.names
    return currencies[0] if len(currencies) == 1 else None


def _of_this_size(related: Trades, symbol: str) -> Trades:
    """The contract's own pages, else those of the future's other months or of the broker's other names for it."""
    named = instrument(symbol)
    if (own := related.contract.matches(named.name)).any() or named.option:
        return related[own]
    if named.future:
        return related[related.derivative.matches("future")]
    return related[~related.derivative.known] if named.name == named.underlying else related[:0]


def _revealed(closed: Trades) -> Floats:
    size = np.abs((closed.exit_price - closed.entry_price) * closed.quantity)
    gross = np.abs(closed.pnl + np.nan_to_num(closed.fees))
    return stats.known(np.divide(gross, size, out=np.full(len(closed), np.nan), where=(size != 0) & (gross > 0)))
