"""Which currency a multiplier or a share is in, for a trade that is recorded and for one that is sized."""

from collections.abc import Callable
from decimal import Decimal

from ..consistency import contradiction
from ..instruments.instrument import HUNDRED, ONE, Instrument, is_power_of_ten
from .pnl_currency import RATE_MAY_DIFFER


def currency_of_multiplier(named: Instrument, multiplier: Decimal, stated: str | None, home: str) -> str | None:
    """A contract's own size is in the currency of its prices. Any other is in the account's, unless one is stated.
    None where it may be in either."""
    return named.currency_of(multiplier) or stated or (None if named.may_be_in_either(multiplier, home) else home)


def currency_of_share(home: str, *, is_doubted: bool) -> str | None:
    """A dollar account takes a share to be quoted in dollars, unless something speaks against it."""
    return "USD" if home == "USD" and not is_doubted else None


def refuse_converted_multiplier(
    named: Instrument, multiplier: Decimal, stated: str | None, home: str, rate: Callable[[str], Decimal | None]
) -> None:
    """`stated` may name the currency of the prices, beside a point's value in the account's money. `rate` says what 1
    of a currency is worth in that."""
    if stated is None or stated == home or is_power_of_ten(multiplier) or named.currency_of(multiplier):
        return
    for size in _usual_sizes(named, multiplier):
        if (worth := rate(stated)) and size != multiplier and abs(multiplier / (size * worth) - 1) <= RATE_MAY_DIFFER:
            raise contradiction(
                f"multiplier {multiplier:f} looks like a point of {named.name} in {home}, but currency is {stated}. "
                f"Give multiplier {size:f} for a point in {stated}, or currency {home}."
            )


def _usual_sizes(named: Instrument, multiplier: Decimal) -> list[Decimal]:
    """A whole number may be a broker's own size of an index or a commodity."""
    if size := named.point_value or (ONE if named.listed else named.future_size):
        return [size]
    if named.kind == "forex":
        return [size for size in {named.likely_size(None), ONE} if size]
    return [ONE, Decimal(10), HUNDRED] if named.is_index and multiplier % 1 else []
