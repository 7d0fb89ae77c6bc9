"""Writing the review of a day, a week or a month."""

import datetime as dt
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from ...analytics.patterns.lessons import lessons, stated
from ...analytics.patterns.proposals import proposals
from ...analytics.table import stats
from ...analytics.table.trades import Trades
from ...model.errors import invalid
from ...model.names import digest, fold, safe_name
from ...model.rules.adjustment import Adjustment
from ...model.rules.condition import Condition
from ...model.values import money
from ...store.pages import adjustment_page, review_page
from ...store.pages.markdown import inline
from ...store.pages.page import compose
from ..advice.adjustments import adjustments, shown
from ..arguments import Account, AsOf, Name
from ..context import Context
from ..registry import Reply, operation
from . import review_text
from .narrative import MODEL, narrate

MOST_SHOWN = 15
Length = Literal["day", "week", "month"]


class Period(NamedTuple):
    name: str
    first: dt.date
    last: dt.date

    @classmethod
    def around(cls, day: dt.date, length: Length) -> "Period":
        if length == "day":
            return cls(day.isoformat(), day, day)
        if length == "week":
            monday = day - dt.timedelta(day.weekday())
            return cls(f"{day:%G-W%V}", monday, monday + dt.timedelta(6))
        first = day.replace(day=1)
        return cls(f"{day:%Y-%m}", first, (first + dt.timedelta(31)).replace(day=1) - dt.timedelta(1))

    def of(self, closed: Trades) -> Trades:
        days = closed.number("_close_day")
        return closed[(days >= self.first.toordinal()) & (days <= self.last.toordinal())]


@operation(writes=True)
def reflect(
    ctx: Context,
    period: Length = "day",
    date: Annotated[str | None, "Any day in it; default today"] = None,
    narrative: Annotated[bool, "Send the review to the Claude API for prose"] = False,
    model: Annotated[Name | None, "For the narrative"] = None,
    account: Account = None,
    as_of: AsOf = None,
) -> Reply:
    """Write the period's review and propose adjustments, applying none. Run again, it keeps what people wrote
    on the page."""
    moment, record = ctx.moment(as_of), ctx.record(account, as_of)
    span = Period.around(ctx.time(date, "date").astimezone(ctx.zone).date() if date else moment.date(), period)
    if span.first > moment.date():
        raise invalid(f"The {period} of {date} has not begun. Give an earlier date.")
    closed, before = span.of(record.closed), Period.around(span.first - dt.timedelta(1), period)
    known = adjustments(ctx)
    new = _proposed(ctx, record.closed, known, account, min(moment, ctx.moment(None)))
    sections = [
        review_text.results(closed, before.of(record.closed), period),
        review_text.whole_record(record),
        review_text.adjustment_list(known + new, record.closed, moment),
    ]
    path = f"{review_page.FOLDER}{period}-{span.name}{f'-{safe_name(fold(account))}' if account else ''}.md"
    text = ctx.store.text(path) or _blank(period, span, account)
    reply: Reply = {"path": path, "trades": len(closed)}
    reply["totals"] = {name: money(total) for name, total in stats.totals(closed, closed.number("pnl")).items()}
    if not len(closed) and len(record.closed):
        latest = dt.date.fromordinal(int(record.closed.number("_close_day").max()))
        reply["note"] = f"No trade closed in this {period}. For the latest with any, give date {latest}."
    prose = ""
    if narrative:
        model = model or str(ctx.settings.other.get("narrative_model") or MODEL)
        review = "\n\n".join([f"# Review of the {period} {span.name}", *sections])
        told = ctx.errand(lambda: narrate(review, model))
        if told.problem:
            reply["narrative_problem"] = (
                f"No narrative was written: {told.problem}. The rest of the review is complete."
            )
            sections.append(f"> {reply['narrative_problem']}")
        else:
            reply["narrative"], by = told.text, f"Written by {model} from the review as it stood on {moment.date()}."
            prose = "\n\n".join(["## Narrative", *map(inline, [by, *told.text.split("\n\n")])])
    text = review_page.with_block(text, "review", "\n\n".join(sections))
    pages = {path: review_page.with_block(text, "narrative", prose) if prose else text}
    pages |= {adjustment.path: adjustment_page.new(adjustment) for adjustment in new}
    live = [a for a in new + known if a.status_at(moment) in ("proposed", "approved", "applied")][:MOST_SHOWN]
    reply["lessons"] = lessons(record).splitlines()
    reply["adjustments"] = [
        shown(a) | ({"since": review_text.since_applied(a, record.closed, moment)} if a.status == "applied" else {})
        for a in live
    ]
    return reply | ctx.commit(f"Review the {period} {span.name}", pages).reply()


def _blank(length: Length, span: Period, account: str | None) -> str:
    properties = {"type": "review", "period": length, "from": str(span.first), "to": str(span.last), "account": account}
    page = compose(properties, f"# Review of the {length} {span.name}{f', {inline(account)}' if account else ''}\n")
    return review_page.with_block(page, "review", "") + "\n## Notes\n"


def _proposed(
    ctx: Context, closed: Trades, known: list[Adjustment], account: str | None, moment: dt.datetime
) -> list[Adjustment]:
    """Those about trades that no adjustment, whatever its status, is about yet."""
    settled, new = {adjustment.subject for adjustment in known}, []
    for draft, finding in proposals(closed):
        own = replace(draft, where=(*draft.where, Condition("account", "=", account))) if account else draft
        name = (
            f"{safe_name('-'.join(fold(own.rule).replace('%', '').split()))[:48].strip('-.')}-{digest(own.subject, 4)}"
        )
        path = f"{adjustment_page.FOLDER}{name}.md"
        if not {draft.subject, own.subject} & settled and ctx.store.read(path) is None:
            settled.add(own.subject)
            new.append(replace(own, path=path, evidence=stated(closed, finding), history=((moment, "proposed"),)))
    return new
