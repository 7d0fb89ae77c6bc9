"""Telling what a file repeats from what it adds.

Equal rows in one file are separate fills, so every pairing here is one to one. Pairs are sought in
rounds, surest first.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from operator import itemgetter
from typing import NamedTuple

from ...model.account import Transfer
from ...model.fill import ZERO
from ...model.imports.imported import LoggedItem, currencies_differ, id_of, name_of, symbol_of, time_of
from ...model.statement import SHEET, Charge, Execution
from ...model.trade import Trade
from ...model.values import DAY

ZONES_APART = 26 * 3600
FARTHEST = 2 * DAY
"""Between two accounts of one fill, charge or transfer."""
NEAREST = 50
MOST_PARTS = 200


class Overlap(NamedTuple):
    same: dict[str, LoggedItem]
    """By the key of a new entry, the known one that it repeats."""
    summed: dict[str, list[LoggedItem]]
    """By the key of a new entry, the known fills that it is the total of."""
    split: list[LoggedItem]
    """Known totals that new entries give fill by fill."""

    @property
    def repeated(self) -> list[LoggedItem]:
        return [*self.same.values(), *(part for parts in self.summed.values() for part in parts)]

    @property
    def keys(self) -> set[str]:
        """Of the known entries that are accounted for."""
        return {entry.key for entry in (*self.repeated, *self.split)}

    def left(self, new: Sequence[LoggedItem]) -> list[LoggedItem]:
        return [entry for entry in new if entry.key not in self.same and entry.key not in self.summed]


class _PairingRound(NamedTuple):
    key: Callable[[LoggedItem], Hashable | None]
    """Only entries with an equal key can pair. None sits the round out."""
    within: float
    fits: Callable[[LoggedItem, LoggedItem], bool]
    corrects: bool = False
    """It finds a row again for certain, so another currency there is a correction, and no other instrument."""


def overlap(known: Sequence[LoggedItem], new: Sequence[LoggedItem]) -> Overlap:
    """A row also repeats an entry that once said the same, and has been corrected since."""
    keys = {entry.key for entry in new} if known else set()
    same = {entry.key: entry for entry in known if entry.key in keys}  # of an import that is made again
    corrected = {entry.key: entry for entry in known if entry.overruled}
    known = _near(known, new)
    for round in _ROUNDS:
        known, new = unpaired(known, new, same)
        same |= _paired(known, new, round) if known and new else {}
    for age in range(max((len(entry.overruled) for entry in corrected.values()), default=0)):
        earlier = [replace(e, item=e.overruled[age], overruled=()) for e in corrected.values() if e.overruled[age:]]
        same |= overlap(*unpaired(earlier, new, same)).same
    known, new = unpaired(known, new, same)
    summed = {total.key: parts for total, parts in _totals(new, known)}
    return Overlap(same, summed, [total for total, _ in _totals(known, new)])


def _near(known: Sequence[LoggedItem], new: Sequence[LoggedItem]) -> list[LoggedItem]:
    """A trade with an id is known by it at any distance."""
    if not (known and new):
        return []
    times, margin = [time_of(entry.item) for entry in new], timedelta(seconds=FARTHEST)
    first, last = min(times) - margin, max(times) + margin
    return [e for e in known if first <= time_of(e.item) <= last or (isinstance(e.item, Trade) and e.item.id)]


def unpaired(
    known: Sequence[LoggedItem], new: Sequence[LoggedItem], same: dict[str, LoggedItem]
) -> tuple[list[LoggedItem], list[LoggedItem]]:
    taken = {entry.key for entry in same.values()}
    return [entry for entry in known if entry.key not in taken], [entry for entry in new if entry.key not in same]


def grain(times: Sequence[datetime]) -> float:
    """The seconds to which a file rounds. A few times may fall on whole minutes by chance."""
    finest = min(map(roundness, times), default=1)
    return 1 if finest == 60 and len(set(times)) < 4 else finest


def roundness(moment: datetime) -> float:
    return 0 if moment.microsecond else 1 if moment.second else DAY if moment.time() == time.min else 60


def _paired(known: Sequence[LoggedItem], new: Sequence[LoggedItem], round: _PairingRound) -> dict[str, LoggedItem]:
    """Each new entry takes the nearest in time that fits."""
    groups: dict[Hashable, list[tuple[float, int, LoggedItem]]] = defaultdict(list)
    sought = set(map(round.key, new)) - {None}
    for entry in known if sought else ():
        if (key := round.key(entry)) in sought:
            groups[key].append((-_seconds(entry), -entry.rank, entry))
    for group in groups.values():
        group.sort(key=itemgetter(0, 1))  # latest first, as entries are taken oldest first and from the end
    pairs = {}
    for entry in sorted(new, key=_seconds) if groups else ():
        group, at = groups.get(round.key(entry), []), -_seconds(entry)
        first = bisect_left(group, (at - round.within,))
        middle, last = (bisect_left(group, (until, 1)) for until in (at, at + round.within))
        near = range(min(last, middle + NEAREST) - 1, max(first, middle - NEAREST) - 1, -1)
        for _, n in sorted((abs(group[n][0] - at), -n) for n in near):
            twin = group[-n][2]
            if _may_pair(twin, entry, round) and round.fits(twin, entry):
                pairs[entry.key] = group.pop(-n)[2]
                break
    return pairs


def _may_pair(known: LoggedItem, new: LoggedItem, round: _PairingRound) -> bool:
    """One ticker in two currencies is two instruments."""
    return round.corrects or not currencies_differ(known.item, new.item) or known.origin.digest == new.origin.digest


def _seconds(entry: LoggedItem) -> float:
    return time_of(entry.item).timestamp()


def content(entry: LoggedItem) -> Hashable:
    """All that makes it what it is, but for its id and time."""
    item = entry.item
    if isinstance(item, Execution):
        return item.symbol, item.removal or item.fill.side, item.fill.quantity, item.fill.price
    if isinstance(item, Charge | Transfer):
        return isinstance(item, Transfer) and item.kind, symbol_of(item), item.amount
    held = item.closed.replace(tzinfo=None) - item.began.replace(tzinfo=None) if item.closed else None
    return item.symbol, item.direction, item.entry_price, item.exit_price, item.quantity, item.pnl, item.pnl_r, held


def _by_id(entry: LoggedItem) -> Hashable | None:
    return (id, content(entry)) if (id := id_of(entry.item)) else None


def _coins_moved(entry: LoggedItem) -> Hashable | None:
    item = entry.item
    return (item.symbol, item.fill.side, item.fill.quantity) if isinstance(item, Execution) and item.spot else None


def _trade_id(entry: LoggedItem) -> Hashable | None:
    return (entry.item.id, entry.item.symbol) if isinstance(entry.item, Trade) and entry.item.id else None


def _entry_of_trade(entry: LoggedItem) -> Hashable | None:
    item = entry.item
    return (item.symbol, item.direction, item.entry_price, item.quantity) if isinstance(item, Trade) else None


def not_told_apart(a: LoggedItem, b: LoggedItem) -> bool:
    """Ids tell fills apart only within one format: a broker's file and its API may number them differently."""
    return (
        a.origin.format != b.origin.format or None in (id_of(a.item), id_of(b.item)) or id_of(a.item) == id_of(b.item)
    )


def _same_trade_id(a: LoggedItem, b: LoggedItem) -> bool:
    """Two sheets may both count from 1."""
    assert isinstance(a.item, Trade) and isinstance(b.item, Trade)
    priced = a.item.entry_price is not None and a.item.entry_price == b.item.entry_price
    if None in (a.item.opened, b.item.opened) and a.item.closed and a.item.closed == b.item.closed:
        return True
    return _seconds(a) == _seconds(b) or (
        priced and (name_of(a.origin) == name_of(b.origin) or a.item.status != b.item.status)
    )


def _now_closed(a: LoggedItem, b: LoggedItem) -> bool:
    assert isinstance(a.item, Trade) and isinstance(b.item, Trade)
    return a.item.status != b.item.status and "hold" not in (a.item.status, b.item.status)


def _rounded(a: LoggedItem, b: LoggedItem) -> bool:
    """One of them gives the other's time to the second, the minute or the day."""
    alike = (a.origin.format, a.origin.grain, not id_of(a.item)) == (b.origin.format, b.origin.grain, not id_of(b.item))
    if alike or not not_told_apart(a, b):
        return False
    coarse, fine = sorted((a, b), key=lambda entry: -roundness(time_of(entry.item)))
    rough, exact = time_of(coarse.item), time_of(fine.item)
    if coarse.origin.grain == DAY or (isinstance(coarse.item, Transfer) and roundness(rough) == DAY):
        return rough.date() in (exact.date(), exact.astimezone(rough.tzinfo).date())
    return abs(_seconds(a) - _seconds(b)) < min(roundness(rough), 60)


def _price_worked_out(a: LoggedItem, b: LoggedItem) -> bool:
    """An exchange's ledger has no price, and its rounded amounts give one that is a little off."""
    assert isinstance(a.item, Execution) and isinstance(b.item, Execution)
    one, other = a.item.fill.price, b.item.fill.price
    return not_told_apart(a, b) and abs(one - other) <= one / 100


def _other_zone(a: LoggedItem, b: LoggedItem) -> bool:
    """One of the files was read on the wrong clock."""
    if not not_told_apart(a, b):
        return False
    if _same_time_of_day(a, b):
        return True
    grain = max(a.origin.grain, b.origin.grain, 1)
    assumed = a.origin.zone_assumed or b.origin.zone_assumed
    if (a.origin.format, not id_of(a.item)) == (b.origin.format, not id_of(b.item)) or not (assumed or grain == 1):
        return False
    apart = abs(_seconds(a) - _seconds(b))
    return apart <= 14 * 3600 and abs(apart - 1800 * round(apart / 1800)) < min(grain, 60)


def _brokers_id(entry: LoggedItem) -> Hashable | None:
    """A sheet's may be an order's, or count from 1."""
    item, format = entry.item, entry.origin.format
    if not isinstance(item, Execution) or not item.fill.id or format == SHEET:
        return None
    return format, item.fill.id, item.symbol


def _same_time_of_day(a: LoggedItem, b: LoggedItem) -> bool:
    return _seconds(a) == _seconds(b) or time_of(a.item).replace(tzinfo=None) == time_of(b.item).replace(tzinfo=None)


_ROUNDS = (
    _PairingRound(
        _by_id, ZONES_APART, lambda a, b: _seconds(a) == _seconds(b) or min(a.origin.grain, b.origin.grain) < DAY, True
    ),
    _PairingRound(_trade_id, 366 * DAY, _same_trade_id),
    _PairingRound(content, 0, not_told_apart),
    _PairingRound(content, FARTHEST, _rounded),
    _PairingRound(content, ZONES_APART, _other_zone),
    _PairingRound(_brokers_id, ZONES_APART, _same_time_of_day, True),
    _PairingRound(_coins_moved, 1, _price_worked_out),
    _PairingRound(_entry_of_trade, 0, lambda a, b: _now_closed(a, b) and not_told_apart(a, b)),
)


def _totals(totals: Sequence[LoggedItem], parts: Sequence[LoggedItem]) -> Iterator[tuple[LoggedItem, list[LoggedItem]]]:
    """Orders that one format gives as a whole and another fill by fill: consecutive fills, from the
    order's time on, that come to its size and value."""
    groups: dict[Hashable, list[tuple[LoggedItem, Execution]]] = defaultdict(list)
    if len({entry.origin.format for entry in (*totals, *parts)}) < 2:
        return
    for entry in sorted(parts, key=_seconds):
        if isinstance(entry.item, Execution):
            groups[entry.item.symbol, entry.item.fill.side].append((entry, entry.item))
    for total in totals:
        if not isinstance(order := total.item, Execution):
            continue
        group, at, whole = groups[order.symbol, order.fill.side], _seconds(total), order.fill
        first = bisect_left(group, at - min(total.origin.grain, 60), key=lambda part: _seconds(part[0]))
        quantity = value = ZERO
        for end, (part, execution) in enumerate(group[first : first + MOST_PARTS], first + 1):
            late = _seconds(part) - at > (max(total.origin.grain, 60) if end == first + 1 else DAY)
            if late or not _may_be_part(part, total):
                break
            quantity, value = quantity + execution.fill.quantity, value + execution.fill.quantity * execution.fill.price
            if quantity >= whole.quantity:
                at_its_second = total.origin.grain <= 1 and _seconds(group[first][0]) == at
                at_its_price = abs(value / quantity - whole.price) <= abs(whole.price) / 10_000
                if end > first + 1 and quantity == whole.quantity and (at_its_price or at_its_second):
                    yield total, [entry for entry, _ in group[first:end]]
                    del group[first:end]
                break


def _may_be_part(part: LoggedItem, total: LoggedItem) -> bool:
    other_format = part.origin.format != total.origin.format
    return other_format and not currencies_differ(part.item, total.item)
