"""From a share of the risk per trade to a quantity, and what there is to say of it."""

from collections.abc import Iterator
from decimal import ROUND_DOWN, Context
from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import instrument
from ..edge.sizing import decimals, tradable
from ..performance.equity import Equity
from ..performance.funding import shared_by, what_to_give
from ..wording import amounts
from .situation import Situation
from .ticket import Ticket, point_in, refuse_wrong_multiplier

NO_EQUITY = "No quantity, and no limits on loss, until equity is known: {}."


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
    refuse_wrong_multiplier(situation, ticket)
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
