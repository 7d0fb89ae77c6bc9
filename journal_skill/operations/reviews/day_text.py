"""The sections of a day's review, in markdown."""

from datetime import datetime, timedelta

from ...analytics.performance.results import Results
from ...analytics.playbooks.room_used import RoomUsed
from ...analytics.wording import amounts
from ...model.trading_day import Period
from ...store.pages.markdown import inline, quoted, table
from ..context import Context
from .day_review import MOST_IDS, Day, DayTrade
from .review_text import curve, link

MOST_ROWS, CHARTED_DAYS = 100, 30


def happened(ctx: Context, day: Day) -> str:
    lately = Period.of(str(day.date - timedelta(CHARTED_DAYS - 1)), str(day.date), ctx.zone)
    chart = curve(Results.of(day.record, lately), f"The last {CHARTED_DAYS} days")
    parts = _trades(ctx, day), _rules_broken(day), _room(day.rooms), chart and f"## Lately\n\n{chart}"
    return "\n\n".join(filter(None, parts))


def with_own_words(day: Day, sections: list[str]) -> list[str]:
    """The plan comes first, and the notes last."""
    return list(filter(None, [_plan(day), *sections, _notes(day)]))


def _plan(day: Day) -> str:
    if not (plan := day.plan) or not (plan.before or plan.now.plan):
        return ""
    page, now = link(plan.path, "the day's page"), quoted(plan.now.plan)
    if plan.before == plan.now.plan:
        return f"## The plan\n\nFrom {page}:\n\n{now}"
    if not plan.before:
        return f"## The plan\n\nFrom {page}. The journal has no copy of it from before the first trade.\n\n{now}"
    before = f"## The plan\n\nBefore the first trade, {page} said:\n\n{quoted(plan.before)}"
    return f"{before}\n\nIt now says:\n\n{now}" if now else before


def _trades(ctx: Context, day: Day) -> str:
    if not day.trades:
        return ""
    header = "No.", "Entered", "Trade", "Account", "Size", "Strategy", "Result", "R", "Broke"
    rows = [[str(n), *_row(ctx, day, trade)] for n, trade in enumerate(day.trades[:MOST_ROWS], 1)]
    more = f"\nThese are the first {MOST_ROWS} of {len(day.trades)}." * (len(day.trades) > MOST_ROWS)
    return f"## The trades\n\n{table(header, rows)}{more}".rstrip()


def _row(ctx: Context, day: Day, trade: DayTrade) -> list[str]:
    row, made = trade
    entered = datetime.fromtimestamp(row.began, ctx.zone)
    when = [str(entered.date())] * (entered.date() != day.date) + [f"{entered:%H:%M}"] * (row.hour is not None)
    result = [] if made is None else [amounts({row.currency: made})]
    return [
        " ".join(when),
        link(row.path, f"{row.symbol} {row.direction or ''}"),
        inline(row.account or ""),
        "" if row.quantity is None else f"{row.quantity:,.10g}",
        inline(row.strategy or ""),
        inline(", ".join(result + ["still open"] * (row.status == "open"))),
        "" if row.pnl_r is None else f"{row.pnl_r:+.1f}",
        inline("; ".join(broken.rule for broken in day.broken if row.id in broken.by)),
    ]


def _rules_broken(day: Day) -> str:
    numbers = {trade.row.id: n for n, trade in enumerate(day.trades, 1)}
    lines = []
    for source, rule, by in day.broken:
        named = [str(n) for n in sorted(numbers[id] for id in by if id in numbers)]
        which = ", ".join(named[:MOST_IDS]) + " and more" * (len(named) > MOST_IDS)
        lines.append(f"- {source.capitalize()}: {inline(rule)}{f' (no. {which})' * bool(named)}")
    found = "\n".join(lines) or "None that the journal could check."
    return "\n\n".join(["## Rules broken", found, *map(inline, day.notes)]) if day.trades or lines else ""


def _room(rooms: list[RoomUsed]) -> str:
    rows = [
        [inline(room.account or ""), room.rule, *(f"{n:,.2f}".removesuffix(".00") for n in room[2:])] for room in rooms
    ]
    return "## Room used\n\n" + table(("Account", "Rule", "Limit", "Used", "Left"), rows).rstrip() if rows else ""


def _notes(day: Day) -> str:
    """A reflection that copies share is given once."""
    said: dict[str, str] = {}
    for n, (row, _) in enumerate(day.trades[:MOST_ROWS], 1):
        if row.reflection:
            said.setdefault(row.reflection, link(row.path, f"No. {n}, {row.symbol}"))
    parts = [
        quoted(day.plan.now.notes) if day.plan else "",
        "\n".join(f"- {by}: {inline(s)}" for s, by in said.items()),
    ]
    return "\n\n".join(["## In your words", *filter(None, parts)]) if any(parts) else ""
