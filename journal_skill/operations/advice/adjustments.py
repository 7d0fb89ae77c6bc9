"""Listing adjustments, moving them, and finding those in force."""

from dataclasses import replace
from typing import Annotated, NamedTuple

from ...analytics.recall.similarity import Setup
from ...model.errors import JournalError, invalid
from ...model.names import fold
from ...model.row import WEEKDAYS
from ...model.rules.adjustment import Adjustment, Status
from ...model.rules.condition import by_field
from ...model.rules.rule import Effect
from ...model.words import shortened
from ...store.pages import adjustment_page
from ..arguments import Name
from ..context import Context
from ..registry import Reply, operation
from ..summaries import fitting

ROOM = 12_000
LISTED_FIRST = ("proposed", "approved", "applied", "retired", "rejected")


class InForce(NamedTuple):
    adjustment: Adjustment
    given: Setup
    """The weekday, the hour and the account of the question."""

    def effect(self, setup: Setup) -> Effect | None:
        """None where the adjustment does not apply."""
        return self.adjustment.effect(
            {**self.given.categories, **self.given.numbers, **setup.categories, **setup.numbers}
        )


@operation(writes=True)
def review_adjustments(
    ctx: Context,
    id: Annotated[Name | None, "The one to move"] = None,
    status: Annotated[Status | None, "Where to move it; without id, a filter"] = None,
) -> Reply:
    """List the adjustments that reviews proposed, or move one when the trader says so. Only an applied one
    changes check_trade, and none raises size."""
    found = adjustments(ctx)
    if id is None:
        listed = sorted((a for a in found if status in (None, a.status)), key=lambda a: LISTED_FIRST.index(a.status))
        first = fitting(map(shown, listed), ROOM)
        note = f"These are {len(first)} of {len(listed)}. Filter by status, or use list_pages."
        return {"adjustments": first} | ({"note": note} if len(first) < len(listed) else {})
    chosen = _named(ctx, found, id)
    if status in (None, chosen.status):
        return {"adjustments": [shown(chosen)]}
    text = ctx.store.text(chosen.path) or ""
    moved = replace(chosen, status=status, history=(*chosen.history, (ctx.moment(None), status)))
    saved = ctx.commit(f"Mark {chosen.id} {status}", {chosen.path: adjustment_page.moved(text, moved)})
    return {"adjustments": [shown(moved)]} | saved.reply()


def adjustments(ctx: Context) -> list[Adjustment]:
    """All of them. One that cannot be read is named in the reply."""
    index, found = ctx.store.index, []
    broken = "SELECT path, problem FROM files INDEXED BY problems WHERE problem IS NOT NULL AND path GLOB ?"
    ctx.unreadable |= dict(index.rows(broken, f"{adjustment_page.FOLDER}*"))
    for page in index.of_type("adjustment"):
        try:
            found.append(adjustment_page.read(page.properties, page.path, ctx.zone))
        except JournalError as error:
            ctx.unreadable[page.path] = error.message
    return found


def in_force(ctx: Context, as_of: str | None = None) -> list[Adjustment]:
    moment = ctx.moment(as_of)
    return [a for a in adjustments(ctx) if (a.status_at(moment) if as_of else a.status) == "applied"]


def with_clock(ctx: Context, as_of: str | None = None, account: str | None = None) -> list[InForce]:
    moment = ctx.moment(as_of)
    hour = None if as_of and len(as_of.strip()) <= 10 else moment.hour + moment.minute / 60
    given = Setup.of({"weekday": WEEKDAYS[moment.weekday()], "hour": hour, "account": account})
    return [InForce(a, given) for a in in_force(ctx, as_of)]


def shown(adjustment: Adjustment) -> Reply:
    return {
        "id": adjustment.id,
        "path": adjustment.path,
        "status": adjustment.status,
        "kind": adjustment.kind,
        "rule": adjustment.rule,
        "where": by_field(adjustment.where),
        "evidence": shortened(adjustment.evidence, 400),
    }


def _named(ctx: Context, found: list[Adjustment], id: str) -> Adjustment:
    named = [a for a in found if fold(id) in (fold(a.id), fold(a.path))]
    if len(named) > 1:
        raise invalid(f"Several adjustments are called {id}. Give the path: {', '.join(a.path for a in named)}.")
    if not named:
        why = ctx.unreadable.get(f"{adjustment_page.FOLDER}{id}.md")
        hint = f"Its page cannot be read: {why}" if why else "List them with review_adjustments."
        raise JournalError("not_found", f"There is no adjustment {id}. {hint}")
    return named[0]
