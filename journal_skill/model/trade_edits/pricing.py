"""The currency and the multiplier of a trade that does not state them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from ..consistency import disagreement, with_proven_future
from ..costs import allowance
from ..errors import JournalError, invalid
from ..fill import ZERO
from ..instruments.currencies import PENNY, counts_as
from ..instruments.instrument import HUNDRED, ONE, instrument
from ..point_evidence import is_unquoted
from ..pricing.pnl_currency import FAR_APART, currency_by_size, pnl_currency, rival_currency
from ..pricing.point_currency import currency_of_multiplier, currency_of_share, refuse_converted_multiplier
from ..pricing.precedent import Point, in_smaller_unit, precedents
from ..pricing.which_currency import refuse_like_currencies, refuse_rival
from ..row import Row
from ..settings import Settings
from ..trade import Details, Trade
from ..values import tidy
from .edits import Close
from .repricing import at_rate

Result = Literal["given", "from prices"] | None
"""Where the money comes from, if the edit has a result in money."""


@dataclass(frozen=True, slots=True)
class Pricing:
    """What the rest of the journal says. It is asked only at need."""

    settings: Settings
    earlier: Callable[[Trade], Sequence[Row]] = lambda trade: ()
    """The latest pages in its contract that have a multiplier, the latest first."""
    account_currency: Callable[[Trade], str | None] = lambda trade: None
    rate: Callable[[Trade, str, str], Decimal | None] = lambda trade, currency, to: None
    unsized: Callable[[Trade], Sequence[Row]] = lambda trade: ()
    """The latest closed pages in its contract that have none."""
    is_answered: bool = False
    """Whether the currency was told with an exit, and so is that of its result."""

    def home(self, trade: Trade) -> str:
        """The currency in which its broker shows results."""
        return self.account_currency(trade) or self.settings.base_currency


def result_of(trade: Trade) -> Result:
    if trade.pnl is not None:
        return "given"
    return "from prices" if trade.status == "closed" and None not in (trade.quantity, trade.exit_price) else None


def priced(trade: Trade, result: Result, pricing: Pricing) -> Trade:
    """A result from prices is in their currency, and one that is given is in the trade's, or else the account's."""
    refuse_multiplier_of_account(trade, pricing)
    point = point_of(trade, pricing)
    if result == "given":
        currency: str | None = _currency_of_given(trade, point, pricing)
    elif result and trade.realised_pnl is None and _own_size_in(trade):
        currency = point.currency
    else:
        currency = trade.currency or _currency_of_prices(trade, point, result, pricing)
    is_unset = currency == pricing.settings.base_currency and not (trade.currency or pricing.settings.currency)
    new = replace(
        trade, currency=None if is_unset else currency, multiplier=_multiplier_in(currency, trade, point, pricing)
    )
    if _is_ruled_out(trade, new) or _rests_on_its_result(trade, new, pricing):
        new = replace(new, multiplier=None)
    if result == "from prices" or (result is None and not trade.has_money):
        _refuse_fees_of_account(new, pricing.home(trade))
    if result == "given" and not new.multiplier:
        new = _with_currency_of_prices(new, point, pricing)
    return with_proven_future(new, pricing.settings.base_currency)


def _with_currency_of_prices(trade: Trade, point: Point, pricing: Pricing) -> Trade:
    """A result that was told in another currency leaves a share's own on its page. With no exit price, only the rate
    gives its R."""
    currency = trade.currency or pricing.settings.base_currency
    if not (point.amount and point.currency) or counts_as(currency, point.currency):
        return trade
    if point.amount == ONE and trade.instrument.is_share_of_any_currency:
        trade = replace(trade, price_currency=point.currency)
    risk = replace(trade, multiplier=point.amount).risk if trade.quantity and trade.exit_price is None else None
    if risk and trade.pnl and trade.pnl_r is None and (rate := pricing.rate(trade, point.currency, currency)):
        return replace(trade, pnl_r=tidy(trade.pnl / risk / rate, 3))
    return trade


def refuse_multiplier_of_account(trade: Trade, pricing: Pricing) -> None:
    if trade.multiplier and trade.multiplier != trade.usual_multiplier and not trade.imported:
        named, home = instrument(trade.symbol), pricing.home(trade)
        refuse_converted_multiplier(
            named, trade.multiplier, trade.currency, home, lambda currency: pricing.rate(trade, currency, home)
        )


def currency_of_told(trade: Trade, pricing: Pricing) -> str:
    """That of a closed trade's `pnl`."""
    return _currency_of_given(trade, point_of(trade, pricing), pricing)


def priced_by_exit(trade: Trade, exit: Close, pricing: Pricing) -> Trade:
    """An open trade in the currency that the told result of its first exit shows, which is then settled."""
    is_abroad = trade.currency not in (None, pricing.home(trade))
    has_own_fees = trade.fees is not None and exit.price is not None and (is_abroad or exit.fees is not None)
    is_part = trade.fills or has_own_fees or exit.quantity not in (None, trade.quantity)
    if trade.has_money or exit.pnl is None or not is_part:
        return trade
    found = priced(part := _closed_by(trade, exit), "given", pricing)
    if is_abroad and found.currency and (rate := pricing.rate(part, trade.currency or "", found.currency)):
        trade = at_rate(trade, rate)
    settled = found.only("currency", "price_currency").stated()
    return replace(trade, **settled, multiplier=found.multiplier, realised_pnl=ZERO)


def pnl_of_later_exit(trade: Trade, exit: Close, pricing: Pricing) -> Decimal | None:
    """In the currency that earlier exits have settled. One that was told in another cannot be added to them."""
    if exit.pnl is None or not (trade.has_money and trade.multiplier and trade.currency):
        return exit.pnl
    part = _closed_by(trade, exit)
    rates = _rates(part, trade.currency, pricing)
    told = pnl_currency(part, trade.currency, rates)
    if not any(map(trade.has_told_net, trade.fills)):  # else the earlier exits show how its results are told
        told = rival_currency(part, trade.currency, rates) or told
    if told in (None, trade.currency):
        return exit.pnl
    if (trade.currency, told) == ("GBX", "GBP"):
        return exit.pnl / PENNY
    raise invalid(
        f"{trade.id} is kept in {trade.currency} since its first exit, but pnl looks like {told}. Leave pnl and "
        f"currency out, and give any fees in {trade.currency}."
    )


def _closed_by(trade: Trade, exit: Close) -> Trade:
    figures = Details(exit_price=exit.price, quantity=exit.quantity or trade.held, pnl=exit.pnl).stated()
    fees = None if trade.fees else exit.fees  # with the entry's, they are not all its costs
    return replace(trade, **figures, closed=exit.time, fees=fees, fills=())


def priced_by_pnl(trade: Trade, pricing: Pricing) -> Trade:
    """A trade of fills in the currency that its told `pnl` shows."""
    return replace(priced(replace(trade, fills=()), "given", pricing), fills=trade.fills)


def _is_ruled_out(told: Trade, new: Trade) -> bool:
    """An earlier page's multiplier is no reason to refuse the broker's result."""
    is_borrowed = told.multiplier is None and new.multiplier != new.usual_multiplier
    return is_borrowed and told.pnl is not None and not told.fills and bool(disagreement(new))


def _rests_on_its_result(told: Trade, new: Trade, pricing: Pricing) -> bool:
    """A currency that was given with a pnl may be only that of the pnl."""
    if told.multiplier or told.pnl is None or told.fills or new.multiplier != new.usual_multiplier:
        return False
    is_open = is_unquoted(replace(new, multiplier=None), pricing.settings.base_currency)
    return is_open and not precedents(told, pricing.earlier(told), pricing.home(told))


def _refuse_fees_of_account(trade: Trade, home: str) -> None:
    """A commission of 7 is not in yen, nor one of 12 in pence."""
    if not trade.fees or trade.currency in (None, home) or (per_dollar := allowance(trade).per_dollar) < FAR_APART:
        return
    if 0 < trade.fees < per_dollar / 3:
        raise invalid(
            f"The result of {trade.symbol} is worked out in {trade.currency}, but fees of {trade.fees:f} look like "
            f"{home}. Give fees in {trade.currency}, or leave them out and give the exit's net pnl in {home}."
        )


def _own_size_in(trade: Trade) -> str | None:
    """The currency of a multiplier that is the contract's own size, if the trade names another."""
    own = trade.instrument.currency_of(trade.multiplier) if trade.multiplier and not trade.usual_multiplier else None
    return own if own and trade.currency and not counts_as(trade.currency, own) else None


def point_of(trade: Trade, pricing: Pricing) -> Point:
    """What a point is worth, by the trade's own multiplier, else its symbol, else earlier pages."""
    named, usual = instrument(trade.symbol), trade.usual_multiplier
    if named.currency and trade.multiplier in (None, usual):
        return Point(usual, named.currency)
    if trade.multiplier:
        stated = _own_size_in(trade) or trade.currency
        return Point(trade.multiplier, stated or _currency_of_multiplier(trade, trade.multiplier, pricing))
    if trade.converted_from:
        return Point(ONE, trade.converted_from)
    if trade.realised_pnl is not None:
        return Point(None, trade.currency)  # its first exit was told, and not in the currency of the prices
    known = precedents(trade, pricing.earlier(trade), pricing.home(trade))
    if len(fitting := [point for point, fits in known.items() if fits]) == 1:
        may_be_option = named.kind == "share" and fitting[0].amount == HUNDRED
        return Point(None, None) if may_be_option else fitting[0]
    if named.listed and not known:
        return Point(ONE, named.priced_in or trade.currency)
    return Point(usual, trade.currency or (_currency_of_share(trade, known, pricing) if usual else named.priced_in))


def _currency_of_multiplier(trade: Trade, multiplier: Decimal, pricing: Pricing) -> str | None:
    traded, home = trade.instrument, pricing.home(trade)
    if currency := currency_of_multiplier(traded, multiplier, None, home):
        return currency
    known = precedents(trade, pricing.earlier(trade), pricing.home(trade))
    if len(fitting := [point for point, fits in known.items() if fits and point.amount == multiplier]) == 1:
        return fitting[0].currency
    return _currency_of_share(trade, known, pricing) if traded.is_share and not traded.listed else None


def _currency_of_share(trade: Trade, known: dict[Point, bool], pricing: Pricing) -> str | None:
    """Dollars are in doubt if it has been traded only in other currencies, or if its results rule them out."""
    currencies = {point.currency for point in known if point.amount in (ONE, PENNY)}
    if not (usual := currency_of_share(pricing.home(trade), is_doubted=bool(currencies) and "USD" not in currencies)):
        return None
    return None if not any(known.values()) and in_smaller_unit(trade, pricing.unsized(trade)) else usual


def _currency_of_prices(trade: Trade, point: Point, result: Result, pricing: Pricing) -> str | None:
    """An open trade waits to see how its result comes, unless the books would then take it for the journal's."""
    home = pricing.home(trade)
    if point.currency == home or not (point.amount or point.currency):
        return home
    if result == "from prices":
        if point.currency is None:
            raise _needs_currency(trade, home)
        return point.currency
    if trade.status != "open":
        return home if point.currency else None
    as_read = replace(trade, multiplier=point.amount)
    may_wait = not point.amount or is_unquoted(as_read, pricing.settings.base_currency)
    is_named = trade.instrument.currency or (point.amount and trade.instrument.currency_of(point.amount))
    return None if may_wait or is_named else point.currency


def _currency_of_given(trade: Trade, point: Point, pricing: Pricing) -> str:
    expected = trade.currency or pricing.home(trade)
    if trade.fills or not point.currency:  # the pnl of fills is not yet the one that was told
        return expected
    amount = point.amount or trade.instrument.likely_size(trade.quantity)
    as_quoted = replace(trade, currency=point.currency, multiplier=amount)
    if expected == "GBX" and trade.pnl and not trade.quantity:
        raise JournalError("needs_currency", "Brokers show no result in pence. Give the currency of pnl, or lot_size.")
    if not (amount and trade.quantity and (rates := _rates(as_quoted, expected, pricing))):
        return expected
    if not trade.move:
        return currency_by_size(as_quoted, expected, rates) if trade.entry_price and trade.pnl else expected
    is_stated = trade.multiplier not in (None, trade.usual_multiplier)  # then a pnl that fits nothing is refused
    found = pnl_currency(as_quoted, expected, rates) or (point.currency if is_stated else expected)
    if _leaves_result_open(trade, point, pricing):
        refuse_rival(as_quoted, found, rates, is_told=expected != "GBX")
    return found


def _leaves_result_open(trade: Trade, point: Point, pricing: Pricing) -> bool:
    """Whether it names no currency, or one that may be only that of its prices."""
    is_of_prices = trade.currency == point.currency != pricing.home(trade) and point.amount != PENNY
    return trade.currency is None or (is_of_prices and not pricing.is_answered)


def refuse_unclear_result(trade: Trade, exit: Close, pricing: Pricing) -> None:
    """The currency of an open trade is that of its prices, which does not say in which its first result is told."""
    if exit.pnl is None or pricing.is_answered or trade.has_money or trade.currency in (None, pricing.home(trade)):
        return
    part = _closed_by(trade, exit)
    rates = _rates(part, pricing.home(trade), pricing)
    if part.move is None:
        refuse_like_currencies(part, rates)
    elif found := pnl_currency(part, trade.currency or "", rates):
        refuse_rival(part, found, rates, is_told=False)


def _rates(trade: Trade, expected: str, pricing: Pricing) -> dict[str, Decimal]:
    """What the trade's currency is worth in each other one that its result may have been told in."""
    quoted = trade.currency or expected
    others = {expected, pricing.home(trade), "GBP" if quoted == "GBX" else quoted}
    rates = {name: pricing.rate(trade, quoted, name) for name in sorted(others) if not counts_as(name, quoted)}
    return {name: rate for name, rate in rates.items() if rate}


def _multiplier_in(currency: str | None, trade: Trade, point: Point, pricing: Pricing) -> Decimal | None:
    """In another currency than that of the prices, a point has no fixed value. Pence and pounds are the exception."""
    if not (point.amount and (trade.quantity or trade.multiplier)):
        return None
    if currency is None:
        is_guess = not (point.currency or trade.multiplier) and pricing.settings.base_currency == "USD"
        return None if is_guess else point.amount  # the books would take it for dollars
    if (point.currency, currency) == ("GBX", "GBP"):
        return point.amount * PENNY
    return point.amount if counts_as(currency, point.currency or "") else None


def _needs_currency(trade: Trade, home: str) -> JournalError:
    if trade.instrument.priced_in:
        what = f"A point of {trade.symbol} may be in {trade.instrument.priced_in} or in {home}. Give currency (once)"
    else:
        what = (
            f"The currency of {trade.symbol}'s prices is not known. Give currency (once for each share; GBX is pence)"
        )
    return JournalError("needs_currency", f"{what}, or pnl in {home} as the broker shows it.")
