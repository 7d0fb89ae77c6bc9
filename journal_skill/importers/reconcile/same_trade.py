"""Knowing a trade again when none of its rows is the same entry, as after an import was taken back and made anew."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping

from ...model.trade import Trade

HALF_HOUR = 1800
FARTHEST_ZONE = 14 * 3600


def _entry(trade: Trade) -> Hashable:
    return trade.fills[0].price if trade.fills else trade.entry_price


def _figures(trade: Trade) -> Hashable:
    return trade.direction, trade.entry_price, trade.exit_price, trade.quantity, trade.exit_price is None and trade.pnl


def _on_any_clock(one: Trade, other: Trade) -> bool:
    apart = abs(one.began.timestamp() - other.began.timestamp())
    return apart <= FARTHEST_ZONE and not apart % HALF_HOUR


def _to_the_second(one: Trade, other: Trade) -> bool:
    return bool(one.began.second) and _on_any_clock(one, other)


def _always(one: Trade, other: Trade) -> bool:
    return True


_SIGNS: tuple[tuple[Callable[[Trade], Hashable], Callable[[Trade, Trade], bool]], ...] = (
    (lambda t: (t.symbol, t.began.timestamp(), _figures(t), t.account), _always),
    (lambda t: (t.symbol, _figures(t)), _on_any_clock),
    (lambda t: (t.symbol, t.direction, _entry(t)), _on_any_clock),
    (lambda t: (t.symbol, t.direction, t.began.timestamp(), t.account), _always),  # a price was corrected
    (lambda t: (t.symbol, t.direction, t.quantity), _to_the_second),  # with the account or the zone
    (lambda t: (t.began.timestamp(), _figures(t), t.account), _always),  # or the symbol
    (lambda t: (t.symbol, _figures(t), t.source), _always),  # or the order of day and month
)


def pairs(earlier: Mapping[str, Trade], later: Mapping[str, Trade]) -> dict[str, str]:
    """By the name of a later trade, that of the earlier one that it is. The surest signs come first."""
    found: dict[str, str] = {}
    for sign, fits in _SIGNS if earlier and later else ():
        taken = set(found.values())
        alike: dict[Hashable, list[str]] = defaultdict(list)
        for name in (name for name in earlier if name not in taken):
            alike[sign(earlier[name])].append(name)
        for name, trade in later.items():
            group = [] if name in found else alike.get(sign(trade), [])
            if twin := next((each for each in group if fits(earlier[each], trade)), None):
                found[name] = twin
                group.remove(twin)
    return found
