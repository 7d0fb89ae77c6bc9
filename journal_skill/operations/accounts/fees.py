"""A trade as the books count it, for the replies that are made from its page."""

from dataclasses import replace
from typing import Any

from ...model.account_rules.fees import charged
from ...model.errors import JournalError
from ...model.names import fold
from ...model.row import Row, to_row
from ...model.trade import Trade
from ...model.values import exact
from ..context import Context


def row_after_fees(ctx: Context, row: Row) -> Row:
    return charged(row, fee) if (fee := _fee(ctx, row.account)) else row


def after_fees(ctx: Context, trade: Trade) -> Trade:
    """Net of its account's `fee_per_contract`, where that applies. It is for showing, and never for a page."""
    if not (fee := _fee(ctx, trade.account)):
        return trade
    try:
        row = to_row(trade, "", ctx.settings)
    except JournalError:  # it has no result
        return trade
    if (net := charged(row, fee)) is row:
        return trade
    figures = {"fees": net.fees, "pnl": net.pnl, "pnl_r": net.pnl_r, "realised_pnl": net.properties.get("realised_pnl")}
    known: dict[str, Any] = {name: exact(value) for name, value in figures.items() if isinstance(value, float)}
    return replace(trade, **known)


def _fee(ctx: Context, account: str | None) -> float | None:
    return ctx.bookkeeper.finances().own_fees.get(fold(account)) if account else None
