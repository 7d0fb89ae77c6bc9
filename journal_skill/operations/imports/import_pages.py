"""Bringing trade pages in line with what is now known from files and brokers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...importers.reconcile import find_twins, merge_with_page
from ...importers.reconcile.build_trades import BuiltTrade, Rebuilt
from ...importers.reconcile.plan_pages import PagePlan, plan_pages
from ...model.errors import invalid
from ...model.imports.imported import ImportLog
from ...model.names import digest
from ...model.row import Row
from ...model.statement import SECOND_HAND
from ...model.trade import Trade
from ...store.index import import_queries
from ...store.index.index import LARGEST_PAGE
from ..context import Context
from ..trades import trade_pages
from ..trades.trade_pages import Stored
from . import kept_pages
from .kept_pages import as_imported, in_currency, is_linked, is_untouched, is_worked_on
from .unnamed_currency import UnnamedCurrency


@dataclass
class PageChanges:
    changes: dict[str, str | None] = field(default_factory=dict)
    imported: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    joined: list[str] = field(default_factory=list)
    """The ids of trades that had been recorded some other way."""
    deleted: list[str] = field(default_factory=list)
    """The ids of the file's trades whose pages someone has deleted."""
    kept: list[str] = field(default_factory=list)
    """The paths of pages whose trade has gone, and which stay as notes."""
    revived: list[str] = field(default_factory=list)
    """The ids of such pages whose trade is back."""


def reconcile(
    ctx: Context,
    change: Rebuilt,
    log: ImportLog,
    added: ImportLog,
    keys: set[str],
    currency: UnnamedCurrency | None = None,
) -> PageChanges:
    """`keys` are the entries that the file speaks of. What the log must know of the pages is put into `added`."""

    def worked_on(old: BuiltTrade) -> bool:
        return is_worked_on(ctx, trade_pages.require(ctx, log.pages[old.anchor]), old.trade)

    placed = (log.pages[old.anchor] for old in change.before.trades if old.anchor in log.pages)
    plan = plan_pages(change, log.pages, import_queries.trade_ids(ctx.store.index, placed), keys, worked_on)
    writer = _PageWriter(ctx, log, added, plan, currency or UnnamedCurrency(ctx, change.after.trades))
    twins = writer.twins()
    for old, new in plan.revised:
        writer.revise(old, new, meets_twin=new.anchor in twins)
    writer.place(twins)
    for old, successor in writer.ended:
        writer.end(old, successor)
    return writer.finish()


class _PageWriter:
    def __init__(
        self, ctx: Context, log: ImportLog, added: ImportLog, plan: PagePlan, currency: UnnamedCurrency
    ) -> None:
        self.ctx, self.log, self.added, self.plan, self.currency = ctx, log, added, plan, currency
        self.outcome = PageChanges(unchanged=plan.unchanged)
        self.fresh = list(plan.fresh)
        """Trades that need a page."""
        self.ended = list(plan.ended)
        self._writes: list[tuple[Trade, Stored | None]] = []
        self._renamed: set[str] = set()
        self._tickers: set[str | None] = set()
        """Of the pages that go, or change their symbol."""

    def twins(self) -> dict[str, str]:
        """By anchor, the page on which a trade was recorded some other way. A correction may bring one to light."""
        unmatched = (pair for pair in self.plan.revised if self.log.pages[pair[0].anchor] not in self.log.told)
        seeking = [*self.fresh, *(new for old, new in unmatched if merge_with_page.is_corrected(old.trade, new.trade))]
        if not seeking:
            return {}
        kinds = {new.kind for new in seeking}
        beside = import_queries.trades_during(self.ctx.store.index, find_twins.reach(seeking))
        recorded = (Row.decoded(row) for id, row in beside if kinds.isdisjoint(self.plan.imported.get(id, ())))
        return find_twins.twins(seeking, recorded)

    def revise(self, old: BuiltTrade, new: BuiltTrade, *, meets_twin: bool) -> None:
        """A page that nobody has worked on is written anew, as it would be had all files come at once."""
        ctx, outcome = self.ctx, self.outcome
        stored = trade_pages.require(ctx, self.log.pages[old.anchor])
        untouched = is_untouched(ctx, stored, old.trade) and stored.trade.id not in self.log.told_exits
        if new.trade.symbol != old.trade.symbol:
            self._tickers.add(stored.trade.ticker)
        new = new._replace(trade=self._with_currency(old.trade, new.trade, stored.trade))
        if meets_twin:
            self.fresh.append(new)
            self.ended.append((old, new.anchor))
        elif untouched and new.trade.id == stored.trade.id and new.trade.symbol == old.trade.symbol:
            self._link(new, stored.trade.id)
            if (text := as_imported(ctx, stored, new.trade)) != stored.text:
                outcome.changes[stored.path] = text
            outcome.updated += text != stored.text
            outcome.unchanged += text == stored.text
        elif untouched and new.trade.id != old.trade.id == stored.trade.id and not is_linked(ctx, stored):
            outcome.changes[stored.path] = None
            self._renamed.add(new.anchor)
            self.fresh.append(new)
        else:
            self._write(new, self._revised(old.trade, new.trade, stored.trade), stored)

    def _with_currency(self, base: Trade, new: Trade, page: Trade) -> Trade:
        """A file that names none stays in what it was taken to be in before."""
        if not base.currency and (page.currency or page.has_money):
            return in_currency(new, page.currency)
        return self.currency.settled(new)

    def _revised(self, base: Trade, new: Trade, page: Trade) -> Trade:
        """An exit that was told gives way to the broker's, and is back if that goes."""
        if (base.status, page.status, new.status) == ("open", "closed", "closed"):
            self.added.told_exits[page.id] = merge_with_page.figures_of(page)
        new = self._with_currency(base, new, page)
        trade = merge_with_page.revised(in_currency(base, page.currency), new, page)
        if (base.status, new.status) == ("closed", "open") and (told := self.log.told_exits.get(page.id)):
            return merge_with_page.with_figures(trade, told)
        return trade

    def place(self, twins: dict[str, str]) -> None:
        """Give each fresh trade the page on which it was recorded some other way, the one that it once had, or a
        new one."""
        unplaced = [new for new in self.fresh if new.anchor not in twins]
        kept = kept_pages.of_trades(self.ctx, self.log, unplaced)
        taken: set[str] = set()
        for new in self.fresh:
            if twin := twins.get(new.anchor):
                self._join(new, trade_pages.require(self.ctx, twin))
            elif stored := kept.get(new.anchor):
                page = replace(stored.trade, source=None) if stored.trade.imported else stored.trade
                self.outcome.changes[stored.path] = stored.text
                self._write(new, self._revised(self.log.kept[page.id], new.trade, page), stored)
                self.outcome.revived.append(page.id)
            elif new.anchor in self.plan.deleted:
                self.outcome.deleted.append(self.log.pages[new.anchor])
            else:
                trade = self.currency.settled(new.trade)
                self._write(new, replace(trade, id=_free_id(self.ctx, trade.id, taken)), None)
                self.outcome.updated += new.anchor in self._renamed
                self.outcome.imported += new.anchor not in self._renamed

    def _join(self, new: BuiltTrade, stored: Stored) -> None:
        page, from_broker = stored.trade, new.kind not in SECOND_HAND
        self._write(new, merge_with_page.joined(page, new.trade, from_broker=from_broker), stored)
        self.outcome.joined.append(page.id)
        if not page.imported:
            self.added.told[page.id] = merge_with_page.figures_of(page)

    def end(self, old: BuiltTrade, successor: str) -> None:
        """Its fills have gone, or belong to another trade. The page stays a trade if that was also recorded some
        other way, and as a note if people wrote on it."""
        ctx, id = self.ctx, self.log.pages[old.anchor]
        stored = trade_pages.require(ctx, id)
        if id in self.plan.shared:
            if (other := self.plan.shared[id]) and old.trade.fills:
                self._writes.append((merge_with_page.without_import(old.trade, other.trade, stored.trade), stored))
        elif (told := self.log.told.get(id)) and not successor:
            self._writes.append((merge_with_page.without_import(old.trade, told, stored.trade), stored))
        elif is_worked_on(ctx, stored, old.trade):
            merged_into = self.added.pages.get(successor) or self.log.pages.get(successor)
            self.outcome.changes[stored.path] = kept_pages.as_note(stored, merged_into)
            self.outcome.kept.append(stored.path)
            self.outcome.removed += 1
            self.added.kept[id] = old.trade
        else:
            self.outcome.changes[stored.path] = None
            self.outcome.removed += 1
            self._tickers.add(stored.trade.ticker)

    def finish(self) -> PageChanges:
        outcome = self.outcome
        changes, placed = trade_pages.staged(self.ctx, _counted(self.ctx, self._writes))
        outcome.changes |= changes
        revised = [path in outcome.changes for (_, stored), path in zip(self._writes, placed, strict=True) if stored]
        for path, text in outcome.changes.items():
            if text and len(text) > LARGEST_PAGE:
                raise invalid(f"{path} would have more fills than a page can hold. Import its orders, not its fills.")
        outcome.changes |= dict.fromkeys(kept_pages.unused_tickers(self.ctx, self._tickers, outcome.changes))
        outcome.updated += sum(revised)
        outcome.unchanged += len(revised) - sum(revised)
        return outcome

    def _write(self, new: BuiltTrade, trade: Trade, stored: Stored | None) -> None:
        self._writes.append((trade, stored))
        self._link(new, trade.id)

    def _link(self, new: BuiltTrade, id: str) -> None:
        if self.log.pages.get(new.anchor) != id:
            self.added.pages[new.anchor] = id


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
