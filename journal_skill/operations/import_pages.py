"""Bringing trade pages in line with what is now known from files and brokers."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import orjson

from ..model import reconciling
from ..model.matching import Matched
from ..model.names import digest, wikilink
from ..model.row import Row
from ..model.trade import Trade
from ..model.values import DAY
from ..store import paths, text_index, trade_page
from ..store.page import set_properties
from . import trade_pages
from .context import Context
from .trade_pages import Stored

SHEET = "spreadsheet"
NEAREST = 200


@dataclass
class Outcome:
    changes: dict[str, str | None] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    """By anchor, each page id that the log does not have yet."""
    imported: int = 0
    updated: int = 0
    unchanged: int = 0
    joined: list[str] = field(default_factory=list)
    """The ids of trades that had been recorded some other way."""


def reconcile(
    ctx: Context, before: list[Matched], after: list[Matched], pages: dict[str, str], keys: set[str]
) -> Outcome:
    """`pages` gives the page ids of `before`, and `keys` are the entries that the file speaks of."""
    index, outcome = ctx.store.index, Outcome()
    before = [old for old in before if index.trade_path(pages.get(old.anchor, ""))]
    after = [new for new in after if new.has_result]
    bases = _bases(before, after)
    writes: list[tuple[Trade, Stored | None]] = []
    fresh: list[Matched] = []
    gone: dict[str, Stored] = {}

    def write(new: Matched, trade: Trade, stored: Stored | None) -> None:
        writes.append((trade, stored))
        if pages.get(new.anchor) != trade.id:
            outcome.pages[new.anchor] = trade.id

    for new in after:
        old, spoken_of = bases.get(new.anchor), not keys.isdisjoint(new.keys)
        if old is None:
            fresh += [new] if spoken_of or new.anchor not in pages else []
        elif old.anchor == new.anchor and _same(old.trade, new.trade):
            outcome.unchanged += spoken_of
        else:
            stored = trade_pages.require(ctx, pages[old.anchor])
            if new.trade.id != old.trade.id == stored.trade.id and _untouched(ctx, stored, old):
                gone[stored.path] = stored
                fresh.append(new)
            else:
                write(new, reconciling.revised(old.trade, new.trade, stored.trade), stored)
    renamed = len(gone)
    continued = {old.anchor for old in bases.values()}
    ended = [(old, trade_pages.require(ctx, pages[old.anchor])) for old in before if old.anchor not in continued]
    gone |= {stored.path: stored for old, stored in ended if _untouched(ctx, stored, old)}
    twins = _twins(ctx, fresh, {pages[old.anchor]: old for old in before})
    taken: set[str] = set()
    for new in fresh:
        if twin := twins.get(new.anchor):
            stored = trade_pages.require(ctx, twin)
            from_broker = bool(new.trade.fills) or new.origin.format != SHEET
            write(new, reconciling.joined(stored.trade, new.trade, from_broker=from_broker), stored)
            outcome.joined.append(twin)
        else:
            write(new, replace(new.trade, id=_free_id(ctx, new.trade.id, taken)), None)
    changes, placed = trade_pages.staged(ctx, _counted(ctx, writes))
    outcome.changes = {**dict.fromkeys(gone), **changes}
    successors = {key: pages.get(new.anchor) for new in after for key in new.keys} if ended else {}
    successors |= {
        k: outcome.pages[new.anchor] for new in after if ended and new.anchor in outcome.pages for k in new.keys
    }
    for old, stored in ended:
        if stored.path not in gone:
            outcome.changes[stored.path] = _as_note(stored, successors.get(old.keys[0]))
    revised = [path in changes for (_, stored), path in zip(writes, placed, strict=True) if stored]
    outcome.imported = max(len(writes) - len(revised) - renamed, 0)
    outcome.updated = sum(revised) + renamed
    outcome.unchanged += len(revised) - sum(revised)
    return outcome


def _bases(before: list[Matched], after: list[Matched]) -> dict[str, Matched]:
    """By anchor, the earlier trade that each continues: the one with its anchor, else with one of its
    entries, and if possible of its direction."""
    free = {old.anchor: old for old in before}
    bases = {new.anchor: free.pop(new.anchor) for new in after if new.anchor in free}
    holders: dict[str, list[Matched]] = defaultdict(list)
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


def _same(old: Trade, new: Trade) -> bool:
    return old == new or old == replace(new, source=old.source)


def _untouched(ctx: Context, stored: Stored, old: Matched) -> bool:
    """Whether the page is just as it was imported and nothing links to it, so that nothing goes with it."""
    page = stored.trade
    written = trade_page.render(replace(old.trade, id=page.id, ticker=page.ticker, source=page.source), ctx.zone)
    if written != stored.text.replace("\r\n", "\n"):
        return False
    return set(text_index.backlinks(ctx.store.index, stored.path)[0]) <= {paths.INDEX}


def _as_note(stored: Stored, successor: str | None) -> str:
    """Its fills now belong to another trade. What people wrote on it stays, and it no longer counts."""
    return set_properties(stored.text, {"type": "note", "merged_into": successor and wikilink(successor)}, stored.path)


def _twins(ctx: Context, fresh: list[Matched], imported: dict[str, Matched]) -> dict[str, str]:
    """By anchor, the id of the page on which a trade was recorded some other way. The closest pair first."""
    wanted = {reconciling.family(symbol) for symbol in {new.trade.symbol for new in fresh}}
    kinds = {_kind(new) for new in fresh}
    timelines: dict[str, list[tuple[float, Row]]] = defaultdict(list)
    for id, encoded in (
        ctx.store.index.db.execute("SELECT trade_id, row FROM files WHERE trade_id IS NOT NULL") if fresh else ()
    ):
        if id not in imported or _kind(imported[id]) not in kinds:
            row = orjson.loads(encoded)
            if (name := reconciling.family(row["symbol"])) in wanted:
                timelines[name] += [(at, row) for at in {row["_began"], row["_at"]}]
    for timeline in timelines.values():
        timeline.sort(key=lambda point: point[0])
    pairs = []
    for new in fresh if timelines else ():
        for row in _around(timelines[reconciling.family(new.trade.symbol)], new.trade):
            if (gap := reconciling.distance(row, new.trade)) is not None:
                pairs.append((gap, new.trade.began.timestamp(), new.anchor, row["id"]))
    twins: dict[str, str] = {}
    used = set()
    for _, _, anchor, id in sorted(pairs):
        if anchor not in twins and id not in used:
            twins[anchor] = id
            used.add(id)
    return twins


def _kind(matched: Matched) -> str:
    """Within one kind, what a file repeats has been found already, entry by entry."""
    return "fills" if matched.trade.fills else matched.origin.format


def _around(timeline: list[tuple[float, Row]], trade: Trade) -> Iterator[Row]:
    for at in {moment.timestamp() for moment in (trade.opened, trade.closed) if moment}:
        first, middle = (bisect_left(timeline, t, key=lambda point: point[0]) for t in (at - DAY, at))
        last = bisect_right(timeline, at + DAY, key=lambda point: point[0])
        yield from (row for _, row in timeline[max(first, middle - NEAREST) : min(last, middle + NEAREST)])


def _free_id(ctx: Context, wanted: str, taken: set[str]) -> str:
    """Two sheets may both count from 1, and two trades may begin alike."""
    id, salt = wanted, wanted
    while id in taken or trade_pages.load(ctx, id):
        salt = digest(salt) if id == wanted else digest(f"{salt}{len(taken)}")
        id = f"{wanted}-{salt}"
    taken.add(id)
    return id


def _counted(ctx: Context, writes: list[tuple[Trade, Stored | None]]) -> Iterator[tuple[Trade, Stored | None]]:
    for done, write in enumerate(writes):
        if done % 500 == 0:
            ctx.progress("Writing trades", done, len(writes))
        yield write
