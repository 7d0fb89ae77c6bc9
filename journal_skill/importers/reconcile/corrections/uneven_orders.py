"""Lists of orders that do not say which open a position, and so may begin in one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise

from ....model.trade import Trade
from ..build_trades import BuiltTrade

ORDER_LISTS = frozenset({"rithmic-orders", "tradovate-fills-csv", "tradingview-paper-csv"})
OVERNIGHT = timedelta(hours=8)


def in_doubt(built: Sequence[BuiltTrade], earlier: set[str]) -> Iterator[Trade]:
    """What the file leaves open, where that may as well be the close of something held before it. `earlier` are
    the symbols of which the journal has older fills."""
    by_symbol: dict[tuple[str | None, str], list[BuiltTrade]] = defaultdict(list)
    for found in built:
        if found.origin.format in ORDER_LISTS and found.trade.symbol not in earlier and found.trade.fills:
            by_symbol[found.trade.account, found.trade.symbol].append(found)
    for group in by_symbol.values():
        trades = sorted((found.trade for found in group), key=lambda trade: trade.fills[0].time)
        last = trades[-1]
        only_bought = len(trades) == 1 and all(fill.side == "buy" for fill in last.fills)
        if last.status == "open" and not only_bought and not _was_flat_overnight(trades):
            yield last


def _was_flat_overnight(trades: Sequence[Trade]) -> bool:
    """Fills that are paired from the middle of a position leave one open through every break."""
    return any(after.fills[0].time - before.fills[-1].time > OVERNIGHT for before, after in pairwise(trades))
