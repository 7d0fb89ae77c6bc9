"""What a corrected symbol or currency does to the value of a point, and to the money on a trade's page."""

from collections.abc import Set
from dataclasses import replace
from decimal import Decimal

from ..consistency import contradiction, disagreement
from ..errors import invalid
from ..instruments.currencies import PENNY, counts_as
from ..instruments.futures import FUTURES
from ..instruments.instrument import ONE, Instrument, instrument
from ..point_evidence import exited_part
from ..trade import Details, Trade
from ..values import tidy
from .edits import PRICING
from .repeats.retries import differing


def following_symbol(old: Trade, new: Trade, stated: Set[str]) -> Trade:
    """The multiplier and the currency of one contract do not pass to another, unless they are stated."""
    if old.instrument.name != new.instrument.name and "price_currency" not in stated:
        new = replace(new, price_currency=None)
    if old.symbol == new.symbol or old.multiplier is None:
        return new
    was, now = old.instrument, _meant(new.symbol, old)
    if (was.kind, was.underlying) == (now.kind, now.underlying):
        return new
    point = now.point_value_at(new.exit_price if new.entry_price is None else new.entry_price)
    of_old_symbol = old.multiplier == old.usual_multiplier or was.kind == "future"
    if "multiplier" not in stated and (of_old_symbol or now.currency):
        new = replace(new, multiplier=point)
    if "currency" in stated or now.priced_in in (None, was.priced_in) or not (old.currency or old.has_money):
        return new
    in_prices_currency = new.multiplier == point or (old.currency and old.currency == was.priced_in)
    return replace(new, currency=now.priced_in) if in_prices_currency else new


def _meant(symbol: str, old: Trade) -> Instrument:
    """MGC names a fund too. In place of what was traded in contracts or lots, it is the future."""
    named = instrument(symbol)
    return instrument(f"/{named.name}") if named.name in FUTURES and old.multiplier != 1 else named


def following_currency(old: Trade, new: Trade, stated: Set[str]) -> Trade:
    """In another currency than that of its prices, a contract's point is not worth what its symbol says."""
    quoted = new.instrument.currency
    if not (quoted and new.currency) or counts_as(new.currency, quoted):
        return new
    if (old.currency, old.pnl) == (new.currency, new.pnl) or new.multiplier != new.usual_multiplier:
        return new
    if "pnl" not in stated and old.pnl is not None and old.pnl == old.priced_pnl:
        raise invalid(
            f"The result of {old.id} follows from the prices of {new.symbol}, which are in {quoted}. "
            f"Give its pnl in {new.currency} too, or leave currency out."
        )
    return replace(new, multiplier=None)


def following_exits(old: Trade, new: Trade) -> Trade:
    """An exit that was told in the account's money stays in it, whatever is then said of the prices."""
    is_told = old.status == "open" and old.realised_pnl and not old.multiplier
    point = new.multiplier or new.usual_multiplier
    if not (is_told and point) or (old.currency, old.multiplier) == (new.currency, new.multiplier):
        return new
    if _exits_fit(new, point):
        return new
    if (old.currency, new.currency) == ("GBP", "GBX") and _exits_fit(old, point * PENNY):
        return replace(new, currency="GBP", multiplier=point * PENNY)
    raise contradiction(
        f"{old.id} has realised {old.realised_pnl:f} {old.currency or ''}, which its prices do not give at {point:f} a "
        "point. Leave currency and multiplier out, and give each exit's pnl as the broker shows it."
    )


def _exits_fit(trade: Trade, point: Decimal) -> bool:
    part = replace(exited_part(trade), multiplier=point)
    return not disagreement(part)


def converted(trade: Trade, said: Details, home: str) -> Trade:
    """Where its result is told again in another currency: all its money at the rate that this shows, and the same R."""
    if said.currency in (None, trade.currency or home) or not (trade.pnl and said.pnl):
        return trade
    rate = said.pnl / trade.pnl
    if rate <= 0 or said.pnl in (trade.pnl, trade.priced_pnl):  # only the currency's name was wrong
        return trade
    if trade.multiplier == ONE and trade.instrument.is_share_of_any_currency:
        trade = replace(trade, price_currency=trade.currency or home)
    if differing(trade, said, "symbol", *(PRICING - {"fees", "multiplier"})):
        return replace(trade, multiplier=None)
    return replace(at_rate(trade, rate), multiplier=None, pnl=said.pnl)


def at_rate(trade: Trade, rate: Decimal) -> Trade:
    """With the money beside its `pnl` converted."""

    def changed(amount: Decimal | None) -> Decimal | None:
        return amount and tidy(amount * rate, 4)

    fills = tuple(replace(fill, fees=changed(fill.fees), profit=changed(fill.profit)) for fill in trade.fills)
    fees, mae, mfe, realised = map(changed, (trade.fees, trade.mae, trade.mfe, trade.realised_pnl))
    return replace(trade, fees=fees, mae=mae, mfe=mfe, realised_pnl=realised, fills=fills)
