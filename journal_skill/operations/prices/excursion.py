"""What the price did during a trade and after it, as replies show it."""

import numpy as np

from ...analytics.prices.chart import Path
from ...analytics.prices.course import bars_after, of_bars, unsure_bars
from ...analytics.prices.reach import Reaches
from ...analytics.table.trades import Trades
from ...model.account import is_backtest
from ...model.trade import Trade
from ...model.values import figure, money
from ..context import Context
from .replies import AfterExit, Excursion, WithExcursion


def excursion(ctx: Context, trade: Trade, as_of: str | None) -> WithExcursion:
    """Nothing for a trade whose instrument has no bars."""
    prices = ctx.prices(as_of)
    if trade.instrument.family not in prices.families:
        return {}
    found = among_its_like(ctx, trade.id, trade.account, as_of)
    return _explained(ctx, Reaches(found[0], prices), found[1]) if found else {}


def among_its_like(ctx: Context, trade_id: str, account: str | None, as_of: str | None) -> tuple[Trades, int] | None:
    """The closed pages or the open ones, and its place among them. The others help to judge the bars."""
    ctx.doubtful = ctx.doubtful or {}
    record = ctx.record(account if account and is_backtest(account) else None, as_of)
    for pages in (record.closed_pages, record.open_pages):
        if (place := pages.place_of(trade_id)) is not None:
            return pages, place
    return None


def _explained(ctx: Context, reaches: Reaches, index: int) -> WithExcursion:
    assert reaches.chart
    path = reaches.chart.path(index)
    worst, best = reaches.of([(index, path)] if path else [])
    gross, most = reaches.scale.gross[index], best.money[index]
    shown: Excursion = {
        "worst_price": money(worst.price[index]),
        "best_price": money(best.price[index]),
        "mae_r": figure(worst.r[index]),
        "mfe_r": figure(best.r[index]),
        "worst_pnl": money(worst.money[index]),
        "best_pnl": money(best.money[index]),
        "kept_pct": figure(100 * max(gross, 0) / most, 1) if most > 0 else None,
    }
    stated = {"mae": reaches.mae, "mfe": reaches.mfe}
    typed = {name: page.read_as for name, page in stated.items() if not np.isnan(reaches.trades.numbers(name)[index])}
    notes = [
        f"The page's {name} is read as {unit}." if unit else f"The page's {name} is not used: it fits no unit."
        for name, unit in typed.items()
    ]
    if path:
        shown["bar_size"] = path.bars.size_text
        if after := _after(ctx, path, reaches.scale.stop_distance[index]):
            shown["after_exit"] = after
        notes += _limits(ctx, path, worst.price[index], best.price[index])
    elif unused := reaches.chart.why_no_path(index):
        notes.append(unused.why)
    reply: WithExcursion = {"excursion": shown if path or any(typed.values()) else None}
    return {**reply, "excursion_note": " ".join(notes)} if notes else reply


def _after(ctx: Context, path: Path, stop_distance: float) -> AfterExit | None:
    if not path.closed or (which := bars_after(path)).stop <= which.start:
        return None
    course, exit = of_bars(path.bars, which, path.side), path.side * path.fills.price[-1]
    best, worst, close = course.best.max(), course.worst.min(), path.bars.close[which.stop - 1]
    return {
        "until": ctx.clock_text(course.end[-1]),
        "price": money(close),
        "best_price": money(path.side * best),
        "worst_price": money(path.side * worst),
        "best_r": figure((best - exit) / stop_distance),
        "worst_r": figure((worst - exit) / stop_distance),
    }


def _limits(ctx: Context, path: Path, worst: float, best: float) -> list[str]:
    bars, edges, notes = path.bars, unsure_bars(path), []
    low, high = sorted((worst, best))
    beyond = [
        price
        for price in (bars.low[edges].min(initial=low), bars.high[edges].max(initial=high))
        if not low <= price <= high
    ]
    if beyond:
        prices = " and ".join(f"{price:.10g}" for price in beyond)
        notes.append(
            f"The bars of the entry and the exit reach {prices}, perhaps outside the trade, so that is left out."
        )
    if not path.closed:
        notes.append(f"This is up to {ctx.clock_text(bars.end[-1])}.")
    if path.overlay.stand_in:
        notes.append(f"The bars are of {path.overlay.series.of.name}, and fit the fills.")
    return notes
