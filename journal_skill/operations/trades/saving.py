"""Committing one trade, and what the reply says of it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NotRequired, TypedDict

from ...model import consistency
from ...model.names import wikilink
from ...model.trade import Status, Trade
from ...model.trade_edits.apply import edited, worked_through
from ...model.trade_edits.edits import Edit
from ...model.trade_edits.pricing import point_of, priced
from ...model.trade_edits.slips import refuse_slipped_digit
from ...model.trade_edits.told import Told
from ...model.values import figure, money
from ...store.writing.writer import Committed
from ..accounts.fees import after_fees
from ..accounts.misspelt import refuse_misspelt_account
from ..accounts.rules_broken import rules_broken
from ..context import Context
from . import find_legs, find_open, find_thesis, trade_pages
from .commit_messages import subject
from .pricing import pricing
from .trade_pages import Stored

ALREADY = "Already recorded. If this is another just like it, give its own trade_id or timestamp."
NO_CURRENCY = "Its risk is not known without the currency of its prices. Give remember_trade that currency."
STOP_MOVED = "Kept as last_stop: 1R stays. If the first stop was mistyped, give remember_trade correction."


class Figures(TypedDict, total=False):
    """The result of a closed trade, or what is left of one that is entered or closed in parts."""

    pnl: float | None
    pnl_r: float | None
    entry_price: float | None
    still_held: float | None
    realised_pnl: float | None
    currency: str


class Recorded(Committed, Figures):
    memory_id: str
    path: str
    status: Status
    note: NotRequired[str]
    breaches: NotRequired[list[str]]
    """The rules of its account that it broke."""


def save_new(ctx: Context, trade: Trade, told: Told) -> Recorded:
    if trade.thesis is None and (thesis := find_thesis.live_for(ctx.store.index, trade.symbol)):
        trade = replace(trade, thesis=wikilink(thesis))
    other = find_open.maybe_meant(ctx, trade)
    reply = _save(ctx, trade, None, told)
    if other:
        note = f"{other} is still open in {trade.symbol}. If this closed it, undo, and use that trade_id."
        reply.setdefault("note", note)
    if _lacks_currency(ctx, trade):
        reply.setdefault("note", NO_CURRENCY)
    return reply


def _lacks_currency(ctx: Context, trade: Trade) -> bool:
    if trade.status != "open" or trade.currency:
        return False
    point = point_of(trade, pricing(ctx))
    return bool(point.amount) and point.currency is None


def save_edits(ctx: Context, stored: Stored, edits: Iterable[Edit], told: Told) -> Recorded:
    trade = _edited(ctx, stored.trade, edits)
    others = _other_open_legs(ctx, stored) if (stored.trade.status, trade.status) == ("open", "closed") else ""
    reply = _save(ctx, trade, stored, told)
    if others:
        one_leg = f"This closed one leg, {trade.symbol}, so the price and the result must be that leg's own."
        reply["note"] = f"{one_leg} Still open in the position: {others}. {reply.get('note', '')}".strip()
    return reply


def _edited(ctx: Context, old: Trade, edits: Iterable[Edit]) -> Trade:
    """A multiplier that comes late settles the currency of an open trade."""
    trade = edited(old, edits, known := pricing(ctx))
    is_newly_sized = trade.status == "open" and trade.currency is None and trade.multiplier != old.multiplier
    return priced(trade, None, known) if is_newly_sized else trade


def _other_open_legs(ctx: Context, stored: Stored) -> str:
    if not (stored.trade.instrument.option or stored.trade.instrument.future or "position" in stored.trade.extra):
        return ""
    legs = find_legs.legs_with(ctx.store.index, stored.path)
    return ", ".join([leg.id for leg in legs if leg.status == "open" and leg.path != stored.path][:8])


def unchanged(ctx: Context, stored: Stored) -> Recorded:
    return {**_uncommitted(ctx, stored.trade, stored.path), "note": ALREADY}


def figures(ctx: Context, trade: Trade) -> Figures:
    trade, currency = after_fees(ctx, trade), trade.currency or ctx.settings.base_currency
    if trade.status == "closed":
        result = consistency.worked_out(trade, currency)
        return {"pnl": money(result.pnl), "pnl_r": figure(result.pnl_r), "currency": currency}
    if not trade.fills:
        return {}
    left: Figures = {"entry_price": money(trade.entry_price), "still_held": money(trade.held)}
    if trade.realised_pnl is None:
        return left
    return {**left, "realised_pnl": money(trade.realised_pnl), "currency": currency}


def kept_pnl_note(trade: Trade) -> str | None:
    """Of a trade before it is worked through, which drops a multiplier that its pnl rules out."""
    doubt = consistency.disagreement(trade)
    return doubt and f"{doubt} The pnl was kept as the broker's; correct it if it is a slip."


def _save(ctx: Context, trade: Trade, stored: Stored | None, told: Told) -> Recorded:
    old, note = stored.trade if stored else None, kept_pnl_note(trade)
    refuse_misspelt_account(ctx, trade, old)
    refuse_slipped_digit(trade, old, pnl_told=told.details.pnl is not None)
    trade = worked_through(old, trade, multiplier_stated=told.details.multiplier is not None)
    changes, (path,) = trade_pages.staged(ctx, [(trade, stored)])
    reply = _uncommitted(ctx, trade, path)
    if not changes:
        return {**reply, "note": ALREADY}
    if note:
        reply["note"] = note
    message = subject(old, trade, trade.currency or ctx.settings.base_currency, ctx.zone)
    saved = ctx.commit(message, changes)
    if broken := rules_broken(ctx, [trade.account], [path]):
        reply["breaches"] = broken
    return {**reply, **saved.reply()}


def _uncommitted(ctx: Context, trade: Trade, path: str) -> Recorded:
    reply = Recorded(memory_id=trade.id, path=path, status=trade.status, committed=False, commit=None)
    return {**reply, **figures(ctx, trade)}
