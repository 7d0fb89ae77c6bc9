"""One page from the two that two copies of a journal have made of it."""

import heapq
import re
from collections.abc import Mapping, Sequence
from datetime import tzinfo
from itertools import pairwise
from typing import NamedTuple

from ...model.errors import JournalError
from ...model.names import digest, safe_name, wikilink
from ...model.trade_edits.edits import FIGURES
from .. import paths, templates
from ..git.command import Git
from ..git.merging import Merge, common_start, merge_items, merge_lines
from ..pages import account_page, markdown, open_positions, trade_page
from ..pages.page import Page, compose, newline_of, parse

OUTCOME = sorted(FIGURES | {"symbol", "currency", "realised_pnl"})
ACCOUNT_TABLES = {account_page.TRANSFERS: "time", account_page.RATES: "date"}
"""By each table's heading, the column that orders it."""


class Reconciled(NamedTuple):
    content: bytes
    aside: bytes | None = None
    """The version that `content` does not hold in full."""


def reconcile(git: Git, zone: tzinfo, path: str, base: bytes | None, ours: bytes, theirs: bytes) -> Reconciled:
    if paths.is_raw(path) or not path.endswith((".md", ".gitignore")) or b"\0" in (base or b"") + ours + theirs:
        return Reconciled(theirs, ours)
    try:
        mine, other = _text(ours), _text(theirs)
        was = templates.starting_files().get(path) if base is None else _text(base)
        if (leader := _leading_trade(path, was, mine, other, zone)) is not None:
            return Reconciled(ours, theirs) if leader is mine else Reconciled(theirs, ours)
        merge = _page(git, path, was, mine, other)
    except (UnicodeDecodeError, JournalError):  # what cannot be read cannot be merged
        return Reconciled(theirs, ours)
    return Reconciled(merge.text.replace("\n", newline_of(theirs.decode())).encode(), ours if merge.clashed else None)


def set_aside(path: str, content: bytes) -> tuple[str, bytes]:
    """Where a version that lost is kept, and in what form. A page is quoted, so that it counts as no trade."""
    folder, _, name = path.rpartition("/")
    stem, dot, extension = name.rpartition(".") if "." in name[1:] else (name, "", "")
    name = f"{safe_name(stem)} (other version {digest(content.decode('latin-1'))})"
    if paths.is_raw(path) or extension != "md":
        return f"{folder + '/' if paths.is_raw(path) else paths.CONFLICTS}{name}{dot}{extension}", content
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(b"`+", content))])
    intro = (
        f"# Another version of {markdown.inline(path)}\n\nTwo copies of the journal changed the same part of "
        f"{wikilink(path)}. Carry over what should stay from the version below, then delete this page.\n\n{fence}\n"
    )
    start = compose({"type": "conflict", "page": path}, intro).encode()
    return f"{paths.CONFLICTS}{name}.md", start + content.removesuffix(b"\n") + f"\n{fence}\n".encode()


def _text(content: bytes) -> str:
    return content.decode().replace("\r\n", "\n").removesuffix("\n") + "\n"


def _leading_trade(path: str, was: str | None, mine: str, other: str, zone: tzinfo) -> str | None:
    """Where both changed a trade's figures, the version that has got further. A trade's figures depend on
    one another, so a blend of two corrections would be a trade that nobody made."""
    if not any(trade_page.is_trade(parse(text), path) for text in (mine, other)):
        return None
    trades = [trade_page.read(parse(text), path, zone) for text in (mine, other, was) if text]
    figures = [[getattr(trade, name) for name in OUTCOME] for trade in trades]
    if figures[0] in figures[1:] or figures[1] in figures[2:]:
        return None
    ours, theirs = ((trade.status == "closed", len(trade.fills)) for trade in trades[:2])
    return mine if ours > theirs else other


def _page(git: Git, path: str, was: str | None, mine: str, other: str) -> Merge:
    pages = [parse(text) for text in (was or "", mine, other)]
    head = _properties(*pages)
    bodies = [page.body for page in pages]
    if path == paths.INDEX:
        bodies = list(map(open_positions.blanked, bodies))
    if path.startswith(account_page.FOLDER):
        body = _account(git, *bodies)
    else:
        bodies[0] = common_start(*bodies[1:]) if was is None else bodies[0]
        body = _log(git, *bodies) if path == paths.LOG else merge_lines(git, *bodies)
    text = head.text + body.text
    # Two pages that were written apart under one name are not one page, unless the tools started both.
    strangers = was is None and body.both_added and pages[2].get("type") not in ("ticker", "account", "trade")
    if strangers or parse(text).problem or any(page.problem for page in pages):
        return Merge(other, True)
    return Merge(text, head.clashed or body.clashed)


def _properties(was: Page, mine: Page, other: Page) -> Merge:
    """Property by property, since neighbouring lines here have nothing to do with one another."""
    blocks, clashed = _blocks(other), False
    own, old = _blocks(mine), _blocks(was)
    for name in [*own, *(old.keys() - own.keys())]:
        before, ours, theirs = (page.properties.get(name) for page in (was, mine, other))
        if before == theirs and (ours != before or blocks.get(name) == old.get(name)):
            blocks[name] = own.get(name, "")
        elif ours not in (before, theirs) and name != "source":  # two statements may hold one trade
            clashed = True
    inner = blocks.pop("", "") + "".join(blocks.values())
    return Merge(f"---\n{inner}---\n" if inner else "", clashed)


def _blocks(page: Page) -> dict[str, str]:
    """The lines of each property, with the comments after it. Those before the first are under ""."""
    if page.closing is None:
        return {}
    starts = [page.text.find("\n") + 1, *(span[0] for span in page.spans.values()), page.closing]
    return {name: page.text[a:b] for name, (a, b) in zip(["", *page.spans], pairwise(starts), strict=True)}


def _log(git: Git, *logs: str) -> Merge:
    """The entries of both, in order of time."""
    parts = [[part.strip("\n") + "\n" for part in re.split(r"(?m)^(?=## \[)", log)] for log in logs]
    top = merge_lines(git, *(entries[0] for entries in parts))
    kept, added = merge_items(*(entries[1:] for entries in parts))
    entries = heapq.merge(kept, added, key=lambda entry: entry.partition("]")[0])
    return Merge("\n".join([top.text, *entries]), top.clashed)


def _account(git: Git, *bodies: str) -> Merge:
    """The transfers and the rates of both, row by row."""
    tables = {title: table for title, by in ACCOUNT_TABLES.items() if (table := _rows_of_both(bodies, title, by))}
    if not tables:
        return merge_lines(git, bodies[0] or common_start(*bodies[1:]), *bodies[1:])
    was, mine, other = (_with_tables(body, dict.fromkeys(tables, "")) for body in bodies)
    rest = merge_lines(git, was if bodies[0] else common_start(mine, other), mine, other)
    text = _with_tables(rest.text, tables)
    before, ours, theirs, after = (set(re.findall(r"\w+", body.lower())) for body in (*bodies, text))
    if rest.clashed or (ours | theirs) - before - after:  # or words that stood outside the table's cells
        return Merge(text if (theirs - before) <= after else bodies[2], True)
    return Merge(text, False)


def _rows_of_both(bodies: Sequence[str], title: str, sorted_by: str) -> str | None:
    """A table gains a column when a row first needs it, so rows are compared by their filled cells."""
    tables = [account_page.rows_under(body, title) for body in bodies]
    if not any(tables):
        return None
    kept, added = merge_items(*([frozenset(cell for cell in row.items() if cell[1]) for row in t] for t in tables))
    rows = sorted(map(dict, [*kept, *added]), key=lambda row: row.get(sorted_by, ""))
    names = list(dict.fromkeys(name for table in tables[::-1] for row in table[:1] for name in row))
    return markdown.table([name.title() for name in names], [[row.get(name, "") for name in names] for row in rows])


def _with_tables(body: str, tables: Mapping[str, str]) -> str:
    for title, table in tables.items():
        body = markdown.set_table(body, title, table)
    return body
