"""Which trades need a new page, which change the one they have, and which have become part of another."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ...model.trade import Trade
from . import same_trade
from .build_trades import FILLS, BuiltTrade, Rebuilt


class PagePlan(NamedTuple):
    fresh: list[BuiltTrade]
    revised: list[tuple[BuiltTrade, BuiltTrade]]
    """Each as it was, and as it is now."""
    ended: list[tuple[BuiltTrade, str]]
    """Each with the anchor of the trade that has its fills now."""
    unchanged: int
    deleted: set[str]
    """The anchors of trades whose pages someone has deleted. They stay so."""
    imported: dict[str, set[str]]
    """By the id of each page that an import has made, the kinds of import that are on it."""
    shared: dict[str, BuiltTrade | None]
    """By the id of an ended trade's page, a trade of another kind that is on it still. None: one that is settled."""


def plan_pages(
    change: Rebuilt,
    pages: Mapping[str, str],
    existing: set[str],
    keys: set[str],
    worked_on: Callable[[BuiltTrade], bool],
) -> PagePlan:
    """`pages` gives the page ids by anchor, `existing` are those of them that are in the journal,
    and `keys` are the entries that the file speaks of."""
    before, deleted = _with_pages(change.before.trades, pages, existing)
    after = [new for new in change.after.trades if new.has_result]
    bases = _bases(before, after)
    _keep_notes_on_trades(bases, before, after, worked_on)
    fresh, revised, unchanged = [], [], 0
    for new in after:
        old, spoken_of = bases.get(new.anchor), not keys.isdisjoint(new.keys)
        if old is None:
            fresh += [new] if spoken_of or new.anchor not in deleted else []
        elif old.anchor == new.anchor and _same(old.trade, new.trade):
            unchanged += spoken_of
        else:
            revised.append((old, new))
    ended = _ended(before, after, bases)
    staying: dict[str, BuiltTrade | None] = {pages[anchor]: None for anchor in change.settled if anchor in pages}
    imported = defaultdict(set, {id: {FILLS} for id in staying})
    for old in before:
        imported[pages[old.anchor]].add(old.kind)
    staying |= {pages[bases[new.anchor].anchor]: new for new in after if ended and new.anchor in bases}
    shared = {id: staying[id] for old, _ in ended if (id := pages[old.anchor]) in staying}
    return PagePlan(fresh, revised, ended, unchanged, deleted, imported, shared)


def _with_pages(
    trades: list[BuiltTrade], pages: Mapping[str, str], existing: set[str]
) -> tuple[list[BuiltTrade], set[str]]:
    """Those that have a page, and the anchors of those that had one."""
    placed = [old for old in trades if old.has_result and old.anchor in pages]
    gone = {old.anchor for old in placed if pages[old.anchor] not in existing}
    return [old for old in placed if old.anchor not in gone], gone


def _bases(before: list[BuiltTrade], after: list[BuiltTrade]) -> dict[str, BuiltTrade]:
    """By anchor, the earlier trade that each continues: the one with its anchor, else with one of its
    entries, and if possible of its direction."""
    free = {old.anchor: old for old in before}
    bases = {new.anchor: free.pop(new.anchor) for new in after if new.anchor in free}
    holders: dict[str, list[BuiltTrade]] = defaultdict(list)
    for old in free.values():
        for key in old.keys:
            holders[key].append(old)
    for strict in (True, False) if holders else ():
        for new in after:
            for old in (old for key in new.keys for old in holders.get(key, ())):
                fits = not strict or old.trade.direction == new.trade.direction
                if fits and new.anchor not in bases and old.anchor in free:
                    bases[new.anchor] = free.pop(old.anchor)
    return bases


def _keep_notes_on_trades(
    bases: dict[str, BuiltTrade],
    before: list[BuiltTrade],
    after: list[BuiltTrade],
    worked_on: Callable[[BuiltTrade], bool],
) -> None:
    """A trade that has lost all its entries may be there still, from others: booked again, or imported twice.
    It then has the page that people worked on."""
    lost = {old.anchor: old for old, successor in _ended(before, after, bases) if not successor}
    if not lost:
        return
    noted = {anchor: old.trade for anchor, old in lost.items() if worked_on(old)}
    for candidates in ([new for new in after if new.anchor not in bases], after):
        trades = {new.anchor: new for new in candidates}
        for anchor, was in same_trade.pairs(noted, {a: new.trade for a, new in trades.items()}).items():
            base, old = bases.get(anchor), lost[was]
            double = base and (base.kind, base.trade.account) == (old.kind, old.trade.account) and not worked_on(base)
            if base is None or (double and base.origin.digest != old.origin.digest):
                bases[anchor] = old
                del noted[was]


def _ended(
    before: list[BuiltTrade], after: list[BuiltTrade], bases: dict[str, BuiltTrade]
) -> list[tuple[BuiltTrade, str]]:
    continued = {old.anchor for old in bases.values()}
    ended = [old for old in before if old.anchor not in continued]
    holders = {key: new.anchor for new in after for key in new.keys} if ended else {}
    return [(old, next((holders[key] for key in old.keys if key in holders), "")) for old in ended]


def _same(old: Trade, new: Trade) -> bool:
    return old == new or old == replace(new, source=old.source)
