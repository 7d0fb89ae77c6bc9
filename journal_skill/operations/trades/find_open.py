"""The open trades that a call with no trade_id may be about."""

from ...model.errors import JournalError
from ...model.instruments.instrument import instrument
from ...model.trade import Trade
from ...model.trade_edits import loose_exit
from ...model.trade_edits.repeats.retries import is_one_contract
from ...model.trade_edits.told import Told
from ...store.index import trade_queries
from ..context import Context
from . import trade_pages
from .trade_pages import Stored

MOST_LISTED = 10


def in_contract(ctx: Context, told: Told) -> list[Stored]:
    """The open trades in the contract that an exit names."""
    if (symbol := told.details.symbol) is None or not loose_exit.is_loose_exit(told):
        return []
    held = trade_queries.open_trades(ctx.store.index, lambda other: is_one_contract(other, symbol))
    return [trade_pages.require(ctx, trade.id) for trade in held]


def fitting(ctx: Context, held: list[Stored], told: Told) -> list[Stored]:
    """Those that this can be an exit of."""
    pages = {stored.trade.id: stored for stored in held}
    return [pages[trade.id] for trade in loose_exit.fitting([stored.trade for stored in held], told, ctx.zone)]


def refuse_near_miss(ctx: Context, held: list[Stored], told: Told, *, could_be_new: bool) -> None:
    """A slip in one figure of an exit must not make a second trade of it."""
    for stored in held:
        if why := loose_exit.misfit(stored.trade, told, ctx.zone, could_be_new=could_be_new):
            raise JournalError(
                "ambiguous",
                f"This looks like an exit of {stored.trade.id}, but that {why}. Correct the call, or give that "
                "trade_id. If it is another trade, give it a new one.",
            )


def already_exited(ctx: Context, told: Told, fitting: list[Stored]) -> Stored | None:
    """The trade that this very call has closed or reduced."""
    for id in trade_queries.exited_by(ctx.store.index, told.fill_id):
        stored = trade_pages.require(ctx, id)
        if loose_exit.repeats_exit(stored.trade, told, ctx.zone, could_be_new=bool(fitting)):
            return stored
    return None


def refuse_if_entered_again(exited: Stored, fitting: list[Stored], told: Told) -> None:
    """One who is stopped out and goes straight back in may well be stopped at the same price."""
    closed = None if told.details.closed else exited.trade.closed
    if since := [stored.trade.id for stored in fitting if closed and stored.trade.began >= closed]:
        raise JournalError(
            "ambiguous",
            f"This exit has closed {exited.trade.id} already, and it also fits {since[0]}, which was entered since. "
            "Give the trade_id of the one that was meant.",
        )


def the_one(ctx: Context, fitting: list[Stored], told: Told) -> Stored:
    """Refuses rather than choose, or count an exit twice."""
    if len(fitting) > 1:
        listed = "; ".join(_described(ctx, stored.trade) for stored in fitting[:MOST_LISTED])
        more = "; list_trades has the rest" if len(fitting) > MOST_LISTED else ""
        raise JournalError(
            "ambiguous",
            f"This exit fits {len(fitting)} open trades: {listed}{more}. Give the trade_id of the one that was meant, "
            "or a new trade_id if it is another trade.",
        )
    trade = fitting[0].trade
    if fill := loose_exit.imported_exit(trade, told):
        raise JournalError(
            "ambiguous",
            f"{trade.id} already has the broker's {fill.side} of {fill.quantity:f} at {fill.price:f} on "
            f"{fill.time.astimezone(ctx.zone).date()}. If this is another exit, give that trade_id.",
        )
    return fitting[0]


def maybe_meant(ctx: Context, new: Trade) -> str | None:
    """The id of an open trade that this new one may have been meant to close."""
    if new.direction is None:
        return None
    family = instrument(new.symbol).family
    for held in trade_queries.open_trades(ctx.store.index, lambda other: instrument(other).family == family):
        same_entry = new.status == "closed" and new.entry_price in (None, held.entry_price)
        if same_entry or held.direction != new.direction:
            return held.id
    return None


def hint(ctx: Context, symbol: str | None) -> str:
    """For a refusal: the ids that may have been meant, in the symbol's other contracts too."""

    def related(other: str) -> bool:
        return symbol is None or instrument(other).underlying == instrument(symbol).underlying

    ids = [trade.id for trade in trade_queries.open_trades(ctx.store.index, related)][:MOST_LISTED]
    return f"Open now: {', '.join(ids)}." if ids else "list_trades shows the trades."


def _described(ctx: Context, trade: Trade) -> str:
    words = [
        trade.direction,
        None if trade.held is None else f"{trade.held:f}",
        trade.symbol,
        None if trade.entry_price is None else f"at {trade.entry_price:f}",
        f"since {trade.began.astimezone(ctx.zone).date()}",
        trade.account and f"in {trade.account}",
    ]
    return f"{trade.id} ({' '.join(filter(None, words))})"
