"""Which pages are legs of one position."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ..instruments.options import Option
from ..names import fold
from ..row import NUMERIC, Row
from ..trade import DIRECTIONS
from ..values import DAY

ONE_ORDER = 60.0
"""Seconds within which fills are taken to be parts of one order."""
ONE_FILL = 2.0
ONE_TELLING = 600.0
"""Seconds within which a trader legs into a spread of a usual shape, or tells of its legs one by one."""
DELIVERY = 4 * DAY
"""Shares that are assigned on a Friday may be booked after a long weekend."""


class Part(NamedTuple):
    """An entry or an exit."""

    time: float
    quantity: float | None
    price: float | None


class Leg:
    """A page, as far as it bears on which others it belongs with."""

    def __init__(self, row: Row) -> None:
        self.row, self.option = row, row.instrument.option
        self.ended = row.time if row.status == "closed" else float("inf")
        if row.steps:
            self.entries = [Part(s.time, s.change, s.price) for s in row.steps if s.change > 0]
            self.exits = [Part(s.time, -s.change, s.price) for s in row.steps if s.change < 0]
        else:
            self.entries = [] if row.opened is None else [Part(row.opened, row.quantity, row.entry_price)]
            self.exits = [Part(row.time, row.quantity, row.exit_price)] if row.status == "closed" else []


def belong_together(one: Leg, other: Leg) -> bool:
    """Of two pages in one account, currency and underlying, and in different contracts."""
    if None in (one.row.direction, other.row.direction):
        return False
    return _spread(one, other) or any(_rolled(*pair) or _assigned(*pair) for pair in ((one, other), (other, one)))


def _spread(one: Leg, other: Leg) -> bool:
    """Entered in one order, and not simply more of the same. Where the times of entry are not known, only the
    usual shapes count."""
    if not _offset(one, other) or _decided_apart(one, other):
        return False
    matched = one.row.quantity == other.row.quantity and _usual_shape(one, other)
    if not (one.entries or other.entries):
        return matched and abs(one.ended - other.ended) <= ONE_TELLING
    gap = min((abs(mine.time - theirs.time) for mine, theirs in product(one.entries, other.entries)), default=DAY)
    if one.row.hour is None or other.row.hour is None:
        return gap == 0 and _usual_shape(one, other)
    held_together = max(one.row.began, other.row.began) < min(one.ended, other.ended)
    return gap == 0 or (held_together and gap <= (ONE_TELLING if matched else ONE_ORDER))


def _decided_apart(one: Leg, other: Leg) -> bool:
    """Another strategy or agent makes another trade. But a hedge that was timed with what it covers may well have a
    name of its own."""
    names = (one.row.strategy, other.row.strategy), (one.row.agent, other.row.agent)
    if not any(mine and theirs and fold(mine) != fold(theirs) for mine, theirs in names):
        return False
    hedge = one.row.direction != other.row.direction or not (one.option and other.option)
    return not hedge or None in (one.row.hour, other.row.hour)


def _offset(one: Leg, other: Leg) -> bool:
    if one.option and other.option:
        return (one.option.right, one.row.direction) != (other.option.right, other.row.direction)
    if one.option or other.option:
        return _bullish(one) != _bullish(other)  # a covered call, or a protective put
    return one.row.direction != other.row.direction and _dated_futures(one, other)


def _usual_shape(one: Leg, other: Leg) -> bool:
    """A vertical, a calendar, a diagonal, a sold strangle, which also joins a condor's halves, or a straddle."""
    if not (one.option and other.option):
        return not (one.option or other.option)
    if one.option.right == other.option.right:
        return one.option.expiry == other.option.expiry or one.row.quantity == other.row.quantity
    alike = one.row.direction == other.row.direction and one.option.expiry == other.option.expiry
    sold_or_straddle = one.row.direction == "short" or one.option.strike == other.option.strike
    return alike and sold_or_straddle and one.row.quantity == other.row.quantity


def _rolled(old: Leg, new: Leg) -> bool:
    """One contract is closed and another like it opened in the same order. A buyer of options who moves quickly to
    another strike has not rolled, unless both were filled at once."""
    if old.row.direction != new.row.direction or old.row.began > new.row.began:
        return False
    if old.option and new.option and old.option.right == new.option.right:
        out_in_time, sold = _expires_later(new.option, old.option), old.row.direction == "short"
    elif _dated_futures(old, new):
        out_in_time = sold = True
    else:
        return False
    moves = [(exit, entry) for exit, entry in product(old.exits, new.entries) if exit.price != 0]
    if old.row.dates_only or new.row.dates_only:
        same_day = any(
            exit.time == entry.time > old.row.began and exit.quantity == entry.quantity for exit, entry in moves
        )
        return same_day and out_in_time and sold
    within = ONE_ORDER if out_in_time or sold else ONE_FILL
    return any(abs(exit.time - entry.time) <= within for exit, entry in moves)


def _assigned(contract: Leg, delivered: Leg) -> bool:
    """An option leaves at no price, and its underlying changes hands at the strike."""
    if contract.option is None or delivered.option:
        return False
    buys = _bullish(contract) == (delivered.row.direction == "long")
    return any(
        exit.price == 0 and part.price == float(contract.option.strike) and -DAY <= part.time - exit.time <= DELIVERY
        for exit, part in product(contract.exits, delivered.entries if buys else delivered.exits)
    )


def _bullish(leg: Leg) -> bool:
    return (leg.row.direction == "long") != bool(leg.option and leg.option.right == "put")


def _dated_futures(*legs: Leg) -> bool:
    return all(leg.row.derivative == "future" and leg.row.contract != leg.row.underlying for leg in legs)


def _expires_later(one: Option, other: Option) -> bool:
    return bool(one.expiry and other.expiry and one.expiry > other.expiry)


def names_a_position(label: str) -> bool:
    """People's own sheets have a Position column too, which may hold the side."""
    return fold(label) not in DIRECTIONS


def joined_by_hand(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Of pages that share a `position`: those in one account and currency are one. A bare number may be a size, so it
    joins only pages in one underlying that were held together or in turn."""
    numbered = bool(NUMERIC.fullmatch(rows[0].position or ""))
    groups: dict[object, list[list[Row]]] = {}
    ended: dict[object, float] = {}
    for row in sorted(rows, key=lambda row: (row.began, row.path)):
        key = fold(row.account or ""), row.currency, numbered and row.underlying
        if key not in groups or (numbered and row.began > ended[key] + ONE_ORDER):
            groups.setdefault(key, []).append([])
        groups[key][-1].append(row)
        ended[key] = max(ended.get(key, row.began), row.time if row.status == "closed" else float("inf"))
    return (legs for found in groups.values() for legs in found)
