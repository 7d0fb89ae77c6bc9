"""A month of results, day by day."""

from bisect import bisect_left
from calendar import Calendar
from datetime import date, timedelta
from typing import Annotated, NotRequired, TypedDict, Unpack

from pydantic import Field

from ...analytics.performance.days import Days
from ...model.values import money
from ..context import Context
from ..registry import operation
from ..summaries import cents
from .selection import Currency, InOneCurrency, Selection, one_currency, results_of

MOST_MONTHS = 120


class Result(TypedDict):
    trades: int
    pnl: float | None
    net: NotRequired[float | None]
    """Of all currencies, in the journal's, where there are others."""


class Day(Result):
    date: date


class Week(Result):
    days: list[Day | None]


class Month(Result):
    month: str


class PnlCalendar(InOneCurrency, Month):
    previous: str
    next: str
    winning_days: int
    losing_days: int
    best_day: float | None
    worst_day: float | None
    weeks: list[Week]
    months: list[Month]


@operation(mcp=False)
def get_pnl_calendar(
    ctx: Context,
    month: Annotated[
        str | None, Field(pattern=r"^(19|2[0-9])[0-9]{2}-(0[1-9]|1[0-2])$"), "e.g. 2026-03; by default the latest"
    ] = None,
    currency: Currency = None,
    **selection: Unpack[Selection],
) -> PnlCalendar:
    """One month's results by trading day and week, and each month's total. Each exit counts on its own day."""
    results = results_of(ctx, selection)
    own, named = one_currency(ctx, results, currency)
    days = Days(own, results)
    traded = days.months()
    first = (
        date.fromisoformat(f"{month}-01") if month else max(traded, default=ctx.moment(selection.get("as_of")).date())
    )
    first = first.replace(day=1)
    weeks = [_week(days, week, first.month) for week in Calendar().monthdatescalendar(first.year, first.month)]
    daily = [day["pnl"] for week in weeks for day in week["days"] if day and day["pnl"] is not None]
    recent = traded[max(0, min(bisect_left(traded, first), len(traded) - MOST_MONTHS)) :][:MOST_MONTHS]
    return {
        **named,
        **_month(days, first),
        "previous": f"{first - timedelta(days=1):%Y-%m}",
        "next": f"{_month_after(first):%Y-%m}",
        "winning_days": sum(made > 0 for made in daily),
        "losing_days": sum(made <= 0 for made in daily),
        "best_day": max(daily, default=None),
        "worst_day": min(daily, default=None),
        "weeks": weeks,
        "months": [_month(days, each) for each in recent],
    }


def _week(days: Days, week: list[date], month: int) -> Week:
    shown = [day for day in week if day.month == month]
    listed: list[Day | None] = [{"date": day, **_result(days, day, day)} if day in shown else None for day in week]
    return {**_result(days, shown[0], shown[-1]), "days": listed}


def _month(days: Days, first: date) -> Month:
    return {"month": f"{first:%Y-%m}", **_result(days, first, _month_after(first) - timedelta(days=1))}


def _month_after(first: date) -> date:
    return (first + timedelta(days=31)).replace(day=1)


def _result(days: Days, first: date, last: date) -> Result:
    trades, pnl, net = days.between(first, last)
    result: Result = {"trades": trades, "pnl": money(pnl)}
    return result if net is None else {**result, "net": cents(net)}
