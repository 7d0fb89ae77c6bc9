"""Which columns of a file hold the time and the four prices."""

import re
from typing import NamedTuple

from ...model.errors import invalid
from ..parsing.cells import Row, key
from ..parsing.source import Source

PRICES = ("open", "high", "low", "close")
TIMES = ("datetime", "opentime", "timestamp", "starttime", "date", "time", "gmttime", "localtime", "timeutc", "price")
"""yfinance heads its times with Price, and then has a row of tickers and one that says Date."""
MORE_HEADINGS = ("Ticker", "Date", "Datetime")
CLOCK = re.compile(r"\d{1,2}:\d\d(:\d\d)?( ?[AP]M)?|\d{6}")


class Layout(NamedTuple):
    format: str
    header: Row
    rows: list[Row]
    time: tuple[int, ...]
    """One column, or the date's and the clock's."""
    prices: tuple[int, ...]
    """Open, high, low and close."""

    @property
    def stamps_end(self) -> bool:
        """NinjaTrader names a bar by its end, in UTC."""
        return self.format == "ninjatrader"


def layout_of(source: Source) -> Layout:
    found = next((layout for sheet, at in source.tops() if (layout := _headed(source.name, sheet, at))), None)
    if found := found or _bare(source.rows):
        return found
    raise invalid(
        f"{source.name} is not a table of bars. It needs a date or a time, and Open, High, Low and Close, as "
        "TradingView, MetaTrader, NinjaTrader, Yahoo and Binance save them. For trades, use import_trades."
    )


def _headed(name: str, sheet: list[Row], at: int) -> Layout | None:
    header = sheet[at]
    names = [re.sub(r"^(open|high|low|close)(price|last|closeprice.*)$", r"\1", key(cell)) for cell in header.cells]
    when = next((names.index(heading) for heading in TIMES if heading in names), None)
    when = 0 if when is None and not header.cells[0] else when  # pandas gives its index no heading
    if when is None or not set(PRICES) <= set(names):
        return None
    rows = [row for row in sheet[at + 1 :] if row.cells != header.cells and row.cell(when) not in MORE_HEADINGS]
    if names[when] == "price" and names.count("close") > 1:
        raise invalid(f"{name} has the bars of several symbols. Save one file for each.")
    time: tuple[int, ...] = (when,)
    if names[when] == "date" and "time" in names and rows and CLOCK.fullmatch(rows[0].cell(names.index("time"))):
        time = (when, names.index("time"))
    return Layout(_saved_by(header.cells), header, rows, time, tuple(map(names.index, PRICES)))


def _saved_by(headings: list[str]) -> str:
    if headings[0] == "<DATE>":
        return "metatrader"
    if headings[:5] == ["time", *PRICES]:
        return "tradingview"
    if key(headings[0]) == "opentime":
        return "binance"
    return "yahoo" if headings[0] == "Price" or {"Adj Close", "Stock Splits"} & set(headings) else "table"


def _bare(rows: list[Row]) -> Layout | None:
    """Files with no headings are known by their first cell."""
    first = rows[0] if rows else Row(0, [])
    when = first.cell(0)
    if re.fullmatch(r"\d{8}( \d{6})?", when) and len(first.cells) == 6:
        name = "ninjatrader"
    elif re.fullmatch(r"\d{13}(\d{3})?", when) and len(first.cells) >= 6:
        name = "binance"
    elif re.fullmatch(r"\d{4}\.\d\d\.\d\d( [\d:]+)?", when) and len(first.cells) >= 6:
        name = "metatrader"
    else:
        return None
    times = ["Date", "Time"] if ":" in first.cell(1) else ["Time"]
    header = Row(0, [*times, *map(str.title, PRICES)])
    return Layout(name, header, rows, tuple(range(len(times))), tuple(range(len(times), len(header.cells))))
