"""The plan that the trader wrote for a day."""

from datetime import UTC, date, datetime
from typing import NamedTuple, TypedDict

from ...analytics.risk.situation import Situation
from ...model.words import shortened
from ...store.git import history
from ...store.pages import day_page
from ..context import Context

LONGEST = 2000


class ShownDayPlan(TypedDict):
    path: str
    text: str


class WithDayPlan(TypedDict, total=False):
    day_plan: ShownDayPlan


class DayPlan(NamedTuple):
    path: str
    now: day_page.DayPage
    before: str | None
    """The plan before the day's first entry. None where the journal has no copy from then."""


def todays_plan(ctx: Context, situation: Situation) -> WithDayPlan:
    """For a trader of futures, today begins on the evening before."""
    record = situation.record
    on_cme = bool((record.entered.on_cme[-1:] == 1).any())
    path = day_page.path_of(date.fromordinal(record.finances.day_of(situation.now, record.account, on_cme=on_cme)))
    if not ctx.store.index.under(path.removesuffix(".md")) or (text := ctx.store.text(path)) is None:
        return {}
    return {"day_plan": {"path": path, "text": shortened(day_page.read(text).plan, LONGEST)}}


def plan_of(ctx: Context, day: date, first_entry: float | None) -> DayPlan | None:
    if (text := ctx.store.text(path := day_page.path_of(day))) is None:
        return None
    now, git = day_page.read(text), ctx.store.git
    if first_entry is None or history.modified(git, path).timestamp() <= first_entry:
        return DayPlan(path, now, now.plan)
    earlier = history.content_as_of(git, path, datetime.fromtimestamp(first_entry, UTC))
    return DayPlan(path, now, day_page.read(earlier.decode(errors="replace")).plan if earlier else None)
