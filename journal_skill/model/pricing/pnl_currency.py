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
USUAL_SPREAD = Decimal("0.03")
"""How far it usually is at most."""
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
    if not (fitting := _fitting(trade, pnl, rates)):
        return None
    nearest = min(fitting, key=lambda name: abs(log(abs(_gross(trade) * fitting[name] / pnl))))
    is_alike = expected in fitting and abs(log(fitting[expected] / fitting[nearest])) < log(FAR_APART)
    return expected if is_alike else nearest


def rival_currency(trade: Trade, expected: str, rates: Mapping[str, Decimal], *, is_told: bool = True) -> str | None:
    """Another of like value that the result may be in. If `expected` was told with the result, or is the account's,
    the other must need under half its costs. Otherwise any will do, unless `expected` needs next to none."""
    pnl, priced, spread = trade.pnl, trade.priced_pnl, USUAL_SPREAD * abs(_gross(trade))
    if not (pnl and spread) or priced is None or abs(priced - pnl) <= CENT:
        return None
    if expected not in (fitting := _fitting(trade, pnl, rates)):
        return None
    costs = {name: _unstated_costs(trade, pnl, rate) for name, rate in fitting.items()}
    alike = (name for name, rate in fitting.items() if 0 < abs(log(rate / fitting[expected])) < log(FAR_APART))
    if not (rival := min((name for name in alike if costs[name] >= -spread), key=costs.__getitem__, default=None)):
        return None
    if abs(costs[expected]) <= spread:
        return None
    return None if is_told and 0 < costs[expected] <= 2 * abs(costs[rival]) else rival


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


def _fitting(trade: Trade, pnl: Decimal, rates: Mapping[str, Decimal]) -> dict[str, Decimal]:
    fitting = {name: rate for name, rate in rates.items() if fits_at(trade, pnl, rate)}
    shortfall = (trade.priced_pnl or ZERO) - pnl
    if trade.currency and (agrees(trade, shortfall) or abs(shortfall) <= USUAL_SPREAD * abs(_gross(trade))):
        fitting[trade.currency] = Decimal(1)
    if "GBP" in fitting:
        fitting.pop("GBX", None)  # brokers show no result in pence
    return fitting


def _unstated_costs(trade: Trade, pnl: Decimal, rate: Decimal) -> Decimal:
    """In the currency of the prices."""
    return _gross(trade) - (pnl + (trade.fees or ZERO)) / rate


def fits_at(trade: Trade, pnl: Decimal, rate: Decimal) -> bool:
    """Fees that are stated are taken to be in the currency of the result."""
    gross, size = _gross(trade), trade.quantity or ZERO
    value = abs(trade.entry_price or ZERO) * size * (trade.multiplier or ZERO)
    costs = allowance(trade).on(size, value) if trade.fees is None else ZERO
    slack = RATE_MAY_DIFFER * abs(gross)
    return -slack <= _unstated_costs(trade, pnl, rate) <= costs + slack
