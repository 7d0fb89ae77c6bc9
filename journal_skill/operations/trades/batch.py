"""Changes to some trades, with their legs and copies, as one commit."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, NotRequired

from ...model.errors import JournalError, invalid
from ...model.trade import PROSE, Details, Trade
from ...model.trade_edits.apply import edited, same_figures, worked_through
from ...model.trade_edits.change import Change, check_ranges, edits_of, shared_with
from ...model.trade_edits.edits import MoveStop
from ...model.trade_edits.slips import refuse_slipped_digit
from ...store.writing.writer import Committed
from ..accounts.misspelt import refuse_misspelt_account
from ..arguments import page_names
from ..context import Context
from ..reports.selection import relatives
from . import trade_pages
from .arguments import FIELD_OF, as_code, as_link, as_properties, as_prose, as_tags, not_future
from .commit_messages import subject_of_many
from .pricing import pricing
from .saving import STOP_MOVED, Figures, figures, kept_pnl_note
from .trade_pages import Stored

MOST_LISTED = 20
KEPT_BY_THE_TOOLS = {"id", "type", "ticker", "source", "realised_pnl", "fills"}


class Result(Figures):
    trade_id: str


class Edited(Committed):
    updated: int
    """The pages that changed."""
    unchanged: int
    legs_and_copies: NotRequired[int]
    """Those of `updated` that were not asked for by id or by filter."""
    results: NotRequired[list[Result]]
    """Of the first trades whose figures changed."""
    note: NotRequired[str]


class Asked(NamedTuple):
    trade_id: str
    change: Change


def commit_changes(ctx: Context, asked: list[Asked]) -> Edited:
    batch = _Batch(ctx)
    named = [batch.load(id) for id in dict.fromkeys(each.trade_id for each in asked)]
    related = relatives(ctx, [stored.trade.id for stored in named])
    for id, change in asked:
        for other in related.get(id, ()):
            batch.apply(other, shared_with(batch.load(other).trade, change))
    for id, change in asked:  # last, so that what is said of a trade outranks what is said of its other legs
        batch.apply(id, change)
    return batch.commit(named)


def as_change(
    ctx: Context,
    properties: Mapping[str, Any] | None,
    add_tags: Iterable[str] | None,
    remove_tags: Iterable[str] | None,
    reflection: str | None,
) -> Change:
    named = {FIELD_OF.get(name, name): value for name, value in page_names({"properties": properties or {}}).items()}
    if kept := named.keys() & KEPT_BY_THE_TOOLS:
        raise invalid(f"{min(kept)} is kept by the tools, and cannot be set among properties.")
    if worded := named.keys() & {"tags", *PROSE}:
        raise invalid(f"{min(worded)} is no property. Use add_tags, remove_tags or reflection.")
    removed = frozenset(name for name, value in named.items() if value in (None, "", []))
    values = _values(ctx, {name: value for name, value in named.items() if name not in removed})
    values = replace(values, tags=as_tags(add_tags or ()), reflection=as_prose(reflection or ""))
    return Change(values=values, removed=removed, remove_tags=as_tags(remove_tags or ()))


def _values(ctx: Context, properties: Mapping[str, object]) -> Details:
    said = as_properties(ctx, properties)
    check_ranges(said)
    return replace(
        said,
        symbol=said.symbol and as_code(said.symbol),
        thesis=said.thesis and as_link(ctx, said.thesis),
        opened=said.opened and not_future(ctx, said.opened, "opened"),
        closed=said.closed and not_future(ctx, said.closed, "closed"),
    )


def refusal(trade_id: str, error: JournalError) -> JournalError:
    return JournalError(error.reason, f"{trade_id}: {error} No trade was changed.")


class _Batch:
    """The trades as the changes so far leave them. Nothing is written before `commit`."""

    def __init__(self, ctx: Context) -> None:
        self._ctx, self._pricing = ctx, pricing(ctx)
        self._stored: dict[str, Stored] = {}
        self._trades: dict[str, Trade] = {}
        self._notes: dict[str, str] = {}

    def load(self, id: str) -> Stored:
        if id not in self._stored:
            self._stored[id] = trade_pages.require(self._ctx, id)
            self._trades[id] = self._stored[id].trade
        return self._stored[id]

    def apply(self, id: str, change: Change) -> None:
        if change == Change():
            return
        old = self._trades[id]
        try:
            edits = edits_of(change, old, self._ctx.now, self._ctx.zone)
            new = edited(old, edits, self._pricing)
            refuse_misspelt_account(self._ctx, new, old)
            refuse_slipped_digit(new, old, pnl_told=change.values.pnl is not None)
            self._trades[id] = worked_through(old, new, multiplier_stated=change.values.multiplier is not None)
        except JournalError as error:
            raise refusal(id, error) from None
        if any(isinstance(edit, MoveStop) for edit in edits):
            self._notes[id] = STOP_MOVED
        elif not same_figures(old, new) and (note := kept_pnl_note(new)):
            self._notes[id] = note

    def commit(self, named: list[Stored]) -> Edited:
        ctx = self._ctx
        pairs = [(new, self._stored[id]) for id, new in self._trades.items() if new != self._stored[id].trade]
        pages, _ = trade_pages.staged(ctx, pairs)
        changed = [(stored.trade, new) for new, stored in pairs if stored.path in pages]
        untouched = sum(stored.path not in pages for stored in named)
        reply = Edited(updated=len(changed), unchanged=untouched, committed=False, commit=None)
        if not changed:
            return {**reply, "note": "These trades are so already." if named else "No trade matches."}
        if others := len(changed) - (len(named) - untouched):
            reply["legs_and_copies"] = others
        if results := [new for old, new in changed if not same_figures(old, new)][:MOST_LISTED]:
            reply["results"] = [{"trade_id": new.id, **figures(ctx, new)} for new in results]
        if self._notes:
            reply["note"] = " ".join(f"{id}: {note}" for id, note in list(self._notes.items())[:3])
        message = subject_of_many(changed, ctx.settings.base_currency, ctx.zone)
        return {**reply, **ctx.commit(message, pages).reply()}
