"""Finding the positions that have several legs, at a cost that follows the change and not the journal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ...model.names import fold
from ...model.positions.legs import DELIVERY, ONE_TELLING, Leg, belong_together, joined_by_hand, names_a_position
from ...model.positions.whole import combined
from ...model.row import Row, column
from .columns import Columns
from .labels import Floats, Ints, Mask
from .trades import Trades

DERIVATIVE, POSITION = column("derivative"), column("position")
APART = 1e11
"""More seconds than lie between any two trades, so that one number can order fills by market and then by time."""


class _Fills(NamedTuple):
    slot: Ints
    at: Floats
    """Its market and its time."""
    price: Floats
    contract: Ints
    is_option: Mask


class LegGroups:
    """All numbers here are slots of the columns. A position has a slot of its own, beside those of its legs."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self.legs: dict[int, list[int]] = {}
        """Of each position, in trade-time order."""
        self.whole: Ints = np.empty(0, np.intp)
        """For each page, its position. One that stands alone is its own."""
        self._stands_for: Mask = np.empty(0, bool)
        """Whether a page marks its position's place in trade time, as its last leg does."""
        self._links: dict[int, set[int]] = defaultdict(set)
        self._labelled: dict[str, set[int]] = defaultdict(set)

    def counted(self, pages: Trades) -> Trades:
        """With each position once, in place of its legs."""
        return Trades(self._columns, self.whole[pages.slots[self._stands_for[pages.slots]]]) if self.legs else pages

    def update(self, pages: Trades, added: range, removed: list[int]) -> None:
        """`pages` are all that there now are."""
        self._grow()
        if not (self._columns.has_had(DERIVATIVE) or self._columns.has_had(POSITION)):
            return
        new, gone = (Trades(self._columns, np.array(slots, np.intp)) for slots in (added, removed))
        touched = {other for slot in removed for other in self._links.pop(slot, ())} - {*removed}
        for slot in touched:
            self._links[slot] -= {*removed}
        for one, other in self._linked(pages, new):
            self._links[one].add(other)
            self._links[other].add(one)
            touched |= {one, other}
        groups = [*self._connected(touched), *self._by_hand(new, gone)]
        for slot in (*removed, *(slot for group in groups for slot in group)):
            for leg in self.legs.pop(int(self.whole[slot]), ()):
                self.whole[leg], self._stands_for[leg] = leg, True
        self._join([sorted(group, key=self._columns.places.__getitem__) for group in groups if len(group) > 1])

    def _grow(self) -> None:
        if len(self._columns) > (known := len(self.whole)):
            more = np.arange(known, len(self._columns) + 256)
            self.whole, self._stands_for = np.append(self.whole, more), np.append(self._stands_for, more >= 0)

    def _join(self, groups: list[list[int]]) -> None:
        wholes = self._columns.add([combined(list(map(self._row, legs))).encoded() for legs in groups])
        self._grow()
        for whole, legs in zip(wholes, groups, strict=True):
            self.legs[whole] = legs
            for leg in legs:
                self.whole[leg], self._stands_for[leg] = whole, leg == legs[-1]

    def _row(self, slot: int) -> Row:
        return Row.decoded(self._columns.rows[slot])

    def _connected(self, slots: Iterable[int]) -> Iterator[list[int]]:
        seen: set[int] = set()
        for slot in slots:
            group = [] if slot in seen else [slot]
            seen.add(slot)
            for member in group:
                group += (fresh := self._links.get(member, set()) - seen)
                seen |= fresh
            yield group

    def _by_hand(self, new: Trades, gone: Trades) -> Iterator[list[int]]:
        """The groups of every `position` label that a changed page has, or had."""
        labels = set()
        for trades, change in ((new, set.add), (gone, set.discard)):
            labelled = trades[by_hand(trades) & ~trades.status.matches("hold")]
            for slot, label in zip(labelled.slots.tolist(), map(fold, labelled.position.texts()), strict=True):
                change(self._labelled[label], slot)
                labels.add(label)
        for slots in filter(None, (self._labelled[label] for label in labels)):
            slot_of = {self._columns.places[slot][-1]: slot for slot in slots}
            yield from ([slot_of[row.path] for row in legs] for legs in joined_by_hand(list(map(self._row, slots))))

    def _linked(self, pages: Trades, new: Trades) -> Iterator[tuple[int, int]]:
        """The pairs of legs, of which at least one is new."""
        if not len(new) or not len(near := _in_same_markets(pages, new)):
            return
        fills, first_new = _fills(near), int(new.slots[0])
        leg = cache(lambda slot: Leg(self._row(slot)))
        for one, other in {*_in_one_order(fills, first_new), *_deliveries(fills, first_new, self._columns)}:
            if belong_together(leg(one), leg(other)):
                yield one, other


def by_hand(trades: Trades) -> Mask:
    """Whether the page says which position it is in."""
    if not trades.position.known.any():
        return trades.position.known
    return np.array([*map(names_a_position, trades.position.names), False])[trades.position.codes]


def _in_same_markets(pages: Trades, new: Trades) -> Trades:
    """Those that could be legs beside the new pages: near them in time, and in an underlying with several contracts."""
    underlyings = np.zeros(len(pages.underlying.vocabulary.value_of), bool)
    underlyings[new.underlying.values] = True
    pages = pages[underlyings[pages.underlying.values]]
    if not pages.derivative.known.any():
        return pages[:0]
    last = np.where(pages.status.matches("open"), np.inf, pages.time)
    latest = np.inf if new.status.matches("open").any() else new.time.max()
    near = pages[(last >= new.began.min() - DELIVERY) & (pages.began <= latest + DELIVERY)]
    if len(near.contract.names) <= len(near.underlying.names):
        return near[:0]
    near = near[np.isin(near.underlying.codes, near.underlying.codes[near.derivative.known])]
    return near[~by_hand(near) & ~near.status.matches("hold")]


def _fills(pages: Trades) -> _Fills:
    market = (pages.underlying.codes * (len(pages) + 1) + pages.account.codes + 1) * len(pages) + pages.currency.codes
    plain, steps = np.flatnonzero(~pages.stepped), pages.steps
    page = np.concatenate((plain, plain, steps.trade))
    at = np.unique(market, return_inverse=True)[1][page].astype(float) * APART
    at += np.concatenate((pages.began[plain], pages.time[plain], steps.time)).round()
    price = np.concatenate((pages.entry_price[plain], pages.exit_price[plain], steps.price))
    page = page[order := np.argsort(at, kind="stable")]
    option = pages.derivative.matches("option")
    return _Fills(pages.slots[page], at[order], price[order], pages.contract.codes[page], option[page])


def _in_one_order(fills: _Fills, first_new: int) -> Iterator[tuple[int, int]]:
    """The pages with fills in different contracts at about one time."""
    new = np.flatnonzero(fills.slot >= first_new)
    starts = np.searchsorted(fills.at, fills.at[new] - ONE_TELLING - 1)
    ends = np.searchsorted(fills.at, fills.at[new] + ONE_TELLING + 1, side="right")
    changes = np.cumsum(np.diff(fills.contract, prepend=0) != 0)
    mixed = changes[ends - 1] != changes[starts]
    slots, contracts = fills.slot.tolist(), fills.contract.tolist()
    for fill, start, end in zip(new[mixed].tolist(), starts[mixed].tolist(), ends[mixed].tolist(), strict=True):
        for other in range(start, end):
            if contracts[other] != contracts[fill] and slots[other] < slots[fill]:
                yield slots[other], slots[fill]


def _deliveries(fills: _Fills, first_new: int, columns: Columns) -> Iterator[tuple[int, int]]:
    """Options that left at no price, with the pages that traded their underlying at the strike about then."""
    shares = np.flatnonzero(~fills.is_option)
    removals = np.flatnonzero(fills.is_option & (fills.price == 0))
    starts, ends = (np.searchsorted(fills.at[shares], fills.at[removals] + way * (DELIVERY + 1)) for way in (-1, 1))
    for removal, start, end in zip(
        *(values[ends > starts].tolist() for values in (removals, starts, ends)), strict=True
    ):
        slot, near = int(fills.slot[removal]), shares[start:end]
        if option := Row.decoded(columns.rows[slot]).instrument.option:
            delivered = fills.slot[near[fills.price[near] == float(option.strike)]].tolist()
            yield from ((slot, other) for other in delivered if max(slot, other) >= first_new)
