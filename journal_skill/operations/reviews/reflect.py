"""Writing the review of a day, a week or a month."""

import datetime as dt
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict

from ...analytics.patterns.lessons import lessons
from ...analytics.patterns.proposals import proposals
from ...analytics.performance.results import Results
from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...model.errors import invalid
from ...model.names import digest, fold, safe_name
from ...model.rules.adjustment import Adjustment
from ...model.rules.condition import Condition
from ...model.trading_day import Period
from ...store.pages import adjustment_page, review_page
from ...store.pages.markdown import inline
from ...store.pages.page import compose
from ...store.writing.writer import Committed
from ..advice.adjustments import ShownAdjustment, adjustments, shown
from ..arguments import Account, AsOf, Name
from ..context import Context
from ..registry import operation
from ..reports import figures
from ..reports.figures import Income, Totals
from ..trades import find_thesis
from . import day_text, review_text
from .day_review import WithDay, reviewed_day, shown_day
from .narrative import MODEL, narrate

MOST_SHOWN = 15
Length = Literal["day", "week", "month"]


class Span(NamedTuple):
    name: str
    first: dt.date
    last: dt.date

    @classmethod
    def around(cls, day: dt.date, length: Length) -> "Span":
        if length == "day":
            return cls(day.isoformat(), day, day)
        if length == "week":
            monday = day - dt.timedelta(day.weekday())
            return cls(f"{day:%G-W%V}", monday, monday + dt.timedelta(6))
        first = day.replace(day=1)
        return cls(f"{day:%Y-%m}", first, (first + dt.timedelta(31)).replace(day=1) - dt.timedelta(1))

    def results(self, record: Record) -> Results:
        return Results.of(record, Period.of(str(self.first), str(self.last), record.finances.settings.zone))


class AppliedAdjustment(ShownAdjustment):
    since: str


class Narration(TypedDict):
    narrative: NotRequired[str]
    narrative_problem: NotRequired[str]


class Hint(TypedDict, total=False):
    note: str


class Review(Totals, Income, Narration, Hint, WithDay, Committed):
    path: str
    trades: int
    lessons: list[str]
    adjustments: list[ShownAdjustment]


@operation(writes=True, destructive=True)
def reflect(
    ctx: Context,
    period: Length = "day",
    date: Annotated[str | None, "Any day in it; default today"] = None,
    narrative: Annotated[bool, "Send the review to the Claude API for prose"] = False,
    model: Annotated[Name | None, "For the narrative"] = None,
    account: Account = None,
    as_of: AsOf = None,
) -> Review:
    """Write the period's review and propose adjustments, applying none. A day's has its plan, trades and rules
    broken. Run again, it keeps what people wrote on the page."""
    moment, record = ctx.moment(as_of), ctx.record(account, as_of)
    span = Span.around(ctx.time(date, "date").astimezone(ctx.zone).date() if date else moment.date(), period)
    these = span.results(record)
    if span.first > moment.date() and not len(these.trades):  # a future's day begins on the evening before
        raise invalid(f"The {period} of {date} has not begun. Give an earlier date.")
    known = adjustments(ctx)
    new = _proposed(ctx, record.evidence, known, account, min(moment, ctx.moment(None)))
    prices = ctx.prices_if_any(as_of)
    day = reviewed_day(ctx, these, span.first) if period == "day" else None
    sections = [
        review_text.results(these, Span.around(span.first - dt.timedelta(1), period).results(record), period),
        day_text.happened(ctx, day) if day else review_text.whole_record(record, prices),
        review_text.adjustment_list(known + new, record, moment),
    ]
    if period != "day" and (on_theses := _on_theses(ctx, span, account, as_of)):
        sections.append(on_theses)
    path = review_path(period, span, account)
    text = ctx.store.text(path) or _blank(period, span, account)
    review = "\n\n".join([f"# Review of the {period} {span.name}", *sections])
    narration, prose = _narrated(ctx, review, model, moment) if narrative else (Narration(), "")
    if problem := narration.get("narrative_problem"):
        sections.append(f"> {problem}")
    if day:  # after the narrative, so that the trader's own words are not sent
        sections = day_text.with_own_words(day, sections)
    text = review_page.with_block(text, "review", "\n\n".join(sections))
    pages = {path: review_page.with_block(text, "narrative", prose) if prose else text}
    pages |= {adjustment.path: adjustment_page.new(adjustment) for adjustment in new}
    return {
        "path": path,
        "trades": len(these.closed),
        **figures.totals(these),
        **figures.income(these),
        **narration,
        **shown_day(ctx, day),
        "lessons": lessons(record, prices).splitlines(),
        "adjustments": _live(new + known, record, moment),
        **_hint(these, period, moment.date()),
        **ctx.commit(f"Review the {period} {span.name}", pages).reply(),
    }


def _on_theses(ctx: Context, span: Span, account: str | None, as_of: str | None) -> str:
    if not find_thesis.present(ctx.store.index):
        return ""
    from . import thesis_text

    return thesis_text.section(ctx, account, as_of, span.first)


def _hint(these: Results, length: Length, today: dt.date) -> Hint:
    if these.period.until.day == today.toordinal() and (these.record.exits.day > today.toordinal()).any():
        return {"note": f"This evening's trades belong to the next trading day: give date {today + dt.timedelta(1)}."}
    if len(these.trades) or not len(closed := these.record.closed):
        return {}
    latest = dt.date.fromordinal(int(closed.close_day.max()))
    return {"note": f"No trade closed in this {length}. For the latest with any, give date {latest}."}


def _narrated(ctx: Context, review: str, asked: str | None, moment: dt.datetime) -> tuple[Narration, str]:
    """For the reply, and for the page."""
    model = asked or str(ctx.settings.other.get("narrative_model") or MODEL)
    told = ctx.errand(lambda: narrate(review, model))
    if told.problem:
        return {
            "narrative_problem": f"No narrative was written: {told.problem}. The rest of the review is complete."
        }, ""
    by = f"Written by {model} from the review as it stood on {moment.date()}."
    return {"narrative": told.text}, "\n\n".join(["## Narrative", *map(inline, [by, *told.text.split("\n\n")])])


def _live(found: list[Adjustment], record: Record, moment: dt.datetime) -> list[ShownAdjustment]:
    live = [a for a in found if a.status_at(moment) in ("proposed", "approved", "applied")][:MOST_SHOWN]
    return [_applied(a, record, moment) if a.status == "applied" else shown(a) for a in live]


def _applied(adjustment: Adjustment, record: Record, moment: dt.datetime) -> AppliedAdjustment:
    return {**shown(adjustment), "since": review_text.since_applied(adjustment, record, moment)}


def review_path(period: Length, span: Span, account: str | None) -> str:
    return f"{review_page.FOLDER}{period}-{span.name}{f'-{safe_name(fold(account))}' if account else ''}.md"


def _blank(length: Length, span: Span, account: str | None) -> str:
    properties = {"type": "review", "period": length, "from": str(span.first), "to": str(span.last), "account": account}
    page = compose(properties, f"# Review of the {length} {span.name}{f', {inline(account)}' if account else ''}\n")
    return review_page.with_block(page, "review", "") + "\n## Notes\n"


def _proposed(
    ctx: Context, closed: Trades, known: list[Adjustment], account: str | None, moment: dt.datetime
) -> list[Adjustment]:
    """Those about trades that no adjustment, whatever its status, is about yet."""
    settled, new = {adjustment.subject for adjustment in known}, []
    for draft in proposals(closed):
        own = replace(draft, where=(*draft.where, Condition("account", "=", account))) if account else draft
        name = (
            f"{safe_name('-'.join(fold(own.rule).replace('%', '').split()))[:48].strip('-.')}-{digest(own.subject, 4)}"
        )
        path = f"{adjustment_page.FOLDER}{name}.md"
        if not {draft.subject, own.subject} & settled and ctx.store.read(path) is None:
            settled.add(own.subject)
            new.append(replace(own, path=path, history=((moment, "proposed"),)))
    return new
