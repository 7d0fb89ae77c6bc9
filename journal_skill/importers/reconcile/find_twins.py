"""Finding the pages on which imported trades had been recorded some other way."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import time
from decimal import Decimal
from operator import itemgetter

from ...model.imports.unread import around
from ...model.instruments.instrument import instrument
from ...model.instruments.ticks import tick
from ...model.names import fold
from ...model.row import Row
from ...model.trade import Trade
from ...model.values import DAY
from .build_trades import BuiltTrade

NEAREST = 200
SPOKEN_MOVE = 1 / 3
"""Of the trade's move, or else of its risk: how far a remembered price may be out."""
SPOKEN_TICKS, WRITTEN_TICKS = 4.5, 1.5
"""What is close in any trade, for a price that was told and for one from another file."""
TICKS_WITHOUT_MOVE = 40
"""For an entry with no exit and no stop to measure by. In a cheap share or option that would be a whole move."""
SPOKEN_SIZE, SPOKEN_RESULT, WRITTEN = 0.1, 0.005, 0.0001
ROUGH_TIME, WIDEST_ZONE, TOLD_AT_ONCE = 1800, 14 * 3600, 120
"""Seconds: how far a remembered time may be out, how far a file's clock, and how long it takes to tell of a trade."""
Timeline = list[tuple[float, Row]]


def reach(trades: Iterable[BuiltTrade]) -> list[tuple[str, float, float]]:
    """For each family of symbols, when a page must have begun or ended, to be taken for one of these trades."""
    moments: dict[str, list[float]] = defaultdict(list)
    for trade in (found.trade for found in trades):
        moments[trade.symbol] += [at.timestamp() for at in (trade.opened, trade.closed) if at]
    return [(instrument(symbol).family, *span) for symbol, own in moments.items() for span in around(own, DAY)]


def twins(fresh: list[BuiltTrade], recorded: Iterable[Row]) -> dict[str, str]:
    """By anchor, the id of the page. The closest pair first."""
    timelines = _timelines(recorded, {instrument(symbol).family for symbol in {new.trade.symbol for new in fresh}})
    pairs = []
    for new in fresh if timelines else ():
        for row in _around(timelines[instrument(new.trade.symbol).family], new.trade):
            if (gap := distance(row, new.trade)) is not None:
                pairs.append((gap, new.trade.began.timestamp(), new.anchor, row.id))
    found: dict[str, str] = {}
    used = set()
    for _, _, anchor, id in sorted(pairs):
        if anchor not in found and id not in used:
            found[anchor] = id
            used.add(id)
    return found


def distance(page: Row, trade: Trade) -> float | None:
    """How far a trade on a page is from being this one. None: it is another."""
    accounts = {fold(name) for name in (page.account, trade.account) if name}
    if page.status == "hold" or page.direction != trade.direction or len(accounts) > 1:
        return None
    if (gaps := _gaps_in_figures(page, trade)) is None:
        return None
    gaps.append(_days_apart(page, trade))
    return sum(gaps) if max(gaps) < 1 else None


def _gaps_in_figures(page: Row, trade: Trade) -> list[float] | None:
    """Each as a share of what memory may be out by. A trader may tell the first entry and the last exit of many.
    None: they have no price and no result to compare."""
    exact = (page.imported and trade.source is not None) or _held_at_other_times(page, trade)
    slack = _price_slack(page, trade, exact=exact)
    first = trade.fills[0] if trade.fills and trade.opened else None
    last = trade.fills[-1] if trade.fills and trade.closed else None
    prices = [
        _gap(page.entry_price, [trade.entry_price, first.price if first else None], slack),
        _gap(page.exit_price, [trade.exit_price, last.price if last else None], slack),
    ]
    if prices == [None, None]:
        prices = [_gap(page.pnl, [trade.pnl], abs(page.pnl or 0) * (WRITTEN if exact else SPOKEN_RESULT))]
    sizes = [trade.quantity, first.quantity if first else None]
    size = _gap(page.quantity, sizes, (page.quantity or 0) * (WRITTEN if exact else SPOKEN_SIZE))
    return None if prices == [None] else [gap for gap in (*prices, size) if gap is not None]


def _held_at_other_times(page: Row, trade: Trade) -> bool:
    """Whether both have a time of entry and of exit, which neither memory nor another zone can bring together. Only
    the same figures can then make them one. An entry and an exit told at once have only the time of the telling."""
    if page.opened is None or page.closed is None or trade.opened is None or trade.closed is None:
        return False
    if page.dates_only or time.min in (trade.opened.time(), trade.closed.time()):
        return False
    opened, closed = trade.opened.timestamp(), trade.closed.timestamp()
    if (closed - opened if page.imported else page.closed - page.opened) <= TOLD_AT_ONCE:
        return False
    entries, exits = opened - page.opened, closed - page.closed
    in_another_zone = abs(entries - exits) <= ROUGH_TIME and abs(entries) <= WIDEST_ZONE
    return not in_another_zone and max(opened, page.opened) - min(closed, page.closed) > ROUGH_TIME


def _price_slack(page: Row, trade: Trade, *, exact: bool) -> float:
    price = page.entry_price or page.exit_price or 0
    step = tick(trade.instrument, price)
    if exact:
        return WRITTEN_TICKS * step
    moves = _apart((page.entry_price, page.exit_price), (trade.entry_price, trade.exit_price))
    risks = _apart((page.entry_price, page.stop_price), (trade.entry_price, trade.stop_price))
    if measures := moves or risks:
        return max(SPOKEN_MOVE * min(measures), SPOKEN_TICKS * step)
    cheap = abs(price) < 100 * TICKS_WITHOUT_MOVE * step
    return (SPOKEN_TICKS if cheap else TICKS_WITHOUT_MOVE) * step


def _apart(*pairs: tuple[Decimal | float | None, Decimal | float | None]) -> list[float]:
    return [abs(float(one) - float(other)) for one, other in pairs if one is not None and other is not None]


def _days_apart(page: Row, trade: Trade) -> float:
    pairs = (page.opened, trade.opened), (page.closed, trade.closed)
    apart = [abs(known - moment.timestamp()) for known, moment in pairs if known is not None and moment]
    return float(min(apart, default=abs(page.began - trade.began.timestamp())) / DAY)


def _gap(said: float | None, values: list[Decimal | None], slack: float) -> float | None:
    gaps = _apart(*((said, value) for value in values))
    return min(gaps) / (slack or 1e-12) if gaps else None


def _timelines(recorded: Iterable[Row], families: set[str]) -> dict[str, Timeline]:
    """Each trade stands at its start and at its end."""
    timelines: dict[str, Timeline] = defaultdict(list)
    for row in recorded:
        if (family := instrument(row.symbol).family) in families:
            timelines[family] += [(at, row) for at in {row.began, row.time}]
    for timeline in timelines.values():
        timeline.sort(key=itemgetter(0))
    return timelines


def _around(timeline: Timeline, trade: Trade) -> Iterator[Row]:
    for at in {moment.timestamp() for moment in (trade.opened, trade.closed) if moment}:
        first, middle = (bisect_left(timeline, t, key=itemgetter(0)) for t in (at - DAY, at))
        last = bisect_right(timeline, at + DAY, key=itemgetter(0))
        yield from (row for _, row in timeline[max(first, middle - NEAREST) : min(last, middle + NEAREST)])
