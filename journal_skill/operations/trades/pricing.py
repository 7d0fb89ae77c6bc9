"""The currency and the multiplier of a trade that does not state them."""

from dataclasses import replace
from decimal import Decimal
from typing import Literal

from ...model.errors import JournalError
from ...model.instruments.instrument import instrument
from ...model.trade import Trade
from ...model.values import exact
from ..context import Context

Result = Literal["given", "from prices"] | None
"""Where the money comes from, if the call has a result in money."""


def result_of(trade: Trade) -> Result:
    if trade.pnl is not None:
        return "given"
    return "from prices" if trade.status == "closed" and trade.quantity is not None else None


def priced(ctx: Context, trade: Trade, result: Result) -> Trade:
    """A result from prices is in the instrument's currency, and one that is given is in the journal's. Where
    those differ an open trade waits to see which it gets, and a point is not worth what the symbol implies."""
    known, usual, home = instrument(trade.symbol), trade.usual_multiplier, ctx.settings.base_currency
    if usual is None:
        trade = replace(trade, currency=trade.currency or ctx.settings.currency)
        unknown = trade.multiplier is None and trade.quantity is not None and trade.pnl is None
        return replace(trade, multiplier=_earlier_multiplier(ctx, trade)) if unknown else trade
    quoted = known.currency or trade.currency or ("USD" if home == "USD" else _earlier_currency(ctx, trade))
    if quoted is None and result == "from prices":
        raise JournalError(
            "needs_currency",
            f"The journal is in {home}, and the currency of {trade.symbol}'s prices is not known. "
            f"Give currency (once for each share), or pnl in {home} as the broker shows it.",
        )
    waiting = None if result is None and (trade.status == "open" or quoted is None) else home
    currency = trade.currency or (
        ctx.settings.currency if quoted == home else quoted if result == "from prices" else waiting
    )
    if currency and currency not in (quoted or ""):  # a dollar is in every dollar stablecoin's name
        stated = None if trade.multiplier == usual else trade.multiplier
        return replace(trade, currency=currency, multiplier=stated)
    return replace(trade, currency=currency, multiplier=trade.multiplier or (trade.quantity and usual))


def _earlier_multiplier(ctx: Context, trade: Trade) -> Decimal | None:
    """The one that all the symbol's earlier trades state."""
    same = {"symbol": trade.symbol, "currency": trade.currency or ctx.settings.base_currency}
    stated = ctx.record(trade.account).decisions.where(**same).number("multiplier")
    values = set(stated[stated > 0].tolist())
    return exact(values.pop()) if len(values) == 1 else None


def _earlier_currency(ctx: Context, trade: Trade) -> str | None:
    """That of a share's earlier trades in which a point was worth 1, if they agree."""
    closed = ctx.record().closed.where(symbol=trade.symbol)
    currencies = closed[closed.number("multiplier") == 1].groups("currency").labels
    return currencies[0] if len(currencies) == 1 else None
