"""What the accounts, the rates and earlier trades say of a new trade's currency and multiplier."""

from decimal import Decimal
from functools import partial

from ...model.trade import Trade
from ...model.trade_edits.pricing import Pricing
from ...model.values import exact
from ...store.index.trade_queries import with_multiplier, without_multiplier
from ..context import Context


def pricing(ctx: Context) -> Pricing:
    earlier, unsized = partial(with_multiplier, ctx.store.index), partial(without_multiplier, ctx.store.index)
    return Pricing(ctx.settings, earlier, partial(_account_currency, ctx), partial(_rate, ctx), unsized)


def _account_currency(ctx: Context, trade: Trade) -> str | None:
    return ctx.bookkeeper.finances().currency_of(trade.account) if trade.account else None


def _rate(ctx: Context, trade: Trade, currency: str, to: str) -> Decimal | None:
    day = trade.latest_moment.astimezone(ctx.zone).toordinal()
    quote = ctx.bookkeeper.finances().rates.quote(currency, to, day, trade.account or "")
    return exact(quote.rate) if quote else None
