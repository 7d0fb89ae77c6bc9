"""Listing adjustments, moving them, and finding those in force."""

from dataclasses import replace
from typing import Annotated, NotRequired, TypedDict

from ...model.errors import JournalError, invalid
from ...model.names import fold
from ...model.rules.adjustment import Adjustment, Kind, Status
from ...model.rules.condition import by_field
from ...model.words import shortened
from ...store.pages import adjustment_page
from ...store.writing.writer import Committed
from ..arguments import Name
from ..context import Context
from ..registry import operation
from ..summaries import fitting
from .stored_rules import require_right_kinds, too_late, untestable

ROOM = 12_000
LISTED_FIRST = ("proposed", "approved", "applied", "retired", "rejected")


class ShownAdjustment(TypedDict):
    id: str
    path: str
    status: Status
    kind: Kind
    rule: str
    where: dict[str, str]
    evidence: str
    problem: NotRequired[str]


class Listed(TypedDict):
    adjustments: list[ShownAdjustment]
    note: NotRequired[str]


class Moved(Committed):
    adjustments: list[ShownAdjustment]


@operation(writes=True, destructive=True)
def review_adjustments(
    ctx: Context,
    id: Annotated[Name | None, "The one to move"] = None,
    status: Annotated[Status | None, "Where to move it; without id, a filter"] = None,
) -> Listed | Moved:
    """List the adjustments that reviews proposed, or move one when the trader says so. Only an applied one
    changes check_trade, and none raises size."""
    found = adjustments(ctx)
    if id is None:
        return _listed(ctx, [adjustment for adjustment in found if status in (None, adjustment.status)])
    chosen = _named(ctx, found, id)
    if status in (None, chosen.status):
        return Listed(adjustments=[_reviewed(ctx, chosen)])
    text = ctx.store.text(chosen.path) or ""
    moved = replace(chosen, status=status, history=(*chosen.history, (ctx.moment(None), status)))
    reviewed = _reviewed(ctx, moved)
    saved = ctx.commit(f"Mark {chosen.id} {status}", {chosen.path: adjustment_page.moved(text, moved)})
    return Moved(adjustments=[reviewed], **saved.reply())


def adjustments(ctx: Context) -> list[Adjustment]:
    """All of them. One that cannot be read is named in the reply."""
    index, found = ctx.store.index, []
    ctx.unreadable |= index.problems(under=adjustment_page.FOLDER)
    for page in index.under(adjustment_page.FOLDER):
        if adjustment_page.lacks_its_type(page.properties):
            ctx.unreadable[page.path] = "it is not applied. Give it `type: adjustment`."
    for page in index.of_type("adjustment"):
        try:
            adjustment = adjustment_page.read(page.properties, page.path, ctx.zone)
            require_right_kinds(ctx, adjustment.where)
            found.append(adjustment)
        except JournalError as error:
            ctx.unreadable[page.path] = error.message
    return found


def in_force(ctx: Context, as_of: str | None = None) -> list[Adjustment]:
    moment = ctx.moment(as_of)
    return [a for a in adjustments(ctx) if (a.status_at(moment) if as_of else a.status) == "applied"]


def why_it_cannot_fire(ctx: Context, adjustment: Adjustment) -> str | None:
    """Of one that is in force or awaits a decision."""
    if adjustment.status in ("rejected", "retired"):
        return None
    return too_late(adjustment.fields) or untestable(ctx, adjustment.where)


def shown(adjustment: Adjustment) -> ShownAdjustment:
    return {
        "id": adjustment.id,
        "path": adjustment.path,
        "status": adjustment.status,
        "kind": adjustment.kind,
        "rule": adjustment.rule,
        "where": by_field(adjustment.where),
        "evidence": shortened(adjustment.evidence, 400),
    }


def _reviewed(ctx: Context, adjustment: Adjustment) -> ShownAdjustment:
    reviewed = shown(adjustment)
    if why := why_it_cannot_fire(ctx, adjustment):
        reviewed["problem"] = why
    return reviewed


def _listed(ctx: Context, wanted: list[Adjustment]) -> Listed:
    in_order = sorted(wanted, key=lambda adjustment: LISTED_FIRST.index(adjustment.status))
    reply: Listed = {"adjustments": fitting((_reviewed(ctx, adjustment) for adjustment in in_order), ROOM)}
    if (count := len(reply["adjustments"])) < len(wanted):
        reply["note"] = f"These are {count} of {len(wanted)}. Filter by status, or use list_pages."
    return reply


def _named(ctx: Context, found: list[Adjustment], id: str) -> Adjustment:
    named = [a for a in found if fold(id) in (fold(a.id), fold(a.path))]
    if len(named) > 1:
        raise invalid(f"Several adjustments are called {id}. Give the path: {', '.join(a.path for a in named)}.")
    if not named:
        why = ctx.unreadable.get(f"{adjustment_page.FOLDER}{id}.md")
        hint = f"Its page cannot be read: {why}" if why else "List them with review_adjustments."
        raise JournalError("not_found", f"There is no adjustment {id}. {hint}")
    return named[0]
