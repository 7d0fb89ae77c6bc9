"""The equity curve, the calendar and the distribution of R."""

import calendar
from datetime import date
from typing import Annotated, Unpack

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ...analytics.performance import charts
from ...analytics.table import stats
from ...analytics.table.columns import Floats
from ...analytics.table.trades import Trades
from ...model.values import figure, money
from ..context import Context
from ..registry import Reply, operation
from .selection import Currency, Selection, closed_trades, one_currency, span

MOST_MONTHS = 120
EPOCH = date(1970, 1, 1).toordinal()


@operation(mcp=False)
def get_equity_curve(
    ctx: Context,
    currency: Currency = None,
    points: Annotated[int, Field(ge=5, le=5000), "The most to return"] = 300,
    **selection: Unpack[Selection],
) -> Reply:
    """Equity after each trade and transfer, with the drawdown as a fraction. With no starting equity, or for
    one strategy or symbol, it is the running net result, with the drawdown in money. Thinning keeps extremes."""
    closed, reply = one_currency(ctx, closed_trades(ctx, selection), currency)
    whole = not (selection.get("strategy_name") or selection.get("symbol"))
    equity = ctx.equity(selection.get("account"), selection.get("as_of")) if whole else None
    if equity and equity.currency == reply["currency"]:
        start, end = span(ctx, selection)
        opening = float(np.append(equity.start, equity.balances)[np.searchsorted(equity.times, start)])
        inside = (equity.times >= start) & (equity.times <= end)
        kind, times, values, falls = "equity", equity.times[inside], equity.balances[inside], equity.drawdowns[inside]
    else:
        priced = ~np.isnan(closed.number("pnl"))
        opening, values = 0.0, np.cumsum(closed.number("pnl")[priced])
        kind, times, falls = "pnl", closed.number("_at")[priced], stats.falls(values)
    kept = charts.landmarks(values, falls, points)
    return reply | {
        "kind": kind,
        "opening": money(opening),
        "times": [ctx.clock_text(time) for time in times[kept].tolist()],
        "values": [money(value) for value in values[kept].tolist()],
        "drawdowns": [figure(fall, 6) for fall in falls[kept].tolist()],
        "max_drawdown": figure(falls.max(), 6) if len(falls) else None,
        "total_points": len(values),
    }


@operation(mcp=False)
def get_pnl_calendar(
    ctx: Context,
    month: Annotated[
        str | None, Field(pattern=r"^(19|2[0-9])[0-9]{2}-(0[1-9]|1[0-2])$"), "e.g. 2026-03; by default the latest"
    ] = None,
    currency: Currency = None,
    **selection: Unpack[Selection],
) -> Reply:
    """One month's net results by the day and week in which trades closed, and each month's total."""
    closed, reply = one_currency(ctx, closed_trades(ctx, selection), currency)
    months = closing_months(closed)
    today = ctx.moment(selection.get("as_of")).date()
    shown = np.datetime64(month or (months.max() if len(months) else today), "M")
    first: date = shown.item()
    these = closed[months == shown]
    days, pnl = these.number("_close_day"), these.number("pnl")

    def between(start: date, end: date) -> Reply:
        return _result(pnl[(days >= start.toordinal()) & (days <= end.toordinal())])

    weeks = [
        between(week[0], week[-1])
        | {"days": [{"date": day, **between(day, day)} if day.month == first.month else None for day in week]}
        for week in calendar.Calendar().monthdatescalendar(first.year, first.month)
    ]
    daily = [day["pnl"] for week in weeks for day in week["days"] if day and day["pnl"] is not None]
    traded = np.unique(months)
    recent = traded[max(0, min(int(np.searchsorted(traded, shown)), len(traded) - MOST_MONTHS)) :][:MOST_MONTHS]
    numbers = months.astype(int)  # they compare several times faster than dates
    return reply | {
        "month": str(shown),
        "previous": str(shown - np.timedelta64(1, "M")),
        "next": str(shown + np.timedelta64(1, "M")),
        **_result(pnl),
        "winning_days": sum(net > 0 for net in daily),
        "losing_days": sum(net <= 0 for net in daily),
        "best_day": max(daily, default=None),
        "worst_day": min(daily, default=None),
        "weeks": weeks,
        "months": [{"month": str(m), **_result(closed.number("pnl")[numbers == m.astype(int)])} for m in recent],
    }


def closing_months(closed: Trades) -> NDArray[np.datetime64]:
    days = (closed.number("_close_day").astype(int) - EPOCH).astype("M8[D]")
    months: NDArray[np.datetime64] = closed.memo("months", lambda: days.astype("M8[M]"))
    return months


def _result(pnl: Floats) -> Reply:
    known = stats.known(pnl)
    return {"trades": len(pnl), "pnl": money(known.sum()) if len(known) else None}


@operation(mcp=False)
def get_r_distribution(ctx: Context, **selection: Unpack[Selection]) -> Reply:
    """How many closed trades ended in each half R. A bin is above `above` and up to `up_to`; null is no limit."""
    closed = closed_trades(ctx, selection)
    r, estimated = stats.results(closed)
    counts, edges = charts.r_counts(r), [None, *charts.R_EDGES.tolist(), None]
    used = np.flatnonzero(counts)
    shown = range(used[0], used[-1] + 1) if len(used) else ()
    return {
        "trades": len(r),
        "estimated": np.count_nonzero(estimated),
        "bins": [{"above": edges[n], "up_to": edges[n + 1], "trades": counts[n]} for n in shown],
        "mean": figure(stats.mean(r), 3),
        **{
            name: figure(measure(r), 3) if len(r) else None
            for name, measure in (("median", np.median), ("worst", np.min), ("best", np.max))
        },
    }
