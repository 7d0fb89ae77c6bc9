"""What the trader has said of an order, and what a point of it is worth."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ...model.consistency import contradiction
from ...model.instruments.currencies import FIAT
from ...model.instruments.futures import FUTURES
from ...model.instruments.instrument import Instrument, instrument
from ...model.pricing.point_currency import currency_of_multiplier, currency_of_share, refuse_converted_multiplier
from ...model.values import exact
from .point_value import PointValue, point_value
from .situation import Situation

PLAUSIBLE = 1.5
"""By how many times a multiplier may differ from the record's, since exchange rates move it."""
SMALLEST_FOREX_LOT = 100


class Ticket(NamedTuple):
    symbol: str
    price: float | None
    stop_distance: float | None
    size: float | None
    multiplier: float | None
    currency: str | None
    """Of its prices, or of `multiplier`."""


def as_contract(situation: Situation, ticket: Ticket) -> Ticket:
    """A bare root such as ES is the future, in whole contracts, once a point of it is known to be the future's."""
    if not (named := instrument(ticket.symbol)).future and named.name in FUTURES:
        point = ticket.multiplier or point_value(situation.record, named.name, ticket.price, "USD").amount
        if not np.isnan(point) and instrument(named.name, point).future:
            return ticket._replace(symbol=f"/{named.name}")
    return ticket


def point_in(currency: str, situation: Situation, ticket: Ticket) -> float | str:
    """What a point is worth in this currency, or what to ask for."""
    point, quoted = _point(currency, situation, ticket)
    if np.isnan(point):
        return f"For a quantity, give multiplier and its currency: what a lot of {ticket.symbol} makes on a move of 1."
    if quoted is None:
        what = "multiplier" if ticket.multiplier else f"{ticket.symbol}'s prices"
        return f"For a quantity, give currency: that of {what}."
    is_its_price = instrument(ticket.symbol).underlying == currency + quoted  # as USDJPY is, of a dollar in yen
    rate = 1 / ticket.price if is_its_price and ticket.price else rate_now(situation, quoted, currency)
    return point * rate if rate else f"For a quantity, add a rate for {quoted} to journal/rates.md."


def _point(home: str, situation: Situation, ticket: Ticket) -> tuple[float, str | None]:
    """With its currency. A multiplier that is not the contract's own size is in the account's, unless it says."""
    named, given = instrument(ticket.symbol), ticket.multiplier
    usual = float(named.point_value_at(ticket.price) or (1 if named.listed else np.nan))
    known = point_value(situation.record, ticket.symbol, ticket.price, ticket.currency or home)
    if given and given != usual:
        shown = known.currency if known.amount == given else None
        return given, currency_of_multiplier(named, exact(given), ticket.currency, home) or shown
    if given or _is_usual(known, usual, situation, ticket):
        return usual, named.priced_in or ticket.currency or _currency_of_share(known, usual, home, named)
    return known.amount, known.currency


def _is_usual(known: PointValue, usual: float, situation: Situation, ticket: Ticket) -> bool:
    """Whether the record shows nothing else, or shows the same in the account's currency."""
    named = instrument(ticket.symbol)
    if known.amount == usual or (named.listed and np.isnan(known.amount)):
        return True
    if not (known.currency and (quoted := named.priced_in or ticket.currency)) or quoted == known.currency:
        return False
    return 1 / PLAUSIBLE < known.amount * (rate_now(situation, known.currency, quoted) or 0) / usual < PLAUSIBLE


def _currency_of_share(known: PointValue, usual: float, home: str, named: Instrument) -> str | None:
    shown = known.currency if known.amount == usual else None
    return shown or currency_of_share(home, is_doubted=known.unquoted or named.listed)


def refuse_wrong_multiplier(situation: Situation, ticket: Ticket) -> None:
    """A pip's or a tick's value given for a point's would multiply the quantity."""
    if not (given := ticket.multiplier):
        return
    equity = situation.equity
    home = equity.currency if equity else situation.record.finances.settings.base_currency
    if why := _against(given, home, situation, ticket):
        raise contradiction(f"multiplier is {given:,.10g}, {why}")

    def rate(currency: str) -> Decimal | None:
        return exact(found) if (found := rate_now(situation, currency, home)) else None

    refuse_converted_multiplier(instrument(ticket.symbol), exact(given), ticket.currency, home, rate)


def _against(given: float, home: str, situation: Situation, ticket: Ticket) -> str | None:
    symbol, named = ticket.symbol, instrument(ticket.symbol)
    quoted = _point(home, situation, ticket)[1] or home
    if ticket.currency not in (None, quoted):
        return f"a lot of {symbol} in {quoted}, but currency is {ticket.currency}. Give a point's value in {quoted}."
    if quoted == "GBX" and given < 1:
        return "but a share in pence makes 1 GBX on a move of 1. Leave multiplier out."
    known = point_value(situation.record, symbol, ticket.price, quoted)
    shown = known.amount * (rate_now(situation, known.currency or quoted, quoted) or np.nan)
    is_off = given > PLAUSIBLE * shown or given < shown / PLAUSIBLE
    makes = f"one lot of {symbol} makes {shown:,.6g} {quoted} on a move of 1. Leave multiplier out"
    if known.borne_out:
        return f"but in your record {makes}, or give the account whose lots you mean." if is_off else None
    if named.currency and named.kind in ("future", "option"):
        return f"but {makes}." if is_off else None
    if named.kind == "forex" and named.underlying[:3] in FIAT:
        units = given * (rate_now(situation, quoted, named.priced_in or quoted) or np.nan)
        if PLAUSIBLE < units < SMALLEST_FOREX_LOT / PLAUSIBLE:
            return f"which may be the value of a pip. Give the units in one lot of {symbol}, such as 100000."
    return None


def rate_now(situation: Situation, of: str, to: str) -> float | None:
    if of == to:
        return 1.0
    finances = situation.record.finances
    quote = finances.rates.quote(of, to, finances.day_of(situation.now), situation.record.account or "")
    return quote.rate if quote else None
