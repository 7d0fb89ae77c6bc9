"""What the index keeps of one page."""

import re
from typing import NamedTuple

import orjson

from ...model.errors import JournalError
from ...model.row import Row, to_row
from ...model.settings import Settings
from ..pages import links, markdown, trade_page
from ..pages.page import Page
from ..paths import TEMPLATES

DATED_TRADE = re.compile(r"journal/trades/\d{4}/")
TRADE_TYPE = re.compile(r"(?mi)^type: *\W?trade\b")


class PageSummary(NamedTuple):
    """What is known of a file without reading its text for words and links, in the order of the index's columns."""

    type: str | None = None
    title: str = ""
    tags: str = ""
    problem: str | None = None
    trade_id: str | None = None
    open: bool = False
    imported_at: float | None = None
    """Of an imported trade: its place in trade time."""
    properties: str = "{}"
    row: bytes | None = None


def summarise(page: Page, path: str, settings: Settings) -> PageSummary:
    if path.startswith(TEMPLATES):  # its properties describe the pages that are made from it
        return PageSummary("template", path.removeprefix(TEMPLATES).removesuffix(".md"))
    name = path.rpartition("/")[2].removesuffix(".md")
    summary = PageSummary(
        type=page.get("type").lower() or None,
        title=(page.get("title") or markdown.first_title(page.body) or name)[:200],
        tags=f" {' '.join(links.tags(page))} ",
        problem=page.problem,
        properties=orjson.dumps(page.properties).decode(),
    )
    if trade_page.is_trade(page, path):
        return _with_trade(summary, page, path, settings)
    if page.problem and path.startswith("journal/"):
        return summary._replace(type="trade") if _may_hide_a_trade(page, path) else summary
    if not summary.type and DATED_TRADE.match(path) and path.endswith(".md"):
        untyped = "it has no `type: trade`. Add it, or another type if this is no trade."
        return summary._replace(type="trade", problem=untyped)
    return summary


def doubt_in(row: bytes | None) -> str | None:
    """Why the figures of an indexed trade cannot all be true."""
    return Row.decoded(row).doubt if row and b'"doubt":' in row else None


def _with_trade(summary: PageSummary, page: Page, path: str, settings: Settings) -> PageSummary:
    try:
        trade = trade_page.read(page, path, settings.zone)
        row = to_row(trade, path, settings)
    except JournalError as error:
        return summary._replace(problem=error.message)
    return summary._replace(
        trade_id=trade.id,
        open=trade.status == "open",
        imported_at=row.time if row.imported else None,
        row=row.encoded(),
    )


def _may_hide_a_trade(unreadable: Page, path: str) -> bool:
    is_folder = path.endswith("/")
    return bool(is_folder or DATED_TRADE.match(path) or TRADE_TYPE.search(unreadable.text[:5000]))
