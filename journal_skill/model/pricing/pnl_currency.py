"""Which currency a result that was told is in, where the prices show it."""

from collections.abc import Mapping
from decimal import Decimal
from math import log

from ..consistency import CENT, agrees
from ..costs import allowance
from ..fill import ZERO
from ..trade import Trade

RATE_MAY_DIFFER = Decimal("0.1")
"""How far the broker's rate may be from the one that the journal has."""
MOST_R = 20
FAR_APART = 3
"""Where one currency is worth this many of another, the size of a result tells them apart."""


def pnl_currency(trade: Trade, expected: str, rates: Mapping[str, Decimal]) -> str | None:
    """`trade` has the multiplier and the currency of its prices, and `rates` says what 1 of that is worth in others.
    The `expected` currency stands unless the prices speak against it. None where they fit no currency."""
    pnl, priced = trade.pnl, trade.priced_pnl
    if pnl is None or priced is None or not (pnl and trade.move):
        return expected
    if abs(priced - pnl) <= CENT:
        return trade.currency
    fitting = {name: rate for name, rate in rates.items() if _fits(trade, pnl, rate)}
    if agrees(trade, priced - pnl) and trade.currency:
        fitting[trade.currency] = Decimal(1)
    if not fitting:
        return None
    nearest = min(fitting, key=lambda name: abs(log(abs(_gross(trade) * fitting[name] / pnl))))
    is_alike = expected in fitting and abs(log(fitting[expected] / fitting[nearest])) < log(FAR_APART)
    return expected if is_alike else nearest


def currency_by_size(trade: Trade, expected: str, rates: Mapping[str, Decimal]) -> str:
    """Where the prices give no result to compare with. Brokers show no result in pence, and none is many times what
    was at stake."""
    value = abs(trade.entry_price or ZERO) * (trade.quantity or ZERO) * (trade.multiplier or ZERO)
    most = MOST_R * trade.risk if trade.risk else value
    worth = {trade.currency or expected: Decimal(1), **rates}
    likeliest = ["GBP"] * (expected == "GBX") + [expected, *worth]
    fitting = (name for name in likeliest if name in worth and abs(trade.pnl or ZERO) <= most * worth[name])
    found = next(fitting, expected)
    is_alike = expected in worth and abs(log(worth[found] / worth[expected])) < log(FAR_APART)
    return expected if is_alike else found


def _gross(trade: Trade) -> Decimal:
    return (trade.move or ZERO) * (trade.quantity or ZERO) * (trade.multiplier or ZERO)


def _fits(trade: Trade, pnl: Decimal, rate: Decimal) -> bool:
    """Fees that are stated are taken to be in the currency of the result."""
    gross, size = _gross(trade), trade.quantity or ZERO
    value = abs(trade.entry_price or ZERO) * size * (trade.multiplier or ZERO)
    costs = allowance(trade).on(size, value) if trade.fees is None else ZERO
    slack = RATE_MAY_DIFFER * abs(gross)
    return -slack <= gross - (pnl + (trade.fees or ZERO)) / rate <= costs + slack
