"""From a share of the risk per trade to a quantity, and what there is to say of it."""

from collections.abc import Iterator
from decimal import ROUND_DOWN, Context
from typing import NamedTuple

import numpy as np

from ...model.consistency import contradiction
from ...model.instruments.instrument import instrument
from ..edge.sizing import decimals, tradable
from ..performance.equity import Equity
from ..performance.funding import shared_by, what_to_give
from ..wording import amounts
from .point_value import point_value
from .situation import Situation

PLAUSIBLE = 1.5
"""By how many times a multiplier may differ from the record's, since exchange rates move it."""
NO_EQUITY = "No quantity, and no limits on loss, until equity is known: {}."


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
    budget: float | None
    """The money to risk. None where equity is not known."""
    quantity: float | None
    notes: list[str]
    most: float | None = None
    """The largest size that the advice allows, before rounding."""
    currency: str = ""
    """Of `budget`."""


def order(situation: Situation, ticket: Ticket, share: float) -> Order:
    """By the risk at the stop. Where that cannot be worked out, full size is the trader's usual one."""
    _refuse_wrong_multiplier(situation, ticket)
    return _order(situation, ticket, share)._replace(currency=situation.equity.currency if situation.equity else "")


def _order(situation: Situation, ticket: Ticket, share: float) -> Order:
    if (equity := situation.equity) is None:
        return _by_usual_size(situation, ticket, share, None, NO_EQUITY.format(what_to_give(situation.record)))
    budget = max(equity.current, 0) * situation.record.limits.risk_per_trade_pct / 100 * share
    if not share:
        return Order(budget, 0, [], 0)
    if ticket.price is None or ticket.stop_distance is None:
        return _by_usual_size(situation, ticket, share, budget, "Give entry_price and stop_price for a quantity.")
    if isinstance(point := point_in(equity.currency, situation, ticket), str):
        return _by_usual_size(situation, ticket, share, budget, point)
    each, notes, pages = ticket.stop_distance * point, [], situation.record.closed_pages
    most = budget / each
    quantity = tradable(most, ticket.symbol, pages)
    if ticket.size and quantity < ticket.size <= most:
        quantity = ticket.size
    if not quantity:
        least = 10.0 ** -decimals(ticket.symbol, pages, most)
        notes.append(
            f"Even {_smallest(least, ticket.symbol)} is too much: at this stop it risks {least * each:,.2f} "
            f"{equity.currency}, and {budget:,.2f} is allowed. "
            f"A stop within {rounded_down(budget / least / point)} of the entry would fit."
        )
    elif ticket.size and ticket.size > quantity:
        risked = 100 * ticket.size * each / equity.current
        notes.append(f"A size of {ticket.size:,.10g} risks {risked:.2f}% of equity. Take at most {quantity:,.10g}.")
    if instrument(ticket.symbol).point_value == 1 and (value := quantity * ticket.price * point / equity.current) > 1:
        notes.append(f"That quantity is worth {value:.1f} times your equity, and a gap can jump so close a stop.")
    return Order(budget, quantity, notes, max(most, quantity))


def _by_usual_size(situation: Situation, ticket: Ticket, share: float, budget: float | None, wanted: str) -> Order:
    """`wanted` says what a quantity needs."""
    named = instrument(ticket.symbol)
    if not share or (ticket.stop_distance is not None and share >= 1 and not ticket.size):
        return Order(budget, None, [wanted])
    if named.option or np.isnan(usual := situation.usual_size(named.underlying)):
        return Order(budget, None, [f"Take {share:.0%} of your usual size.", wanted] if share < 1 else [wanted])
    said = f"Your usual size in {named.underlying} is {usual:,.10g}"
    if share < 1:
        rounded = _as_tradable(most := share * usual, ticket.symbol, situation)
        return Order(budget, None, [f"{said}. Take {share:.0%} of it, {rounded}.", wanted], most)
    if ticket.size and ticket.size > usual:
        said += f", and this is {ticket.size / usual:.1f} times that"
    return Order(budget, None, [f"{said}.", wanted])


def _as_tradable(most: float, symbol: str, situation: Situation) -> str:
    if take := tradable(most, symbol, pages := situation.record.closed_pages):
        return f"{take:,.10g}"
    least = 10.0 ** -decimals(symbol, pages, most)
    nearest = _smallest(least, symbol) if most > least / 2 else "a paper trade"
    return f"which is less than the smallest size. The nearest to that is {nearest}"


def _smallest(least: float, symbol: str) -> str:
    named = instrument(symbol)
    return "one contract" if least == 1 and (named.future or named.option) else f"a size of {rounded_down(least)}"


def rounded_down(number: float) -> str:
    """To three figures."""
    return f"{Context(3, ROUND_DOWN).create_decimal(f'{number:.12g}').normalize():,f}"


def point_in(currency: str, situation: Situation, ticket: Ticket) -> float | str:
    """What a point is worth in this currency, or what to ask for."""
    symbol = ticket.symbol
    if ticket.multiplier:
        point, quoted = ticket.multiplier, ticket.currency or currency
    else:
        point, known, _, unquoted = point_value(situation.record, symbol, ticket.price, ticket.currency or currency)
        if np.isnan(point):
            return f"For a quantity, give multiplier: the {currency} that one lot of {symbol} makes on a move of 1."
        is_converted = point != instrument(symbol).point_value_at(ticket.price)  # by a result in that currency
        quoted = (
            (known if is_converted else None)
            or ticket.currency
            or known
            or currency * (currency == "USD" and not unquoted)
        )
        if not quoted:
            return f"For a quantity, give currency: that of {symbol}'s prices."
    rate = rate_now(situation, quoted, currency)
    return point * rate if rate else f"For a quantity, add a rate for {quoted} to journal/rates.md."


def _refuse_wrong_multiplier(situation: Situation, ticket: Ticket) -> None:
    """A pip's value given for a point's would multiply the quantity by thousands."""
    if not (given := ticket.multiplier):
        return
    symbol, equity = ticket.symbol, situation.equity
    quoted = ticket.currency or (equity.currency if equity else situation.record.finances.settings.base_currency)
    known = point_value(situation.record, symbol, ticket.price, quoted)
    if not known.borne_out or not (rate := rate_now(situation, known.currency or quoted, quoted)):
        return
    if not 1 / PLAUSIBLE <= given / (shown := known.amount * rate) <= PLAUSIBLE:
        raise contradiction(
            f"multiplier is {given:,.10g}, but in your record one lot of {symbol} makes {shown:,.6g} {quoted} on a "
            "move of 1. Leave multiplier out, or give the account whose lots you mean."
        )


def rate_now(situation: Situation, of: str, to: str) -> float | None:
    if of == to:
        return 1.0
    finances = situation.record.finances
    quote = finances.rates.quote(of, to, finances.day_of(situation.now), situation.record.account or "")
    return quote.rate if quote else None


def cautions(situation: Situation, equity: Equity) -> Iterator[str]:
    """What the limits could not count in full."""
    held = situation.holdings
    risks, estimated = held.in_currency(equity.currency)
    if len(held.trades) and (unlimited := np.isinf(held.risk)).any():
        yield f"The possible loss is unlimited on your open {', '.join(held.trades[unlimited].symbol.names[:5])}."
    if estimated.any():
        counted = "left out of open risk" if np.isnan(risks).any() else "counted at your usual loss"
        named = ", ".join(held.trades[estimated].symbol.names[:5])
        yield f"Open trades whose risk is not known ({estimated.sum()}) are {counted}: {named}."
    if names := shared_by(situation.record):
        yield (
            f"starting_equity in settings.md is taken as the total of {', '.join(names)}. For an equity and limits "
            "of its own, give each a starting_equity with set_account."
        )
    if equity.unrated:
        yield f"Equity and loss limits leave out {amounts(equity.unrated)}. Add a rate to journal/rates.md."
