"""A day to work through: its plan and notes, and its trades with all that can be written on them."""

import datetime as dt
from typing import Annotated, Literal, TypedDict

import numpy as np

from ...analytics.table.record import Record
from ...model.errors import invalid
from ...model.values import money
from ...store.pages import day_page
from ..arguments import Account, Limit, Offset
from ..context import Context
from ..pages.writing import Written, save_text
from ..registry import operation
from ..reports import figures
from ..reports.figures import Totals
from ..reviews.day_review import Day, ShownBroken, ShownRoom, reviewed_day, shown_room
from ..reviews.reflect import Span, review_path
from ..trades.arguments import Text
from .sheet import Sheet, sheets


class TradeOfDay(Sheet):
    symbol: str
    direction: str | None
    legs: int | None
    entered: str | None
    pnl_r: float | None
    made: float | None
    """By its exits of this day."""
    currency: str


class DaysPage(TypedDict):
    path: str
    plan: str
    notes: str
    plan_before: str | None
    """As it read before the day's first entry, if it has changed since."""
    late: bool
    """Whether the journal has no plan from before the first entry."""


class WholeDay(Totals):
    date: dt.date
    previous: dt.date | None
    next: dt.date | None
    """These two: the nearest days with trades."""
    page: DaysPage | None
    review: str | None
    trades: list[TradeOfDay]
    total: int
    next_offset: int | None
    broken: list[ShownBroken]
    room: list[ShownRoom]
    notes: list[str]
    has_prices: bool


@operation(mcp=False)
def get_day(
    ctx: Context,
    date: Annotated[str | None, "By default the latest day with trades, or else today"] = None,
    account: Account = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> WholeDay:
    """A trading day as reflect sees it, with nothing written: its result, the rules broken, its page's plan and
    notes, and each trade as get_trade_sheet gives it."""
    record = ctx.record(account)
    traded = _days_traded(record)
    when = _date(ctx, date) if date else traded[-1] if traded else ctx.moment(None).date()
    span = Span.around(when, "day")
    results = span.results(record)
    day, review = reviewed_day(ctx, results, when), review_path("day", span, account)
    return {
        **figures.totals(results),
        "date": when,
        "previous": max((other for other in traded if other < when), default=None),
        "next": min((other for other in traded if other > when), default=None),
        "page": _page(ctx, day),
        "review": review if ctx.store.is_file(review) else None,
        "trades": _trades(ctx, day, slice(offset, offset + limit)),
        "total": len(day.trades),
        "next_offset": offset + limit if offset + limit < len(day.trades) else None,
        "broken": [{"source": source, "rule": rule, "trades": by} for source, rule, by in day.broken],
        "room": list(map(shown_room, day.rooms)),
        "notes": day.notes,
        "has_prices": ctx.has_prices,
    }


@operation(writes=True, destructive=True, mcp=False)
def write_day(
    ctx: Context,
    date: str,
    parts: Annotated[dict[Literal["plan", "notes"], Text], "Each takes the place of what get_day gives"],
) -> Written:
    """Write a day's plan or its notes, on a new page if it has none."""
    if not parts:
        raise invalid("Nothing is to change. Give plan or notes among parts.")
    path = day_page.path_of(day := _date(ctx, date))
    old = ctx.store.text(path) or ""
    text = day_page.rewritten(old or day_page.blank(day), parts.get("plan"), parts.get("notes"))
    return save_text(ctx, path, old, text, f"Write the {' and '.join(parts)} of {day}")


def _date(ctx: Context, text: str) -> dt.date:
    return ctx.time(text, "date").astimezone(ctx.zone).date()


def _days_traded(record: Record) -> list[dt.date]:
    """Those with an entry or an exit."""
    days = np.unique(np.concatenate([record.entered.entry_day, record.closed.close_day, record.exits.day]))
    return [dt.date.fromordinal(int(day)) for day in days.tolist()]


def _page(ctx: Context, day: Day) -> DaysPage | None:
    if day.plan is None:
        return None
    path, now, before = day.plan
    plan, notes = day_page.as_written(ctx.store.text(path) or "")
    late = bool(now.plan) and not before
    return {
        "path": path,
        "plan": plan,
        "notes": notes,
        "plan_before": None if late or before == now.plan else before,
        "late": late,
    }


def _trades(ctx: Context, day: Day, which: slice) -> list[TradeOfDay]:
    shown = day.trades[which]
    return [
        {
            **sheet,
            "symbol": row.symbol,
            "direction": row.direction,
            "legs": row.legs,
            "entered": ctx.clock_text(row.began),
            "pnl_r": row.pnl_r,
            "made": money(made),
            "currency": row.currency,
        }
        for (row, made), sheet in zip(shown, sheets(ctx, [row.id for row, _ in shown]), strict=True)
    ]
