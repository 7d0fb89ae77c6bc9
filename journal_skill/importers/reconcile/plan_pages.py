"""Which trades need a new page, which change the one they have, and which have become part of another."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from ...model.trade import Trade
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
    imported: dict[str, str]
    """By the id of each page that an import has made, its kind."""


def plan_pages(change: Rebuilt, pages: dict[str, str], existing: set[str], keys: set[str]) -> PagePlan:
    """`pages` gives the page ids by anchor, `existing` are the ids in the journal, and `keys` are the entries that
    the file speaks of."""
    before, deleted = _with_pages(change.before.trades, pages, existing)
    after = [new for new in change.after.trades if new.has_result]
    bases = _bases(before, after)
    fresh, revised, unchanged = [], [], 0
    for new in after:
        old, spoken_of = bases.get(new.anchor), not keys.isdisjoint(new.keys)
        if old is None:
            fresh += [new] if spoken_of or new.anchor not in deleted else []
        elif old.anchor == new.anchor and _same(old.trade, new.trade):
            unchanged += spoken_of
        else:
            revised.append((old, new))
    imported = {pages[anchor]: FILLS for anchor in change.settled if anchor in pages}
    imported |= {pages[old.anchor]: old.kind for old in before}
    return PagePlan(fresh, revised, _ended(before, after, bases), unchanged, deleted, imported)


def _with_pages(
    trades: list[BuiltTrade], pages: dict[str, str], existing: set[str]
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


def _ended(
    before: list[BuiltTrade], after: list[BuiltTrade], bases: dict[str, BuiltTrade]
) -> list[tuple[BuiltTrade, str]]:
    continued = {old.anchor for old in bases.values()}
    ended = [old for old in before if old.anchor not in continued]
    holders = {key: new.anchor for new in after for key in new.keys} if ended else {}
    return [(old, holders.get(old.keys[0], "")) for old in ended]


def _same(old: Trade, new: Trade) -> bool:
    return old == new or old == replace(new, source=old.source)
