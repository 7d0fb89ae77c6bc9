"""A trade's thesis as it stood at entry, and what has changed or been filed since."""

import difflib
import re
from datetime import datetime
from typing import NamedTuple, TypedDict

from ...model.names import fold, safe_name
from ...model.trade import Trade
from ...store import paths
from ...store.git import history
from ...store.git.history import Commit
from ...store.index.index import Index
from ...store.pages import links
from ...store.pages.page import Page
from ..context import Context
from . import find_thesis

LONGEST_TEXT = 4000
MOST_LISTED = 10


class Revision(TypedDict):
    commit: str
    time: str | None
    message: str


class ThesisThen(TypedDict, total=False):
    thesis: str
    thesis_note: str
    thesis_at_entry: str | None
    thesis_commit: str
    thesis_revisions: list[Revision]
    thesis_changes: str


class Hindsight(NamedTuple):
    """A trade, and the time from which it is looked back on."""

    trade: Trade
    path: str
    commits: list[Commit]
    """Of its page, newest first."""
    until: datetime | None

    def knows(self, time: datetime) -> bool:
        return self.until is None or time <= self.until


def thesis_of(ctx: Context, past: Hindsight) -> str | None:
    """Its path today, even if it was renamed and the trade's link was left as it was."""
    if past.trade.thesis is None:
        return find_thesis.live_for(ctx.store.index, past.trade.symbol)
    target = past.trade.thesis.strip("[]").partition("|")[0].partition("#")[0]
    if found := ctx.store.index.resolve(target, past.path):
        return found
    old = f"{target.removesuffix('.md')}.md"
    return history.present_name(ctx.store.git, old) if past.commits and ".." not in old else None


def then_and_now(ctx: Context, thesis: str, past: Hindsight) -> ThesisThen:
    git = ctx.store.git
    revisions = [commit for commit in history.commits(git, thesis) if past.knows(commit.time)]
    if (then := _at_entry(ctx, thesis, revisions, past)) is None:
        return {"thesis": thesis, "thesis_note": "The thesis was written after this trade was recorded."}
    before = history.content_at(git, then.id, then.path) or b""
    now = history.content_at(git, revisions[0].id, revisions[0].path) if past.until else ctx.store.read(thesis)
    old, new = (content.decode(errors="replace").splitlines() for content in (before, now or b""))
    reply: ThesisThen = {
        "thesis": thesis,
        "thesis_at_entry": cut("\n".join(old) + "\n"),
        "thesis_commit": then.id,
        "thesis_revisions": [revision(ctx, commit) for commit in revisions[: revisions.index(then)][:MOST_LISTED]],
        "thesis_changes": cut("\n".join(list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:])),
    }
    if then.time > past.trade.began:
        reply["thesis_note"] = "The journal has no version from before the entry. This is as the trade was recorded."
    return reply


def filed_since(ctx: Context, about: list[str], past: Hindsight) -> list[str]:
    """Sources filed since the entry that name its symbol, or that its thesis or ticker page cites."""
    index = ctx.store.index
    sources = _naming(index, past.trade.symbol)
    for page in (page for page in about if not paths.is_raw(page)):
        sources |= linked_from(index, index.page(page), page)
    cited = sorted(filter(paths.is_raw, sources))
    later = _after_recording(ctx, cited, past)
    return [
        path
        for commit, time, touched in history.log(ctx.store.git, cited)
        if (time > past.trade.began or commit in later) and past.knows(time)
        for path in touched
        if path not in about
    ]


def linked_from(index: Index, page: Page, path: str) -> set[str]:
    return {found for link in links.links(page) if (found := index.resolve(link.target, path))}


def revision(ctx: Context, commit: Commit) -> Revision:
    return {"commit": commit.id[:12], "time": ctx.clock_text(commit.time.timestamp()), "message": commit.message}


def cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}… (cut; read_page has it all)"


def _at_entry(ctx: Context, thesis: str, revisions: list[Commit], past: Hindsight) -> Commit | None:
    """The last one before the entry, or else the one that stood when the trade was recorded."""
    later = _after_recording(ctx, [commit.path or thesis for commit in revisions], past)
    known = [commit for commit in revisions if commit.id not in later]
    return next((commit for commit in known if commit.time <= past.trade.began), known[0] if known else None)


def _after_recording(ctx: Context, pages: list[str], past: Hindsight) -> set[str]:
    """The commits to these pages since the trade's first."""
    return history.after(ctx.store.git, past.commits[-1].id, pages) if past.commits else set()


def _naming(index: Index, symbol: str) -> set[str]:
    """The sources that have the symbol at the start of their name, or as a property."""
    wanted, found = fold(safe_name(symbol)), set()
    for path, _, stated in index.under(paths.RAW):
        named = re.sub(r"^[\d-]{11}|\.\w+$", "", fold(path.rpartition("/")[2]))
        if f"{named}-".startswith(f"{wanted}-") or fold(safe_name(str(stated.get("symbol", "")))) == wanted:
            found.add(path)
    return found
