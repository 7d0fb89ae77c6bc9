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
    from ...analytics.risk.precedent import stated_multiplier

    stated = stated_multiplier(ctx.record(trade.account), trade.symbol, trade.currency or ctx.settings.base_currency)
    return None if stated is None else exact(stated)


def _earlier_currency(ctx: Context, trade: Trade) -> str | None:
    from ...analytics.risk.precedent import share_currency

    return share_currency(ctx.record(), trade.symbol)
