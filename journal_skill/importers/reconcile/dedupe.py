"""Telling what a file repeats from what it adds.

Equal rows in one file are separate fills, so every pairing here is one to one. Pairs are sought in
rounds, surest first.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import fields, replace
from datetime import datetime, time
from operator import itemgetter
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ...model.account import Transfer
from ...model.fill import ZERO
from ...model.imported import LoggedItem, currencies_differ, symbol_of, time_of
from ...model.statement import Charge, Execution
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


class _PairingRound(NamedTuple):
    key: Callable[[LoggedItem], Hashable | None]
    """Only entries with an equal key can pair. None sits the round out."""
    within: float
    fits: Callable[[LoggedItem, LoggedItem], bool]
    corrects: bool = False
    """It finds a row again for certain, so another currency there is a correction, and no other instrument."""


def overlap(known: Sequence[LoggedItem], new: Sequence[LoggedItem]) -> Overlap:
    same: dict[str, LoggedItem] = {}
    times = [_seconds(entry) for entry in new] if known else []
    first, last = min(times, default=0) - FARTHEST, max(times, default=0) + FARTHEST
    known = [entry for entry in known if isinstance(entry.item, Trade) or first <= _seconds(entry) <= last]

    def edited(old: LoggedItem, entry: LoggedItem) -> bool:
        """A row is taken for a correction only in another version of the same sheet."""
        priced = isinstance(old.item, Trade) and old.item.entry_price is not None
        return _not_told_apart(old, entry) and (old.origin.source in repeated or (priced and _same_name(old, entry)))

    for round in (*_ROUNDS, *(_PairingRound(key, 0, edited, True) for key in (_entry_of_trade, _exit_of_trade))):
        if known and new:
            repeated = {entry.origin.source for entry in same.values()}
            same |= _paired(known, new, round)
            taken = {entry.key for entry in same.values()}
            known, new = [e for e in known if e.key not in taken], [e for e in new if e.key not in same]
    summed = {total.key: parts for total, parts in _totals(new, known)}
    return Overlap(same, summed, [total for total, _ in _totals(known, new)])


def combined(known: LoggedItem, new: LoggedItem) -> LoggedItem:
    """The fuller account of one thing, with what only the other knows. Of equals, the newer."""
    better, other = (new, known) if _quality(new) >= _quality(known) else (known, new)
    item = better.item
    if isinstance(item, Execution) and isinstance(other.item, Execution) and item != other.item:
        fill = _completed(item.fill, other.item.fill)
        item = replace(_completed(item, other.item), fill=fill)
    elif isinstance(item, Trade) and isinstance(known.item, Trade):
        item = replace(item, id=known.item.id or item.id)
    elif isinstance(item, Transfer) and isinstance(known.item, Transfer):
        item = replace(item, note=known.item.note or item.note)  # each statement may word it anew
    rank = max(known.rank, new.rank) if known.origin.grain == new.origin.grain else better.rank
    if (item, rank, better.origin.zone_assumed) == (known.item, known.rank, known.origin.zone_assumed):
        return known
    return LoggedItem(known.key, better.origin, item, rank)


def grain(times: Sequence[datetime]) -> float:
    """The seconds to which a file rounds. A few times may fall on whole minutes by chance."""
    finest = min(map(_roundness, times), default=1)
    return 1 if finest == 60 and len(set(times)) < 4 else finest


def _roundness(moment: datetime) -> float:
    return 0 if moment.microsecond else 1 if moment.second else DAY if moment.time() == time.min else 60


def _quality(entry: LoggedItem) -> tuple[object, ...]:
    item, origin = entry.item, entry.origin
    if isinstance(item, Trade):
        return item.status == "closed", not origin.zone_assumed
    return (
        origin.grain < DAY,
        not origin.zone_assumed,
        _id(entry) is not None,
        -_roundness(time_of(item)),
        origin.format,
    )


def _completed(one: Any, other: Any) -> Any:
    blanks = [f.name for f in fields(one) if getattr(one, f.name) is None]
    return replace(one, **{name: getattr(other, name) for name in blanks})


def _paired(known: Sequence[LoggedItem], new: Sequence[LoggedItem], round: _PairingRound) -> dict[str, LoggedItem]:
    """Each new entry takes the nearest in time that fits."""
    groups: dict[Hashable, list[tuple[float, int, LoggedItem]]] = defaultdict(list)
    for entry in known:
        if (key := round.key(entry)) is not None:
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
    apart = currencies_differ(known.item, new.item) and not round.corrects and known.origin.digest != new.origin.digest
    return not apart and known.origin.may_share_account(new.origin)


def _seconds(entry: LoggedItem) -> float:
    return time_of(entry.item).timestamp()


def _id(entry: LoggedItem) -> str | None:
    return (entry.item.fill.id if isinstance(entry.item, Execution) else entry.item.id) or None


def _content(entry: LoggedItem) -> Hashable:
    """All that makes it what it is, but for its id and time."""
    item = entry.item
    if isinstance(item, Execution):
        return item.symbol, item.removal or item.fill.side, item.fill.quantity, item.fill.price
    if isinstance(item, Charge | Transfer):
        return isinstance(item, Transfer) and item.kind, symbol_of(item), item.amount
    held = item.closed - item.began if item.closed else None
    return item.symbol, item.direction, item.entry_price, item.exit_price, item.quantity, item.pnl, item.pnl_r, held


def _by_id(entry: LoggedItem) -> Hashable | None:
    return (id, _content(entry)) if (id := _id(entry)) else None


def _coins_moved(entry: LoggedItem) -> Hashable | None:
    item = entry.item
    return (item.symbol, item.fill.side, item.fill.quantity) if isinstance(item, Execution) and item.spot else None


def _trade_id(entry: LoggedItem) -> Hashable | None:
    return (entry.item.id, entry.item.symbol) if isinstance(entry.item, Trade) and entry.item.id else None


def _entry_of_trade(entry: LoggedItem) -> Hashable | None:
    item = entry.item
    return (item.symbol, item.direction, item.entry_price, item.quantity) if isinstance(item, Trade) else None


def _exit_of_trade(entry: LoggedItem) -> Hashable | None:
    item = entry.item
    return (item.symbol, item.closed, item.exit_price) if isinstance(item, Trade) and item.exit_price else None


def _not_told_apart(a: LoggedItem, b: LoggedItem) -> bool:
    """Ids tell fills apart only within one format: a broker's file and its API may number them differently."""
    return a.origin.format != b.origin.format or None in (_id(a), _id(b)) or _id(a) == _id(b)


def _same_trade_id(a: LoggedItem, b: LoggedItem) -> bool:
    """Two sheets may both count from 1."""
    assert isinstance(a.item, Trade) and isinstance(b.item, Trade)
    priced = a.item.entry_price is not None and a.item.entry_price == b.item.entry_price
    return _seconds(a) == _seconds(b) or (priced and (_same_name(a, b) or a.item.status != b.item.status))


def _now_closed(a: LoggedItem, b: LoggedItem) -> bool:
    assert isinstance(a.item, Trade) and isinstance(b.item, Trade)
    return a.item.status != b.item.status and "hold" not in (a.item.status, b.item.status)


def _same_name(a: LoggedItem, b: LoggedItem) -> bool:
    one, other = (PurePosixPath(e.origin.source).stem.removesuffix(f"-{e.origin.digest[:8]}") for e in (a, b))
    return one == other


def _rounded(a: LoggedItem, b: LoggedItem) -> bool:
    """One of them gives the other's time to the second, the minute or the day."""
    alike = (a.origin.format, a.origin.grain, not _id(a)) == (b.origin.format, b.origin.grain, not _id(b))
    if alike or not _not_told_apart(a, b):
        return False
    coarse, fine = sorted((a, b), key=lambda entry: -_roundness(time_of(entry.item)))
    rough, exact = time_of(coarse.item), time_of(fine.item)
    if coarse.origin.grain == DAY or (isinstance(coarse.item, Transfer) and _roundness(rough) == DAY):
        return rough.date() in (exact.date(), exact.astimezone(rough.tzinfo).date())
    return abs(_seconds(a) - _seconds(b)) < min(_roundness(rough), 60)


def _price_worked_out(a: LoggedItem, b: LoggedItem) -> bool:
    """An exchange's ledger has no price, and its rounded amounts give one that is a little off."""
    assert isinstance(a.item, Execution) and isinstance(b.item, Execution)
    one, other = a.item.fill.price, b.item.fill.price
    return _not_told_apart(a, b) and abs(one - other) <= one / 100


def _other_zone(a: LoggedItem, b: LoggedItem) -> bool:
    """A file that names no zone was read on the wrong clock."""
    if not (a.origin.zone_assumed or b.origin.zone_assumed) or not _not_told_apart(a, b):
        return False
    if (a.origin.format, not _id(a)) == (b.origin.format, not _id(b)):
        return time_of(a.item).replace(tzinfo=None) == time_of(b.item).replace(tzinfo=None)
    apart = abs(_seconds(a) - _seconds(b))
    return abs(apart - 1800 * round(apart / 1800)) < min(max(a.origin.grain, b.origin.grain, 1), 60)


_ROUNDS = (
    _PairingRound(
        _by_id, ZONES_APART, lambda a, b: _seconds(a) == _seconds(b) or min(a.origin.grain, b.origin.grain) < DAY, True
    ),
    _PairingRound(_trade_id, 366 * DAY, _same_trade_id),
    _PairingRound(_content, 0, _not_told_apart),
    _PairingRound(_content, FARTHEST, _rounded),
    _PairingRound(_content, 14 * 3600, _other_zone),
    _PairingRound(_coins_moved, 1, _price_worked_out),
    _PairingRound(_entry_of_trade, 0, lambda a, b: _now_closed(a, b) and _not_told_apart(a, b)),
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
                if (
                    end > first + 1
                    and quantity == whole.quantity
                    and abs(value / quantity - whole.price) <= abs(whole.price) / 10_000
                ):
                    yield total, [entry for entry, _ in group[first:end]]
                    del group[first:end]
                break


def _may_be_part(part: LoggedItem, total: LoggedItem) -> bool:
    other_format = part.origin.format != total.origin.format
    return other_format and part.origin.may_share_account(total.origin) and not currencies_differ(part.item, total.item)
