"""The equity curve and the distribution of R."""

from typing import Annotated, Literal, TypedDict, Unpack

import numpy as np
from pydantic import Field

from ...analytics.performance import charts
from ...analytics.performance.equity import equity
from ...analytics.performance.results import running
from ...analytics.table import stats
from ...model.values import figure, money
from ..context import Context
from ..registry import operation
from ..summaries import cents, sums
from .selection import Currency, InOneCurrency, Selection, is_filtered, one_currency, results_of


class Curve(InOneCurrency):
    kind: Literal["equity", "pnl"]
    opening: float | None
    times: list[str | None]
    values: list[float | None]
    drawdowns: list[float | None]
    max_drawdown: float | None
    total_points: int
    no_rate: dict[str, float | None]


@operation(mcp=False)
def get_equity_curve(
    ctx: Context,
    currency: Annotated[Currency, "By default the equity's, else the most traded"] = None,
    points: Annotated[int, Field(ge=5, le=5000), "The most to return"] = 300,
    **selection: Unpack[Selection],
) -> Curve:
    """Equity after each exit and transfer, in all currencies, with the period's drawdown as a fraction. With no
    starting equity, or for some of the trades, it is one currency's running result, with the drawdown in money.
    Thinning keeps extremes."""
    results = results_of(ctx, selection)
    funds = None if is_filtered(selection) else equity(results.record, results.period)
    if funds and (currency or funds.currency).upper() != funds.currency:
        funds = None
    results, named = one_currency(ctx, results, funds.currency if funds else currency)
    if funds:
        opening, times, values, falls = funds.start, funds.times, funds.balances, funds.drawdowns
    else:
        opening, (times, values) = 0.0, running(results.exits.amount, results.exits.moment)
        falls = stats.falls(values)
    kept, shown = charts.landmarks(values, falls, points), cents if funds and funds.converted else money
    return {
        **named,
        "kind": "equity" if funds else "pnl",
        "opening": shown(opening),
        "times": [ctx.clock_text(time) for time in times[kept].tolist()],
        "values": [shown(value) for value in values[kept].tolist()],
        "drawdowns": [figure(fall, 6) for fall in falls[kept].tolist()],
        "max_drawdown": figure(falls.max(), 6) if len(falls) else None,
        "total_points": len(values),
        "no_rate": sums(funds.unrated) if funds else {},
    }


class Bin(TypedDict):
    above: float | None
    up_to: float | None
    trades: int


class Distribution(TypedDict):
    trades: int
    estimated: int
    bins: list[Bin]
    mean: float | None
    median: float | None
    worst: float | None
    best: float | None


@operation(mcp=False)
def get_r_distribution(
    ctx: Context, currency: Annotated[Currency, "By default all"] = None, **selection: Unpack[Selection]
) -> Distribution:
    """How many closed trades ended in each half R. A bin is above `above` and up to `up_to`; null is no limit."""
    results = results_of(ctx, selection)
    r, estimated = (one_currency(ctx, results, currency)[0] if currency else results).in_r
    counts, edges = charts.r_counts(r), [None, *charts.R_EDGES.tolist(), None]
    used = np.flatnonzero(counts)
    shown = range(used[0], used[-1] + 1) if len(used) else ()
    mean, median, worst, best = (
        figure(float(of(r)), 3) if len(r) else None for of in (np.mean, np.median, np.min, np.max)
    )
    return {
        "trades": len(r),
        "estimated": int(estimated.sum()),
        "bins": [{"above": edges[n], "up_to": edges[n + 1], "trades": counts[n]} for n in shown],
        "mean": mean,
        "median": median,
        "worst": worst,
        "best": best,
    }
