"""What the index keeps of one page."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import orjson

from ...model.errors import JournalError
from ...model.instruments.instrument import instrument
from ...model.names import fold
from ...model.row import Row, to_row
from ...model.settings import Settings
from ...model.trade import Trade
from ..pages import links, markdown, trade_page
from ..pages.page import Page
from ..paths import TEMPLATES
from .stray_trades import why_not_counted

Former = Callable[[Trade, str], str | None]
"""The currency of a trade whose page names none, where that is not the journal's."""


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
    underlying: str | None = None
    family: str | None = None
    began: float | None = None
    ended: float | None = None
    """Infinite while the trade is open."""
    position: str | None = None
    """Its label, folded."""
    properties: str = "{}"
    row: bytes | None = None

    def of_a_copy(self) -> "PageSummary":
        """It can be found and read, and is no trade."""
        return PageSummary(self.type, self.title, self.tags, properties=self.properties)


def summarise(page: Page, path: str, settings: Settings, former: Former = lambda trade, path: None) -> PageSummary:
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
        return _with_trade(summary, page, path, settings, former)
    if why := why_not_counted(page, path):
        return summary._replace(type="trade", problem=why)
    return summary


def doubt_in(row: bytes | None) -> str | None:
    """Why the figures of an indexed trade cannot all be true."""
    return Row.decoded(row).doubt if row and b'"doubt":' in row else None


def _with_trade(summary: PageSummary, page: Page, path: str, settings: Settings, former: Former) -> PageSummary:
    try:
        trade = trade_page.read(page, path, settings.zone)
        if currency := former(trade, path):
            trade = replace(trade, currency=currency)
        row = to_row(trade, path, settings)
    except JournalError as error:
        return summary._replace(problem=error.message)
    return summary._replace(
        trade_id=trade.id,
        open=trade.status == "open",
        imported_at=row.time if row.imported else None,
        underlying=row.underlying,
        family=instrument(row.symbol).family,
        began=row.began,
        ended=math.inf if trade.status == "open" else row.time,
        position=fold(row.position) if row.position else None,
        row=row.encoded(),
    )
