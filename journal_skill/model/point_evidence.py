"""What one trade's page tells of the value of a point, by which later trades are sized."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from .consistency import CENT, ROUGHLY, agrees, disagreement
from .costs import allowance
from .errors import JournalError
from .fill import ZERO, gross_by_prices, stated_costs
from .instruments.currencies import counts_as
from .trade import Trade

CLEAR_OF_COSTS = 6
"""How many times the dearest costs a result must be, for unstated ones to put it out by at most a sixth."""


class Shown(NamedTuple):
    amount: Decimal
    rough: bool = False
    """Whether unstated costs may be much of the result. They make a point seem cheap in a gain, and dear in a loss."""


def is_unquoted(trade: Trade, home: str) -> bool:
    """Whether it is a share or a lot whose page leaves the currency of its prices open. A broker shows results in the
    account's currency, so a result settles it only if the prices bear it out, or if it is in dollars."""
    if trade.usual_multiplier is None and trade.multiplier and not (trade.currency or trade.has_money):
        named = trade.instrument
        return not named.currency_of(trade.multiplier) and named.may_be_in_either(trade.multiplier, home)
    if (trade.currency or home) == "USD" or trade.instrument.currency:
        return False
    if (usual := trade.usual_multiplier) is None or trade.multiplier not in (None, usual):
        return False
    if trade.pnl is None:
        return trade.currency is None or (trade.realised_pnl is not None and trade.multiplier is None)
    if not (priced := replace(trade, multiplier=usual).priced_pnl):
        return True
    return bool(disagreement(trade)) if trade.multiplier else abs(priced - trade.pnl) > CENT + ROUGHLY * abs(priced)


def shown_point(trade: Trade, home: str) -> Shown | None:
    """What its result shows a point to be worth, in its currency."""
    if trade.status == "open" and trade.realised_pnl is not None and not trade.multiplier:
        trade = exited_part(trade)
    if trade.pnl is None or not (trade.move and trade.quantity):
        return None
    points, gross = trade.move * trade.quantity, trade.pnl + (trade.fees or ZERO)
    shown = gross / points
    if expected := trade.multiplier or _usual_in_its_currency(trade, home):
        if abs(shortfall := points * expected - gross) <= CENT:
            return Shown(expected)
        if not is_unquoted(trade, home):
            if agrees(replace(trade, multiplier=expected), shortfall):
                return Shown(expected)
            if shown > expected:  # by more than costs can explain
                return Shown(shown)
    if shown <= 0:
        return None
    if not trade.states_costs and (lot := _round_lot(trade, gross, points, trade.currency or home)):
        return Shown(lot)
    if _is_clear(trade, gross, shown):
        return Shown(shown)
    net = trade.pnl / points  # rough figures are compared with each other, so all bear all their costs
    return Shown(net, rough=True) if net > 0 else None


def exited_part(trade: Trade) -> Trade:
    """What has been closed of an open trade, as one trade with its net result."""
    exits = trade.exits
    if not (exits and trade.opened and trade.entry_price is not None):
        return trade
    size, way = sum((fill.quantity for fill in exits), ZERO), -1 if trade.direction == "short" else 1
    try:
        points = sum(filter(None, gross_by_prices(trade.fills, Decimal(1))), ZERO)
    except JournalError:  # more was sold than bought
        return trade
    exit_price = trade.entry_price + way * points / size
    fees = None if trade.fees is None else sum(stated_costs(trade.fills), ZERO)
    return replace(trade, exit_price=exit_price, quantity=size, pnl=trade.realised_pnl, fees=fees)


def _round_lot(trade: Trade, gross: Decimal, points: Decimal, currency: str) -> Decimal | None:
    """The one whose result this is: to the cent or, in the currency of its prices, as a loss with a little added."""
    shown, quoted = gross / points, trade.instrument.priced_in
    lot = Decimal(10) ** shown.log10().to_integral()
    added = points * lot - gross
    if abs(added) <= CENT:
        return shown
    if counts_as(currency, quoted or "USD") and 0 < added <= CENT - gross / CLEAR_OF_COSTS:
        return lot if quoted else shown
    return None


def _is_clear(trade: Trade, gross: Decimal, shown: Decimal) -> bool:
    """Of costs: they are stated, or small beside it."""
    if trade.states_costs:
        return True
    size = trade.quantity or ZERO
    most = allowance(replace(trade, opened=trade.began, closed=trade.began))
    value = abs(trade.entry_price or ZERO) * size * shown
    return abs(gross) >= CLEAR_OF_COSTS * (most.on(size, value) if trade.usual_multiplier else most.of_value * value)


def _usual_in_its_currency(trade: Trade, home: str) -> Decimal | None:
    quoted = trade.instrument.currency
    return trade.usual_multiplier if quoted is None or counts_as(trade.currency or home, quoted) else None
