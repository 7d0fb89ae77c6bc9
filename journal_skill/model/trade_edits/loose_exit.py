"""An exit that is told with no trade_id, as in "I sold my NVDA at 120": which open trade it can be of."""

from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from decimal import Decimal

from ..account import is_backtest
from ..fill import Fill, exit_side
from ..names import fold
from ..trade import Details, Trade
from ..values import is_bare_date
from .edits import EXIT_CALLS, Annotate, Edit
from .repeats.retries import RETRY, is_one_contract
from .told import Told, edits_for

ROUNDED_AVERAGE = Decimal("0.0001")
SPOKEN_PRICE = Decimal("0.005")


def is_loose_exit(told: Told) -> bool:
    said = told.details
    return said.symbol is not None and said.has_outcome and not said.fills and not told.correction


def fitting(open_trades: list[Trade], told: Told, zone: tzinfo) -> list[Trade]:
    """Those that nothing told speaks against. One that has the account that was named outranks one that has none."""
    found = [trade for trade in open_trades if _fits(trade, told, zone)]
    return [trade for trade in found if told.details.account and trade.account] or found


def misfit(trade: Trade, told: Told, zone: tzinfo, *, could_be_new: bool) -> str | None:
    """Why this does not fit an open trade that it seems to be about. A whole trade seems so only if it has that
    trade's entry price, perhaps rounded, or sells what is held."""
    said, entry = told.details, trade.entry_price
    rounded = said.entry_price is not None and _is_rounded(said.entry_price, entry)
    loosened = replace(said.without("quantity", "currency"), entry_price=None if rounded else said.entry_price)
    if not _fits(trade, told.saying(loosened), zone):
        return None
    if could_be_new and said.entry_price is None and said.direction == trade.direction:
        return None
    if said.quantity is not None and trade.held is not None and said.quantity > trade.held:
        return None if could_be_new and rounded else f"holds only {trade.held:f}"
    if rounded:
        return f"was entered at {entry:f}"
    return f"is in {trade.currency}, so give its result in {trade.currency}, or only exit_price"


def _is_rounded(said: Decimal, entry: Decimal | None) -> bool:
    half_a_digit = Decimal(5).scaleb(min(int(said.normalize().as_tuple().exponent), 0) - 1)
    return entry is not None and 0 < abs(said - entry) <= min(half_a_digit, abs(entry) * SPOKEN_PRICE)


def exit_edits(trade: Trade, told: Told) -> list[Edit]:
    """What was told only to point the trade out does not correct it."""
    said = told.details
    known = [name for name in ("account", "strategy", "entry_price") if getattr(trade, name) is not None]
    edits = edits_for(trade, told.saying(said.without("symbol", "direction", "opened", *known)))
    calls = [call for call in _exit_calls(trade) if call != told.fill_id]
    return [*edits, Annotate(properties={EXIT_CALLS: [*calls, told.fill_id]})]


def repeats_exit(trade: Trade, told: Told, zone: tzinfo, *, could_be_new: bool) -> bool:
    """Whether this is a retry of the call that made one of the trade's exits. With no time of its own it is one for
    some minutes, and for the rest of the day if there is no open trade that it could be a new exit of."""
    if told.fill_id not in _exit_calls(trade):
        return False
    made = max((fill.time for fill in trade.fills if fill.id == told.fill_id), default=trade.closed)
    if told.details.closed or made is None:
        return made is not None
    return told.now - made <= RETRY or (not could_be_new and _same_day(made, told.now, zone))


def imported_exit(trade: Trade, told: Told) -> Fill | None:
    """The broker's fill that this exit may only be telling again, as when a sync was quicker than the trader."""
    said, at = told.details, told.details.closed or told.now
    if trade.source is None or trade.direction is None or said.exit_price is None:
        return None
    for fill in trade.fills:
        brokers = fill.side == exit_side(trade.direction) and not fill.is_told
        near = abs(fill.price - said.exit_price) <= abs(fill.price) * SPOKEN_PRICE
        if brokers and near and fill.quantity == said.quantity and abs(fill.time - at) <= timedelta(days=1):
            return fill
    return None


def _fits(trade: Trade, told: Told, zone: tzinfo) -> bool:
    said, held = told.details, trade.held
    return (
        is_one_contract(trade.symbol, said.symbol or "")
        and _fits_direction(trade, told)
        and _fits_names(trade, said)
        and _fits_entry_price(trade, said.entry_price)
        and _fits_times(trade, said, zone)
        and (said.quantity is None or held is None or said.quantity <= held)
    )


def _fits_direction(trade: Trade, told: Told) -> bool:
    """Sell may name a short, or the sale that ends a long. The sign of a result, beside its prices, shows which."""
    said = told.details
    if trade.direction is None or said.direction in (None, trade.direction):
        return True
    move = replace(trade, exit_price=said.exit_price).move
    return told.side is not None and not (said.entry_price is not None and move and said.pnl and move * said.pnl < 0)


def _fits_names(trade: Trade, said: Details) -> bool:
    if trade.account and is_backtest(trade.account) and said.account is None:
        return False
    if said.account and is_backtest(said.account) and trade.account is None:
        return False
    currency = None if (trade.currency, said.currency) == ("GBX", "GBP") else said.currency
    pairs = (trade.account, said.account), (trade.strategy, said.strategy), (trade.currency, currency)
    return all(fold(known) == fold(told) for known, told in pairs if known and told)


def _fits_entry_price(trade: Trade, price: Decimal | None) -> bool:
    """To the tick, since one who trades a level all day has many trades near it."""
    if price is None or trade.entry_price in (None, price):
        return True
    entries = [fill.price for fill in trade.fills if fill.side == trade.fills[0].side]
    average = trade.entry_price or price
    return len(entries) > 1 and (price == entries[0] or abs(price - average) <= abs(average) * ROUNDED_AVERAGE)


def _fits_times(trade: Trade, said: Details, zone: tzinfo) -> bool:
    """A trade is often recorded some hours after its entry, but never before it."""
    on_its_day = said.closed and is_bare_date(said.closed, zone) and _same_day(said.closed, trade.began, zone)
    if said.closed and said.closed < trade.began and not on_its_day:
        return False
    if said.opened is None:
        return True
    later = said.opened - trade.began > RETRY and not is_bare_date(trade.began, zone)
    return _same_day(said.opened, trade.began, zone) and not later


def _same_day(one: datetime, other: datetime, zone: tzinfo) -> bool:
    return one.astimezone(zone).date() == other.astimezone(zone).date()


def _exit_calls(trade: Trade) -> list[str]:
    calls = trade.extra.get(EXIT_CALLS, [])
    return [calls] if isinstance(calls, str) else calls
