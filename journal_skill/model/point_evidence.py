"""What one trade's page tells of the value of a point, by which later trades are sized."""

from dataclasses import replace
from decimal import Decimal

from .consistency import CENT, ROUGHLY, agrees
from .costs import allowance
from .fill import ZERO
from .trade import Trade

CLEAR_OF_COSTS = 6
"""How many times the dearest costs a gain must be to count, where its fees are not stated. It is then out by at
most a seventh."""


def is_unquoted(trade: Trade, home: str) -> bool:
    """Whether it is a share whose page leaves the currency of its prices open. A broker shows results in the
    account's currency, so a result settles it only if the prices bear it out, or if it is in dollars."""
    if (trade.currency or home) == "USD" or trade.instrument.currency:
        return False
    if (usual := trade.usual_multiplier) is None or trade.multiplier not in (None, usual):
        return False
    if trade.pnl is None:
        return trade.currency is None or (trade.realised_pnl is not None and trade.multiplier is None)
    priced = replace(trade, multiplier=usual).priced_pnl
    return priced is None or abs(priced - trade.pnl) > CENT + ROUGHLY * abs(priced)


def shown_point(trade: Trade, home: str) -> Decimal | None:
    """What its result shows a point to be worth, in its currency.

    Unstated costs make a point seem dearer in a loss, which errs on the small size. In a gain they make it seem
    cheaper, so a small gain shows nothing, unless it is to the cent that of a round lot, such as 100 or 100,000.
    """
    if trade.pnl is None or not (trade.move and trade.quantity):
        return None
    points, gross = trade.move * trade.quantity, trade.pnl + (trade.fees or ZERO)
    if expected := trade.multiplier or _usual_in_its_currency(trade, home):
        shortfall = points * expected - gross
        if abs(shortfall) <= CENT:
            return expected
        if not is_unquoted(trade, home) and agrees(replace(trade, multiplier=expected), shortfall):
            return expected
    if (shown := gross / points) <= 0:
        return None
    if gross < 0 or trade.fees is not None or abs(points * 10 ** shown.log10().to_integral() - gross) <= CENT:
        return shown
    most_costs = allowance(trade).on(trade.quantity, abs(trade.entry_price or ZERO) * trade.quantity * shown)
    return shown if gross >= CLEAR_OF_COSTS * most_costs else None


def _usual_in_its_currency(trade: Trade, home: str) -> Decimal | None:
    """A dollar is in every dollar stablecoin's name."""
    quoted = trade.instrument.currency
    return trade.usual_multiplier if quoted is None or (trade.currency or home) in quoted else None
