"""Finding the pages on which imported trades had been recorded some other way."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter

from ...model.instruments.instrument import instrument
from ...model.row import Row
from ...model.trade import Trade
from ...model.values import DAY
from . import merge_with_page
from .build_trades import BuiltTrade

NEAREST = 200
Timeline = list[tuple[float, Row]]


def earliest(fresh: list[BuiltTrade]) -> float:
    """A trade that was over before this is none of theirs."""
    return min(new.trade.began.timestamp() for new in fresh) - DAY


def twins(fresh: list[BuiltTrade], recorded: Iterable[Row]) -> dict[str, str]:
    """By anchor, the id of the page. The closest pair first."""
    timelines = _timelines(recorded, {instrument(symbol).family for symbol in {new.trade.symbol for new in fresh}})
    pairs = []
    for new in fresh if timelines else ():
        for row in _around(timelines[instrument(new.trade.symbol).family], new.trade):
            if (gap := merge_with_page.distance(row, new.trade)) is not None:
                pairs.append((gap, new.trade.began.timestamp(), new.anchor, row.id))
    found: dict[str, str] = {}
    used = set()
    for _, _, anchor, id in sorted(pairs):
        if anchor not in found and id not in used:
            found[anchor] = id
            used.add(id)
    return found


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
