"""Recording decisions and their outcomes."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Unpack

from pydantic import AfterValidator

from ...model.errors import JournalError, invalid
from ...model.fill import SIDES
from ...model.names import safe_name
from ...model.trade import DIRECTIONS, Status, Trade
from ...model.trade_edits import loose_exit
from ...model.trade_edits.edits import FIGURES, Edit, MoveStop
from ...model.trade_edits.repeats.retries import RETRY
from ...model.trade_edits.repeats.reused_id import differences, is_another
from ...model.trade_edits.told import (
    Told,
    beyond_import,
    close_or_correct,
    edits_for,
    is_retry,
    new_trade,
)
from ..arguments import Name, Number
from ..context import Context
from ..registry import operation
from . import find_open, trade_pages
from .arguments import GivenFill, TradeArguments, past, read_fills, read_told, with_times
from .pricing import pricing
from .repeats import find_duplicate, retold
from .repeats.doubles import refuse_doubled_exit
from .saving import STOP_MOVED, Recorded, save_edits, save_new
from .trade_pages import Stored


def _direction_word(text: str) -> str:
    if (word := text.strip().lower()) not in DIRECTIONS:
        raise ValueError("Input should be long or short")
    return word


DirectionWord = Annotated[str, AfterValidator(_direction_word)]
"""Buy and sell stay as they were said, since they may be said of an exit."""


@operation(writes=True, destructive=True)
def store_trade_memory(
    ctx: Context,
    symbol: Name,
    direction: Annotated[Name, "long (buy), short (sell) or hold"],
    entry_price: Number | None = None,
    strategy_name: Name | None = None,
    exit_price: Number | None = None,
    pnl: Annotated[Number | None, "Net of all costs"] = None,
    trade_id: Name | None = None,
    timestamp: Annotated[str | None, "ISO time of the decision; default now"] = None,
    **details: Unpack[TradeArguments],
) -> Recorded:
    """Record a decision with its reasoning: a trade just opened, or a hold. With exit_price or pnl it is
    closed. Close it later with remember_trade and the memory_id."""
    status = _status(direction, entered=entry_price is not None, ended=exit_price is not None or pnl is not None)
    told = read_told(
        ctx,
        [timestamp],
        hold=status == "hold",
        symbol=symbol,
        direction=DIRECTIONS.get(direction.lower()),
        strategy_name=strategy_name,
        entry_price=entry_price,
        exit_price=exit_price,
        pnl=pnl,
        **details,
    )
    told = told.saying(replace(told.details, opened=past(ctx, timestamp, "timestamp")))
    id, stored = _identify(ctx, trade_id, told)
    if stored is None:
        trade = told.details.as_trade(id, status, told.details.symbol or symbol)
        if trade.opened is None:
            trade = replace(trade, closed=ctx.now) if status == "closed" else replace(trade, opened=ctx.now)
        if trade_id:
            return save_new(ctx, new_trade(trade, pricing(ctx)), told)
        if twin := find_duplicate.imported(ctx, trade):
            return _add_to_import(ctx, twin, trade, told)
        return retold.save_unless_recorded(ctx, new_trade(trade, pricing(ctx)), told)
    if not trade_id:
        return retold.same_call(ctx, stored, told)
    if is_retry(stored.trade, told, timed=False):
        return retold.with_words(ctx, stored, told)
    return save_edits(ctx, stored, _told_again(stored, told), told)


@operation(writes=True, destructive=True)
def remember_trade(
    ctx: Context,
    symbol: Name | None = None,
    direction: Annotated[DirectionWord | None, "long or short"] = None,
    entry_price: Number | None = None,
    exit_price: Number | None = None,
    pnl: Annotated[Number | None, "Net of all costs; worked out if it can be"] = None,
    strategy_name: Name | None = None,
    pnl_r: Number | None = None,
    max_adverse_excursion: Number | None = None,
    trade_id: Name | None = None,
    timestamp: Annotated[str | None, "ISO time of the exit; default now"] = None,
    entry_timestamp: str | None = None,
    exit_timestamp: str | None = None,
    fills: Annotated[list[GivenFill] | None, "Added to the trade's; also to scale in"] = None,
    replace_fills: Annotated[bool, "fills is the whole list"] = False,
    correction: Annotated[
        bool, "This mends the first stop, the last exit, the fill or exit at its time, or all"
    ] = False,
    **details: Unpack[TradeArguments],
) -> Recorded:
    """Record a finished trade, or close the one open trade that symbol and exit_price fit. With a known trade_id,
    give only what changed: exit_price closes it, with a smaller lot_size partly (pnl and fees are then that
    exit's), stop_price moves the stop, and other values correct it. Safe to retry."""
    told = read_told(
        ctx,
        [timestamp, entry_timestamp, exit_timestamp, fills],
        symbol=symbol,
        direction=DIRECTIONS.get(direction or ""),
        strategy_name=strategy_name,
        entry_price=entry_price,
        exit_price=exit_price,
        pnl=pnl,
        pnl_r=pnl_r,
        max_adverse_excursion=max_adverse_excursion,
        **details,
    )
    said = with_times(ctx, told.details, timestamp, entry_timestamp, exit_timestamp)
    told = replace(
        told,
        details=replace(said, fills=read_fills(ctx, fills or ())),
        side=SIDES.get(direction or ""),
        correction=correction,
        replace_fills=replace_fills,
    )
    id, stored = _identify(ctx, trade_id, told)
    if stored:
        return _amend(ctx, stored, told) if trade_id else retold.same_call(ctx, stored, told)
    if not trade_id:
        return _remember_without_id(ctx, id, told)
    if (trade := _finished(ctx, id, told)) is None:
        raise _no_such_trade(ctx, "not_found", told)
    return save_new(ctx, new_trade(trade, pricing(ctx)), told)


def _status(direction: str, *, entered: bool, ended: bool) -> Status:
    if direction.lower() == "hold":
        if ended:
            raise invalid("A hold has no exit_price or pnl. Leave them out, or give the direction that was traded.")
        return "hold"
    if direction.lower() not in DIRECTIONS:
        raise invalid(f"direction is {direction!r}. Use long, short, buy, sell or hold.")
    if not entered:
        raise invalid("entry_price is required, except for a hold.")
    return "closed" if ended else "open"


def _identify(ctx: Context, trade_id: str | None, told: Told) -> tuple[str, Stored | None]:
    """An id that is not given is made from the call, so that the same call finds the same trade."""
    if trade_id:
        return trade_id, trade_pages.load(ctx, trade_id)
    said = told.details
    began: datetime | None = min((fill.time for fill in said.fills), default=said.opened or said.closed)
    days = [moment.astimezone(ctx.zone).date() for moment in ([began] if began else [ctx.now - RETRY, ctx.now])]
    name = "-".join(safe_name(said.symbol or "").lower().split())[:24]
    ids = [f"{day}-{name}-{told.call}" for day in dict.fromkeys(days)]
    for id in ids:
        if stored := trade_pages.load(ctx, id):
            return id, stored
    return ids[-1], None


def _told_again(stored: Stored, told: Told) -> list[Edit]:
    """A decision with a known id adds to that trade, if it is the same one."""
    old, said = stored.trade, told.details
    entry = old.fills[0].price if old.fills else old.entry_price
    if (said.symbol, said.direction, said.entry_price) != (old.symbol, old.direction, entry) or is_another(old, said):
        raise invalid(
            f"{old.id} is another trade ({stored.path}). Use a new trade_id, or correct it with remember_trade."
        )
    if not said.has_outcome and (old.fills or old.status == "closed"):  # it has moved on since this call first came
        told = told.saying(said.without(*FIGURES))
    return close_or_correct(old, told)


def _amend(ctx: Context, stored: Stored, told: Told) -> Recorded:
    if is_another(stored.trade, told.details) and not told.correction:
        raise invalid(
            f"{stored.trade.id} is another trade ({stored.path}): it differs in "
            f"{', '.join(differences(stored.trade, told.details))}. Use a new trade_id, or none. If all of those were "
            "wrong, give correction."
        )
    refuse_doubled_exit(ctx, stored.trade, told)
    if not told.correction and is_retry(stored.trade, told, timed=told.details.closed is not None):
        return retold.with_words(ctx, stored, told)
    again = retold.repeated_exit(ctx, stored, told)
    edits = edits_for(stored.trade, told)
    reply = save_edits(ctx, stored, edits, told)
    if any(isinstance(edit, MoveStop) for edit in edits):
        reply.setdefault("note", STOP_MOVED)
    if again:
        reply.setdefault("note", again)
    return reply


def _remember_without_id(ctx: Context, id: str, told: Told) -> Recorded:
    """It is a retry, a trade that the broker has reported, the exit of an open trade, or else a new trade."""
    held = find_open.in_contract(ctx, told)
    fitting = find_open.fitting(ctx, held, told)
    if exited := find_open.already_exited(ctx, told, fitting):
        find_open.refuse_if_entered_again(exited, fitting, told)
        reply = retold.with_words(ctx, exited, told)
        if others := [stored.trade.id for stored in fitting if stored.path != exited.path]:
            reply["note"] = f"Already recorded. If this is an exit of {others[0]}, give that trade_id."
        return reply
    trade = _finished(ctx, id, told)
    if trade and trade.fills:
        trade = new_trade(trade, pricing(ctx))
    twin = trade and find_duplicate.imported(ctx, trade)
    if fitting and not (twin and twin.trade.status == "closed"):
        return _close_loosely(ctx, find_open.the_one(ctx, fitting, told), told)
    if not twin:
        find_open.refuse_near_miss(ctx, held, told, could_be_new=trade is not None)
    if trade is None:
        raise _no_such_trade(ctx, "invalid", told)
    if twin:
        return _add_to_import(ctx, twin, trade, told)
    return retold.save_unless_recorded(ctx, trade if trade.fills else new_trade(trade, pricing(ctx)), told)


def _finished(ctx: Context, id: str, told: Told) -> Trade | None:
    """The trade that was told, if enough was told for a new one."""
    said = told.details
    if said.symbol is None or (said.direction is None and not said.fills) or told.correction:
        return None
    return replace(said, closed=said.closed or ctx.now).as_trade(id, "closed", said.symbol)


def _close_loosely(ctx: Context, stored: Stored, told: Told) -> Recorded:
    taken = f"This was taken as an exit of {stored.trade.id}, the one open trade that it fits."
    refuse_doubled_exit(ctx, stored.trade, told)
    if is_retry(stored.trade, told, timed=False) and told.details.closed is None:
        return retold.with_words(ctx, stored, told)
    again = retold.repeated_exit(ctx, stored, told)
    try:
        reply = save_edits(ctx, stored, loose_exit.exit_edits(stored.trade, told), told)
    except JournalError as error:
        raise JournalError(error.reason, f"{error} {taken} If it is another, give it a new trade_id.") from None
    reply["note"] = f"{taken} {reply.get('note', again or '')}".strip()
    return reply


def _add_to_import(ctx: Context, imported: Stored, trade: Trade, told: Told) -> Recorded:
    told = told.saying(beyond_import(imported.trade, trade, told.details))
    reply = save_edits(ctx, imported, close_or_correct(imported.trade, told), told)
    reply["note"] = (
        "This trade was imported already, so it keeps the broker's figures. If it is another, give it a trade_id."
    )
    return reply


def _no_such_trade(ctx: Context, reason: str, told: Told) -> JournalError:
    return JournalError(
        reason,
        "This names no known trade_id and fits no open trade. A closed trade is changed by its trade_id. Each leg of "
        "a spread is closed by its own symbol or id. "
        f"A new trade needs symbol and direction, and no correction. {find_open.hint(ctx, told.details.symbol)}",
    )
