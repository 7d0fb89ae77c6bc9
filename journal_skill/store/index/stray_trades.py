"""Pages that look like trades and are not read as such, so that no result is left out in silence."""

import re

from ..pages.page import Page
from ..paths import RAW, TRADES

DATED_TRADE = re.compile(r"journal/trades/\d{4}/")
TRADE_TYPE = re.compile(r"(?mi)^\s*type *: *\W*trade\b")
OTHER_TYPES = {
    "note", "thesis", "ticker", "source", "plan", "review", "adjustment", "account", "playbook", "conflict", "template",
}  # fmt: skip


def why_not_counted(page: Page, path: str) -> str | None:
    """Of a page that is not a trade's by its type and its place."""
    kind = page.get("type").lower()
    if kind in OTHER_TYPES or path.startswith(RAW):
        return None
    if not path.startswith("journal/"):
        misplaced = kind == "trade" and _has_figures(page)
        return f"it is outside journal/. Move it to {TRADES}, or give it `type: note`." if misplaced else None
    if page.problem:
        may_hide_one = path.endswith("/") or DATED_TRADE.match(path) or TRADE_TYPE.search(page.text[:5000])
        return page.problem if may_hide_one else None
    if not path.endswith(".md"):
        return "its name does not end in .md. Rename it." if _is_misnamed(path) else None
    return _why_mistyped(page, path, kind)


def _why_mistyped(page: Page, path: str, kind: str) -> str | None:
    if kind:
        if _has_figures(page) and (path.startswith(TRADES) or "trad" in kind):
            return f"its type is {kind[:40]!r}. Write `type: trade`, or `type: note` if this is no trade."
        return None
    in_trades = path.startswith(TRADES)
    if in_trades and not page.properties and TRADE_TYPE.search(page.text[:5000]):
        return "its properties are not at the top, between two lines of ---. Move them there."
    if DATED_TRADE.match(path) or (_has_figures(page) and not path.startswith("journal/theses/")):
        return "it has no `type: trade`. Add it, or `type: note` if this is no trade."
    return None


def _has_figures(page: Page) -> bool:
    names = {name.lower() for name, value in page.properties.items() if value}
    wanted = ({"symbol"}, {"opened", "closed"}, {"entry_price", "exit_price", "pnl", "pnl_r"})
    return all(names & any_of for any_of in wanted)


def _is_misnamed(path: str) -> bool:
    return path.startswith(TRADES) and path.lower().endswith((".md", ".markdown", ".md.txt"))
