"""Which bars the trades still lack."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import Instrument
from ...model.prices.bars import DAY, MINUTE
from ..table.trades import Trades
from .chart import Chart
from .course import FEWEST_AFTER, bars_after
from .holes import Holes
from .prices import Prices

LONGEST_IN_MINUTES, SHORTEST_IN_DAYS = 5 * DAY, 2 * DAY
BEFORE = {MINUTE: 2 * MINUTE, DAY: 7 * DAY}
LATELY = 30 * MINUTE
NEARBY = 6 * 60 * MINUTE
"""Periods this close are fetched as one."""


class Need(NamedTuple):
    symbol: str
    currency: str
    venue: str
    """The account's name, which may tell whose prices these are."""
    size: int
    since: float
    until: float


def of_trades(chart: Chart, now: float) -> Iterator[Need]:
    """Minutes for a short trade and days for a long one, and as long again after its exit. An open trade needs the
    latest minutes too."""
    pages = chart.pages
    closed, undated = ~np.isnan(pages.close_day), pages.dates_only == 1
    lacking = ~np.isnan(pages.opened + pages.entry_price)
    lacking[[index for index in chart.with_bars.tolist() if closed[index] and _is_served(chart, index)]] = False
    lasted = np.where(closed, pages.time, now) - pages.opened
    in_minutes = ~undated & (lasted <= LONGEST_IN_MINUTES)
    for size, which in ((DAY, lacking & (undated | (lasted >= SHORTEST_IN_DAYS))), (MINUTE, lacking & in_minutes)):
        until = np.minimum(now, pages.opened + 2 * lasted + 10 * size)
        yield from _of_each(pages[which], size, pages.opened[which].tolist(), until[which].tolist())
    yield from _of_each(pages[lacking & ~in_minutes & ~closed], MINUTE, repeat(now - LATELY), repeat(now))


def _of_each(pages: Trades, size: int, since: Iterable[float], until: Iterable[float]) -> Iterator[Need]:
    return map(Need, pages.symbol.texts(), pages.currency.texts(), pages.account.texts(), repeat(size), since, until)


def merged(needs: Iterable[Need]) -> list[Need]:
    """With a margin before each. A symbol's days are fetched in one run."""
    found: list[Need] = []
    for need in sorted(needs):
        since = need.since - BEFORE[need.size]
        if found and found[-1][:4] == need[:4] and (need.size == DAY or since - found[-1].until < NEARBY):
            found[-1] = Need(*found[-1][:5], max(found[-1].until, need.until))
        else:
            found.append(need._replace(since=since))
    return found


def known_until(prices: Prices, traded: Instrument, need: Need) -> float | None:
    """The end of the bars that there are already, if they reach from the start of the need without a hole."""
    start = need.since + BEFORE[need.size]
    runs = [series for series in prices.series(traded) if series.bars.size == need.size]
    if not runs:
        return None
    series = max(runs, key=lambda each: each.bars.end[-1])
    bars = series.bars.closed_by(need.until)
    first = int(np.searchsorted(bars.start, start, side="right")) - 1
    if first < 0 or start - bars.end[first] > BEFORE[need.size] or Holes(series).spoil(first, len(bars) - 1):
        return None
    return float(bars.end[-1])


def _is_served(chart: Chart, index: int) -> bool:
    if not (path := chart.path(index)):
        return False
    after = bars_after(path)
    return len(path.bars[after]) >= max(path.last - path.first, FEWEST_AFTER)
