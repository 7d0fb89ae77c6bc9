"""The section on theses in a week's or a month's review."""

from datetime import date

from ...analytics.wording import amounts
from ...store.pages.markdown import inline, table
from ...store.theses.thesis_lives import Life
from ..context import Context
from .review_text import MOST_LISTED, link
from .thesis_review import Reviewed, ThesisReview

HEADINGS = ("Thesis", "Status", "Conviction", "Verdict", "Trades", "Open", "Net", "Price since")


def section(ctx: Context, account: str | None, as_of: str | None, first_day: date) -> str:
    """Those that need a look, then those that are live or have ended since the period began."""
    if not (review := ThesisReview(ctx, account, as_of)).theses:
        return ""
    pressing = [each for each in review.theses if each.looks]
    lines = [f"- {_link(each.life)}: {inline(each.why)}" for each in pressing[:MOST_LISTED]]
    current = [each for each in review.theses if _is_current(ctx, each.life, first_day)]
    rows = [_row(each, ctx.settings.base_currency) for each in current[:MOST_LISTED]]
    parts = [
        "## Theses",
        "These need a look:\n\n" + "\n".join(lines) if lines else "None needs a look.",
        table(HEADINGS, rows).rstrip() if rows else "",
        "`review_theses` lists the rest." if max(len(pressing), len(current)) > MOST_LISTED else "",
        "\n".join(f"- {inline(meaning['text'])}" for meaning in (review.conviction(), review.confidence())),
    ]
    return "\n\n".join(filter(None, parts))


def _is_current(ctx: Context, life: Life, first_day: date) -> bool:
    return not life.latest.ended or bool(life.ended and life.ended.astimezone(ctx.zone).date() >= first_day)


def _row(each: Reviewed, currency: str) -> list[str]:
    thesis, price = each.life.latest, each.prices.since_written()
    net = "not known" if each.net is None else amounts({currency: each.net}) if len(each.results.exits) else ""
    moved = f"{price['change_pct']:+.1f}% to {price['latest_on']}" if price and price["change_pct"] is not None else ""
    moved += ", perhaps across a split" if moved and price and "note" in price else ""
    stated = [inline(word or "") for word in (thesis.status, thesis.conviction, thesis.verdict)]
    return [_link(each.life), *stated, str(len(each.results.closed)), str(len(each.held) or ""), inline(net), moved]


def _link(life: Life) -> str:
    return link(life.path, (life.latest.title or life.path.rpartition("/")[2].removesuffix(".md"))[:80])
