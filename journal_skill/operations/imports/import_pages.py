"""Bringing trade pages in line with what is now known from files and brokers."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...importers.reconcile import merge_with_page
from ...importers.reconcile.build_trades import BuiltTrade, Rebuilt
from ...model.errors import invalid
from ...model.instruments.instrument import instrument
from ...model.names import digest, safe_name, wikilink
from ...model.row import Row
from ...model.trade import Trade
from ...model.values import DAY
from ...store import paths
from ...store.index import text_index
from ...store.index.index import LARGEST_PAGE
from ...store.pages import trade_page
from ...store.pages.page import newline_of, set_properties
from ..context import Context
from ..trades import trade_pages
from ..trades.trade_pages import Stored

SHEET, FILLS = "spreadsheet", "fills"
NEAREST = 200


@dataclass
class PageChanges:
    changes: dict[str, str | None] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    """By anchor, each page id that the log does not have yet."""
    imported: int = 0
    updated: int = 0
    unchanged: int = 0
    joined: list[str] = field(default_factory=list)
    """The ids of trades that had been recorded some other way."""
    deleted: list[str] = field(default_factory=list)
    """The ids of the file's trades whose pages someone has deleted."""


def reconcile(ctx: Context, change: Rebuilt, pages: dict[str, str], keys: set[str]) -> PageChanges:
    """`pages` gives the page ids by anchor, and `keys` are the entries that the file speaks of. A page
    that has been deleted stays so."""
    with_results = [old for old in change.before.trades if old.has_result]
    ids = {id for (id,) in ctx.store.index.rows("SELECT trade_id FROM files WHERE trade_id IS NOT NULL")}
    before = [old for old in with_results if pages.get(old.anchor) in ids]
    deleted = {old.anchor for old in with_results if old.anchor in pages and pages[old.anchor] not in ids}
    after = [new for new in change.after.trades if new.has_result]
    bases, plan = _bases(before, after), _PageWriter(ctx, pages)
    for new in after:
        old, spoken_of = bases.get(new.anchor), not keys.isdisjoint(new.keys)
        if old is None:
            plan.fresh += [new] if spoken_of or new.anchor not in deleted else []
        elif old.anchor == new.anchor and _same(old.trade, new.trade):
            plan.outcome.unchanged += spoken_of
        else:
            plan.revise(old, new)
    settled = {pages[anchor]: FILLS for anchor in change.settled if anchor in pages}
    plan.place(settled | {pages[old.anchor]: _kind(old) for old in before}, deleted)
    continued = {old.anchor for old in bases.values()}
    if ended := [old for old in before if old.anchor not in continued]:
        holders = {key: new.anchor for new in after for key in new.keys}
        for old in ended:
            plan.end(old, holders.get(old.keys[0], ""))
    return plan.finish()


class _PageWriter:
    def __init__(self, ctx: Context, pages: dict[str, str]) -> None:
        self.ctx, self.pages, self.outcome = ctx, pages, PageChanges()
        self.fresh: list[BuiltTrade] = []
        """Trades that need a page."""
        self._writes: list[tuple[Trade, Stored | None]] = []
        self._renamed: set[str] = set()

    def revise(self, old: BuiltTrade, new: BuiltTrade) -> None:
        """A page that nobody has worked on is written anew, as it would be had all files come at once."""
        ctx, outcome = self.ctx, self.outcome
        stored = trade_pages.require(ctx, self.pages[old.anchor])
        untouched = _as_imported(ctx, stored, old) == stored.text
        if untouched and new.trade.id == stored.trade.id and new.trade.symbol == old.trade.symbol:
            self._link(new, stored.trade.id)
            if (text := _as_imported(ctx, stored, new)) != stored.text:
                outcome.changes[stored.path] = text
            outcome.updated += text != stored.text
            outcome.unchanged += text == stored.text
        elif untouched and new.trade.id != old.trade.id == stored.trade.id and not _is_linked(ctx, stored):
            outcome.changes[stored.path] = None
            self._renamed.add(new.anchor)
            self.fresh.append(new)
        else:
            self._write(new, merge_with_page.revised(old.trade, new.trade, stored.trade), stored)

    def place(self, imported: dict[str, str], deleted: set[str]) -> None:
        """Give each fresh trade the page on which it was recorded some other way, or a new one."""
        twins = _twins(self.ctx, self.fresh, imported) if self.fresh else {}
        taken: set[str] = set()
        for new in self.fresh:
            if twin := twins.get(new.anchor):
                stored = trade_pages.require(self.ctx, twin)
                from_broker = bool(new.trade.fills) or new.origin.format != SHEET
                self._write(new, merge_with_page.joined(stored.trade, new.trade, from_broker=from_broker), stored)
                self.outcome.joined.append(twin)
            elif new.anchor in deleted:
                self.outcome.deleted.append(self.pages[new.anchor])
            else:
                self._write(new, replace(new.trade, id=_free_id(self.ctx, new.trade.id, taken)), None)
                self.outcome.updated += new.anchor in self._renamed
                self.outcome.imported += new.anchor not in self._renamed

    def end(self, old: BuiltTrade, successor: str) -> None:
        """Its fills now belong to another trade. If people wrote on its page, that stays, as a note."""
        stored, text = trade_pages.require(self.ctx, self.pages[old.anchor]), None
        if _as_imported(self.ctx, stored, old) != stored.text or _is_linked(self.ctx, stored):
            id = self.outcome.pages.get(successor) or self.pages.get(successor)
            note = {"type": "note", "merged_into": id and wikilink(safe_name(id))}
            text = set_properties(stored.text, note, stored.path)
        self.outcome.changes[stored.path] = text

    def finish(self) -> PageChanges:
        outcome = self.outcome
        changes, placed = trade_pages.staged(self.ctx, _counted(self.ctx, self._writes))
        revised = [path in changes for (_, stored), path in zip(self._writes, placed, strict=True) if stored]
        outcome.changes |= changes
        for path, text in outcome.changes.items():
            if text and len(text) > LARGEST_PAGE:
                raise invalid(f"{path} would have more fills than a page can hold. Import its orders, not its fills.")
        outcome.updated += sum(revised)
        outcome.unchanged += len(revised) - sum(revised)
        return outcome

    def _write(self, new: BuiltTrade, trade: Trade, stored: Stored | None) -> None:
        self._writes.append((trade, stored))
        self._link(new, trade.id)

    def _link(self, new: BuiltTrade, id: str) -> None:
        if self.pages.get(new.anchor) != id:
            self.outcome.pages[new.anchor] = id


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


def _same(old: Trade, new: Trade) -> bool:
    return old == new or old == replace(new, source=old.source)


def _as_imported(ctx: Context, stored: Stored, matched: BuiltTrade) -> str:
    page = stored.trade
    text = trade_page.render(replace(matched.trade, id=page.id, ticker=page.ticker, source=page.source), ctx.zone)
    return text.replace("\n", newline_of(stored.text))


def _is_linked(ctx: Context, stored: Stored) -> bool:
    return not set(text_index.backlinks(ctx.store.index, stored.path)[0]) <= {paths.INDEX}


def _twins(ctx: Context, fresh: list[BuiltTrade], imported: dict[str, str]) -> dict[str, str]:
    """By anchor, the id of the page on which a trade was recorded some other way. The closest pair first.
    `imported` gives the kind of each page that an import has made."""
    wanted = {instrument(symbol).family for symbol in {new.trade.symbol for new in fresh}}
    kinds = {_kind(new) for new in fresh}
    timelines: dict[str, list[tuple[float, Row]]] = defaultdict(list)
    sql = "SELECT trade_id, row FROM files WHERE trade_id IS NOT NULL AND (imported_at IS NULL OR imported_at >= ?)"
    for id, encoded in ctx.store.index.rows(sql, min(new.trade.began.timestamp() for new in fresh) - DAY):
        if imported.get(id) not in kinds:
            row = Row.decoded(encoded)
            if (name := instrument(row.symbol).family) in wanted:
                timelines[name] += [(at, row) for at in {row.began, row.time}]
    for timeline in timelines.values():
        timeline.sort(key=lambda point: point[0])
    pairs = []
    for new in fresh if timelines else ():
        for row in _around(timelines[instrument(new.trade.symbol).family], new.trade):
            if (gap := merge_with_page.distance(row, new.trade)) is not None:
                pairs.append((gap, new.trade.began.timestamp(), new.anchor, row.id))
    twins: dict[str, str] = {}
    used = set()
    for _, _, anchor, id in sorted(pairs):
        if anchor not in twins and id not in used:
            twins[anchor] = id
            used.add(id)
    return twins


def _kind(matched: BuiltTrade) -> str:
    """Within one kind, what a file repeats has been found already, entry by entry."""
    return FILLS if matched.trade.fills else matched.origin.format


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
