"""A trade's fills over its bars, for a chart."""

from datetime import date
from typing import TypedDict

from ...analytics.prices.candles import Candles, candles_around
from ...analytics.prices.chart import Chart
from ...model.errors import JournalError
from ...model.prices.bars import Bars
from ...model.row import Row
from ...model.values import money
from ..arguments import Name
from ..context import Context
from ..registry import operation
from .excursion import among_its_like


class Candle(TypedDict):
    time: str | None
    """Its start, or the date of a daily bar."""
    open: float | None
    high: float | None
    low: float | None
    close: float | None


class Mark(TypedDict):
    candle: int
    time: str | None
    price: float | None
    is_entry: bool


class Drawn(TypedDict, total=False):
    bars_of: str
    bar_size: str
    bars_in_each: int
    direction: str | None
    fills: list[Mark]
    stop_price: float | None
    last_stop: float | None
    target_price: float | None


class TradeCandles(Drawn):
    symbol: str
    candles: list[Candle]
    why_none: str | None
    """Where the symbol has bars, and they will not do."""


@operation(mcp=False)
def get_candles(ctx: Context, trade_id: Name) -> TradeCandles:
    """The bars around a trade, joined so that there are at most 120, with its fills, stop and target. There are none
    unless imported bars fit its fills."""
    pages = ctx.everything()
    if (place := pages.place_of(trade_id)) is None:
        raise JournalError("not_found", f"There is no trade {trade_id}. Find it with list_trades.")
    row, prices = pages.row(place), ctx.prices()
    reply: TradeCandles = {"symbol": row.symbol, "candles": [], "why_none": None}
    found = among_its_like(ctx, row.id, row.account, None) if row.instrument.family in prices.families else None
    if not found:
        return reply
    chart, index = Chart(found[0], prices), found[1]
    if not (overlay := chart.holding(index)):
        unused = chart.why_no_path(index)
        return {**reply, "why_none": unused.why if unused else None}
    candles = candles_around(overlay, index, closed=row.status == "closed")
    drawn = _drawn(ctx, row, candles)
    return {**reply, **drawn, "bars_of": overlay.series.of.name, "candles": _candles(ctx, candles.bars)}


def _drawn(ctx: Context, row: Row, candles: Candles) -> Drawn:
    fills = candles.fills
    each = zip(*(column.tolist() for column in (candles.holding, fills.time, fills.price, fills.change)), strict=True)
    return {
        "bar_size": candles.bars.size_text,
        "bars_in_each": candles.each,
        "direction": row.direction,
        "fills": [
            {"candle": candle, "time": ctx.clock_text(time), "price": money(price), "is_entry": change > 0}
            for candle, time, price, change in each
        ],
        "stop_price": row.stop_price,
        "last_stop": row.last_stop if row.last_stop != row.stop_price else None,
        "target_price": row.target_price,
    }


def _candles(ctx: Context, bars: Bars) -> list[Candle]:
    return [
        {
            "time": date.fromordinal(int(bars.day[at])).isoformat() if bars.daily else ctx.clock_text(bars.start[at]),
            "open": money(bars.open[at]),
            "high": money(bars.high[at]),
            "low": money(bars.low[at]),
            "close": money(bars.close[at]),
        }
        for at in range(len(bars))
    ]
