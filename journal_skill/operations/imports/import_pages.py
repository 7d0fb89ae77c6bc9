"""Bringing trade pages in line with what is now known from files and brokers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...importers.reconcile import find_twins, merge_with_page
from ...importers.reconcile.build_trades import BuiltTrade, Rebuilt
from ...importers.reconcile.plan_pages import plan_pages
from ...model.errors import invalid
from ...model.names import digest, safe_name, wikilink
from ...model.statement import SECOND_HAND
from ...model.trade import Trade
from ...store import paths
from ...store.index import import_queries, text_index
from ...store.index.index import LARGEST_PAGE
from ...store.pages import trade_page
from ...store.pages.page import newline_of, set_properties
from ..context import Context
from ..trades import trade_pages
from ..trades.trade_pages import Stored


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
    """`pages` gives the page ids by anchor, and `keys` are the entries that the file speaks of."""
    plan = plan_pages(change, pages, import_queries.trade_ids(ctx.store.index), keys)
    writer = _PageWriter(ctx, pages, plan.fresh, PageChanges(unchanged=plan.unchanged))
    for old, new in plan.revised:
        writer.revise(old, new)
    writer.place(plan.imported, plan.deleted)
    for old, successor in plan.ended:
        writer.end(old, successor)
    return writer.finish()


class _PageWriter:
    def __init__(self, ctx: Context, pages: dict[str, str], fresh: list[BuiltTrade], outcome: PageChanges) -> None:
        self.ctx, self.pages, self.outcome = ctx, pages, outcome
        self.fresh = list(fresh)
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
                from_broker = new.kind not in SECOND_HAND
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


def _as_imported(ctx: Context, stored: Stored, matched: BuiltTrade) -> str:
    page = stored.trade
    text = trade_page.render(replace(matched.trade, id=page.id, ticker=page.ticker, source=page.source), ctx.zone)
    return text.replace("\n", newline_of(stored.text))


def _is_linked(ctx: Context, stored: Stored) -> bool:
    return not set(text_index.backlinks(ctx.store.index, stored.path)[0]) <= {paths.INDEX}


def _twins(ctx: Context, fresh: list[BuiltTrade], imported: dict[str, str]) -> dict[str, str]:
    """`imported` gives the kind of each page that an import has made."""
    kinds = {new.kind for new in fresh}
    recorded = import_queries.recorded_trades(
        ctx.store.index, find_twins.earliest(fresh), lambda id: imported.get(id) not in kinds
    )
    return find_twins.twins(fresh, recorded)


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
