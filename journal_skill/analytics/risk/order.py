"""From a share of the risk per trade to a quantity, and what there is to say of it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import instrument
from ..edge.sizing import tradable
from ..performance.equity import Equity
from ..wording import amounts
from .point_value import point_value
from .situation import Situation


class Ticket(NamedTuple):
    """What the trader has said of the order."""

    symbol: str
    price: float | None
    stop_distance: float | None
    size: float | None
    multiplier: float | None
    currency: str | None
    """Of its prices, or of `multiplier`."""


class Order(NamedTuple):
    budget: float
    """The money to risk."""
    currency: str
    quantity: float | None
    notes: list[str]


def order(situation: Situation, equity: Equity, ticket: Ticket, share: float) -> Order:
    budget = max(equity.current, 0) * situation.record.finances.settings.limits.risk_per_trade_pct / 100 * share
    if not share:
        return Order(budget, equity.currency, 0, [])
    if ticket.price is None or ticket.stop_distance is None:
        return Order(budget, equity.currency, None, ["Give entry_price and stop_price for a quantity."])
    if isinstance(point := _point_in(equity.currency, situation, ticket), str):
        return Order(budget, equity.currency, None, [point])
    each, notes = ticket.stop_distance * point, []
    quantity = tradable(budget / each, ticket.symbol, situation.record.closed_pages)
    if not quantity:
        notes.append(
            f"Even the smallest size risks more than the {budget:,.2f} {equity.currency} allowed at this stop."
        )
    elif ticket.size and ticket.size > quantity:
        risked = 100 * ticket.size * each / equity.current
        notes.append(f"A size of {ticket.size:,.10g} risks {risked:.2f}% of equity. Take at most {quantity:,.10g}.")
    if instrument(ticket.symbol).point_value == 1 and (value := quantity * ticket.price * point / equity.current) > 1:
        notes.append(f"That quantity is worth {value:.1f} times your equity, and a gap can jump so close a stop.")
    return Order(budget, equity.currency, quantity, notes)


def _point_in(currency: str, situation: Situation, ticket: Ticket) -> float | str:
    """What a point is worth in this currency, or what to ask for."""
    finances, symbol = situation.record.finances, ticket.symbol
    if ticket.multiplier:
        point, quoted = ticket.multiplier, ticket.currency or currency
    else:
        point, known = point_value(situation.record, symbol, ticket.price, ticket.currency or currency)
        if np.isnan(point):
            return f"For a quantity, give multiplier: the {currency} that one lot of {symbol} makes on a move of 1."
        if (quoted := (ticket.currency or known or currency * (currency == "USD"))) == "":
            return f"For a quantity, give currency: that of {symbol}'s prices."
    if quoted == currency:
        return point
    quote = finances.rates.quote(quoted, currency, finances.day_of(situation.now), situation.record.account or "")
    return point * quote.rate if quote else f"For a quantity, add a rate for {quoted} to journal/rates.md."


def cautions(situation: Situation, equity: Equity) -> Iterator[str]:
    """What the limits could not count in full."""
    held = situation.holdings
    risks, estimated = held.in_currency(equity.currency)
    if len(held.trades) and (unlimited := np.isinf(held.risk)).any():
        yield f"The possible loss is unlimited on your open {', '.join(held.trades[unlimited].symbol.names[:5])}."
    if estimated.any():
        counted = "left out of open risk" if np.isnan(risks).any() else "counted at your usual loss"
        yield f"Open trades whose risk is not known ({estimated.sum()}) are {counted}."
    if equity.unrated:
        yield f"Equity and loss limits leave out {amounts(equity.unrated)}. Add a rate to journal/rates.md."
