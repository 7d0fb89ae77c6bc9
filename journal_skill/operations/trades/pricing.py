"""What earlier trades say of a new one's currency and multiplier."""

from decimal import Decimal
from functools import partial

from ...model.trade import Trade
from ...model.trade_edits.pricing import Pricing
from ...model.values import exact
from ..context import Context


def pricing(ctx: Context) -> Pricing:
    return Pricing(ctx.settings, partial(_earlier_multiplier, ctx), partial(_earlier_currency, ctx))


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
