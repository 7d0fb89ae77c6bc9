"""Asking before a trade or an exit is counted twice because only one telling has its costs."""

from ....model.errors import JournalError
from ....model.row import Row
from ....model.trade import Trade
from ....model.trade_edits.repeats import doubles
from ....model.trade_edits.told import Told
from ....model.values import DAY, midnight
from ....store.index import trade_queries
from ...context import Context
from .. import trade_pages

MOST_COMPARED = 5


def refuse_double(ctx: Context, new: Trade, told: Told) -> None:
    if new.status != "closed":
        return
    for id in dict.fromkeys(row.id for row in _of_its_day(ctx, new)):
        recorded = trade_pages.require(ctx, id).trade
        if doubles.may_be_recorded(recorded, new, told, ctx.zone):
            raise JournalError(
                "ambiguous",
                f"{id} may be this trade, told with other costs or another time. If it is, give its trade_id with "
                "what is to be changed, such as pnl after costs. If this is another, give a new trade_id.",
            )
        if fill := doubles.exit_told_as_trade(recorded, new, told, ctx.zone):
            raise JournalError(
                "ambiguous",
                f"This may be one of the exits of {id}. If these are its costs, give that trade_id, exit_price "
                f"{fill.price:f}, lot_size {fill.quantity:f} and timestamp {ctx.clock_text(fill.time.timestamp())} "
                "with them. If this is another trade, give a new trade_id.",
            )


def refuse_doubled_exit(ctx: Context, trade: Trade, told: Told) -> None:
    if fill := doubles.exit_lacking_costs(trade, told, ctx.zone):
        at = ctx.clock_text(fill.time.timestamp())
        raise JournalError(
            "ambiguous",
            f"{trade.id} already has an exit of that size and price. If these are its costs, give that trade_id and "
            f"timestamp {at} too. If it is another exit, give its own timestamp.",
        )


def _of_its_day(ctx: Context, new: Trade) -> list[Row]:
    """Of the told trades, the latest with its exit price, and those nearest in time that lack one or have parts."""
    index, closed = ctx.store.index, new.latest_moment
    start = midnight(closed, ctx.zone).timestamp()
    day = start, start + DAY - 1
    same = trade_queries.with_figure(index, new, "exit_price", *day) if new.exit_price is not None else []
    end = day[1] if closed.timestamp() == start else closed.timestamp()
    near = trade_queries.last_closed(index, new, start, end, MOST_COMPARED)
    unlike = [row for row in near if row.steps or (row.exit_price is None) != (new.exit_price is None)]
    told = [row for row in (*same, *unlike) if not row.imported and row.status == "closed"]
    return sorted(told, key=lambda row: abs(row.time - closed.timestamp()))[: 2 * MOST_COMPARED]
