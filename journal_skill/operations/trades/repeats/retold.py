"""A trade that is told a second time with no trade_id, perhaps in other words."""

from dataclasses import replace

from ....model.errors import JournalError
from ....model.trade import PROSE, Details, Trade
from ....model.trade_edits.repeats import retries
from ....model.trade_edits.repeats.retries import RETRY
from ....model.trade_edits.told import Told, is_told_exit, set_values
from ....model.values import DAY, is_bare_date, midnight
from ....store.index import trade_queries
from ...context import Context
from .. import trade_pages
from ..saving import ALREADY, Recorded, save_edits, save_new, unchanged
from ..trade_pages import Stored
from .doubles import MOST_COMPARED, refuse_double


def same_call(ctx: Context, stored: Stored, told: Told) -> Recorded:
    """Its figures are those that made the page, which may have been corrected since. It adds only words."""
    ended_since = stored.trade.status == "closed" and not (told.details.has_outcome or told.details.fills)
    if ended_since and told.details.opened is None:
        raise _cannot_tell(stored)
    if not retries.has_same_words(stored.trade, told.details):
        _refuse_if_late(stored, told)
        _refuse_other_story(ctx, stored, told)
    return with_words(ctx, stored, told)


def with_words(ctx: Context, stored: Stored, told: Told) -> Recorded:
    return _adding(ctx, stored, retries.new_words(stored.trade, told.details), told)


def repeated_exit(ctx: Context, stored: Stored, told: Told) -> str | None:
    """A note for a part that is just like one taken earlier today. With words it may only be a remark on that one."""
    said, today = told.details, told.now.astimezone(ctx.zone).date()
    alike = [fill.time.astimezone(ctx.zone) for fill in stored.trade.fills if is_told_exit(fill, said)]
    if told.correction or not alike or alike[-1].date() != today:
        return None
    earlier = f"{stored.trade.id} already had an exit of that size and price at {alike[-1]:%H:%M}."
    if said.only(*PROSE).stated():
        how = "If this is that one, give only the trade_id and the words. If it is another, give its timestamp."
        raise JournalError("ambiguous", f"{earlier} {how}")
    return f"{earlier} If this is that one, undo."


def save_unless_recorded(ctx: Context, new: Trade, told: Told) -> Recorded:
    """A retry may also leave a figure out, or add one that the page lacks."""
    said, home = told.details, ctx.settings.base_currency
    either_way = told.side and said.entry_price is None and not said.fills  # sell may be said of a long's exit
    alike = _looking_alike(ctx, replace(new, direction=None) if either_way else new, told)
    if same := next((stored for stored in alike if retries.is_same(stored.trade, new, said, home)), None):
        _refuse_if_late(same, told)
        _refuse_other_story(ctx, same, told)
        lacking = [name for name in (*retries.CORE, *retries.TELLING_APART) if getattr(same.trade, name) is None]
        more = said.only(*lacking).stated() | retries.new_words(same.trade, said).stated()
        return _adding(ctx, same, Details(**more), told)
    _refuse_if_told_less_exactly(ctx, new, told)
    refuse_double(ctx, new, told)
    reply = save_new(ctx, new, told)
    if alike:
        note = f"{alike[0].trade.id} has the same prices and size. If this is that trade, undo, and use its trade_id."
        reply["note"] = f"{note} {reply.get('note', '')}".strip()
    return reply


def _looking_alike(ctx: Context, new: Trade, told: Told) -> list[Stored]:
    """At the time that was told, or else today. The latest first."""
    said = told.details
    if new.status == "hold":
        return []
    start = at = new.latest_moment.timestamp()
    if not (said.closed or said.fills) and at == told.now.timestamp():
        start = told.retried_since(ctx.zone).timestamp()
        at += 0 if said.opened else DAY
    return [stored for stored in _with_its_figure(ctx, new, start, at) if retries.looks_alike(stored.trade, new, said)]


def _refuse_if_told_less_exactly(ctx: Context, new: Trade, told: Told) -> None:
    """One telling has a time of day, and the other only that date."""
    if new.status == "hold":
        return
    moment, home = new.latest_moment, ctx.settings.base_currency
    start = midnight(moment, ctx.zone).timestamp()
    is_dated, untimed = is_bare_date(moment, ctx.zone), replace(new, opened=None, fills=())
    said = told.details.without("opened", "closed", "fills")
    for stored in _with_its_figure(ctx, new, start, start + is_dated * (DAY - 1)):
        if (
            is_bare_date(stored.trade.latest_moment, ctx.zone) != is_dated
            and retries.looks_alike(stored.trade, untimed, said)
            and retries.is_same(stored.trade, untimed, said, home)
        ):
            raise _cannot_tell(stored, or_time=is_dated)


def _with_its_figure(ctx: Context, new: Trade, start: float, end: float) -> list[Stored]:
    """The latest that were told, the latest first."""
    figure = next((name for name in ("exit_price", "pnl", "entry_price") if getattr(new, name) is not None), None)
    rows = trade_queries.with_figure(ctx.store.index, new, figure, start, end) if figure else []
    rows = [row for row in rows if not row.imported and new.direction in (None, row.direction)]
    return [trade_pages.require(ctx, row.id) for row in sorted(rows, key=lambda row: -row.time)[:MOST_COMPARED]]


def _refuse_if_late(stored: Stored, told: Told) -> None:
    """Long after, and with no time of its own, it may as well be a second trade."""
    trade, said = stored.trade, told.details
    if said.opened or said.closed or said.fills or trade.status == "hold":
        return
    recorded = trade.closed if said.has_outcome and trade.closed else trade.began
    if abs(told.now - recorded) > RETRY:
        raise _cannot_tell(stored)


def _refuse_other_story(ctx: Context, stored: Stored, told: Told) -> None:
    """A day, or a result with no prices, fits many trades. With other words it may as well be a second one."""
    said = told.details
    times = [at for at in (said.opened, said.closed, *(fill.time for fill in said.fills)) if at]
    no_prices = said.entry_price is None and said.exit_price is None
    vague = all(is_bare_date(at, ctx.zone) for at in times) if times else no_prices
    if vague and stored.trade.status != "hold" and retries.has_other_words(stored.trade, said):
        raise _cannot_tell(stored)


def _cannot_tell(stored: Stored, *, or_time: bool = True) -> JournalError:
    return JournalError(
        "ambiguous",
        f"{stored.trade.id} was recorded with these figures that day. If this is that trade, give its trade_id with "
        "what is to be added. If it is another just like it, give a new trade_id"
        f"{', or a timestamp with its time of day' * or_time}.",
    )


def _adding(ctx: Context, stored: Stored, more: Details, told: Told) -> Recorded:
    if not more.stated():
        return unchanged(ctx, stored)
    reply = save_edits(ctx, stored, set_values(more), told)
    if reply["committed"]:
        reply["note"] = f"{ALREADY} What this call said beyond that was added to its page."
    return reply
