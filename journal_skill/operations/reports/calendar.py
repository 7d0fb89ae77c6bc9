"""A month and a year of results, day by day."""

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


class Run(Result):
    days: list[Day]


class Week(Result):
    """Its part that is in the month."""

    days: list[Day | None]
    whole_week: Run


class Month(Result):
    month: str


class MonthOfYear(Month):
    days: list[Day]


class Year(Result):
    year: int
    months: list[MonthOfYear]


class PnlCalendar(InOneCurrency, Month):
    previous: str
    next: str
    winning_days: int
    losing_days: int
    best_day: float | None
    worst_day: float | None
    weeks: list[Week]
    months: list[Month]
    year: Year | None
    years: list[int]
    """With any result."""
    period: Result
    """Of all that was selected, in any month."""


@operation(mcp=False)
def get_pnl_calendar(
    ctx: Context,
    month: Annotated[
        str | None, Field(pattern=r"^(19|2[0-9])[0-9]{2}-(0[1-9]|1[0-2])$"), "e.g. 2026-03; by default the latest"
    ] = None,
    currency: Currency = None,
    whole_year: Annotated[bool, "Also give each day of the month's year"] = False,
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
        "year": _year(days, first.year) if whole_year else None,
        "years": sorted({each.year for each in traded}),
        "period": _result(days, date.min, date.max),
    }


def _week(days: Days, week: list[date], month: int) -> Week:
    whole: Run = {**_result(days, week[0], week[-1]), "days": [_day(days, day) for day in week]}
    shown = [day for day in week if day.month == month]
    listed = [day if day["date"] in shown else None for day in whole["days"]]
    return {**_result(days, shown[0], shown[-1]), "days": listed, "whole_week": whole}


def _day(days: Days, day: date) -> Day:
    return {"date": day, **_result(days, day, day)}


def _year(days: Days, year: int) -> Year:
    months: list[MonthOfYear] = []
    for first in (date(year, month, 1) for month in range(1, 13)):
        dates = (first + timedelta(days=n) for n in range((_month_after(first) - first).days))
        months.append({**_month(days, first), "days": [_day(days, day) for day in dates]})
    return {"year": year, **_result(days, date(year, 1, 1), date(year, 12, 31)), "months": months}


def _month(days: Days, first: date) -> Month:
    return {"month": f"{first:%Y-%m}", **_result(days, first, _month_after(first) - timedelta(days=1))}


def _month_after(first: date) -> date:
    return (first + timedelta(days=31)).replace(day=1)


def _result(days: Days, first: date, last: date) -> Result:
    trades, pnl, net = days.between(first, last)
    result: Result = {"trades": trades, "pnl": money(pnl)}
    return result if net is None else {**result, "net": cents(net)}
