"""A trade's thesis as it stood at entry, and what has changed or been filed since."""

import difflib
import re
from itertools import pairwise
from typing import TypedDict

from ...model.names import fold, safe_name
from ...model.trade import Trade
from ...model.values import is_bare_date
from ...store import paths
from ...store.git import history
from ...store.git.history import Commit
from ...store.index.index import Index
from ...store.pages import links
from ...store.pages.page import Page
from ..context import Context
from . import find_thesis
from .thesis_at_entry import Hindsight, Shelf, Version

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
    thesis_path_at_entry: str
    thesis_when_recorded: str
    """Only where the thesis at entry is not known."""
    thesis_revisions: list[Revision]
    thesis_changes: str


def then_and_now(ctx: Context, past: Hindsight) -> ThesisThen:
    """A later text stands in only if the trader gave it with the entry, before there was an outcome."""
    shelf, trade = Shelf(ctx.store, past), past.trade
    found = shelf.at(trade.opened) if trade.opened else []
    if len(found) > 1:
        listed = ", ".join(version.path for version in found[:MOST_LISTED])
        return {"thesis_note": f"Several theses were about {trade.symbol}: {listed}. Link one as the trade's thesis."}
    if found:
        return _since(ctx, shelf, found[0], past)
    recorded = past.commits[-1].time if past.commits else ctx.now
    found = shelf.at(min(recorded, past.until or recorded))
    if len(found) == 1 and shelf.was_told_while_open():
        note = "The journal has no version from before the entry. This is as the trade was recorded, still open."
        return {**_since(ctx, shelf, found[0], past), "thesis_note": note}
    if len(found) == 1:
        return {
            "thesis": shelf.present_name(found[0]) or found[0].path,
            "thesis_note": f"{_why_unknown(ctx, trade)} Its text when the trade was recorded may hold hindsight.",
            "thesis_when_recorded": cut(found[0].text),
        }
    if thesis := shelf.linked or find_thesis.live_for(ctx.store.index, trade.symbol):
        return {"thesis": thesis, "thesis_note": "The thesis was written after this trade was recorded."}
    return {}


def _why_unknown(ctx: Context, trade: Trade) -> str:
    if trade.opened is None:
        return "The entry time is not known, so neither is the thesis at entry. Give entry_timestamp to see it."
    if is_bare_date(trade.opened, ctx.zone):
        return "The entry time is not known, and the journal has no version of the thesis from before that day."
    return "The journal has no version of the thesis from before the entry."


def _since(ctx: Context, shelf: Shelf, then: Version, past: Hindsight) -> ThesisThen:
    git, present = ctx.store.git, shelf.present_name(then)
    revisions = [commit for commit in _revisions(ctx, shelf, then, present) if past.knows(commit.time)]
    texts = (history.content_at(git, commit.id, commit.path) for commit in revisions[:MOST_LISTED])
    newest_first = [text.decode(errors="replace") for text in texts if text is not None]
    if present and not past.until:
        newest_first.insert(0, (ctx.store.read(present) or b"").decode(errors="replace"))
    reply: ThesisThen = {
        "thesis": present or then.path,
        "thesis_at_entry": cut(then.text.removesuffix("\n") + "\n"),
        "thesis_revisions": [revision(ctx, commit) for commit in revisions[:MOST_LISTED]],
        "thesis_changes": _changes([*newest_first, then.text]),
    }
    if then.commit:
        reply |= {"thesis_commit": then.commit, "thesis_path_at_entry": then.path}
    if present is None and not past.until:
        reply["thesis_note"] = "The thesis has since been deleted. This is from the journal's history."
    elif is_bare_date(past.trade.began, ctx.zone) and reply["thesis_changes"]:
        reply["thesis_note"] = "The entry time is not known, so this is the thesis as that day began."
    return reply


def _revisions(ctx: Context, shelf: Shelf, then: Version, present: str | None) -> list[Commit]:
    """The commits since that version, newest first. A rename in an editor leaves a history under each name."""
    if then.commit is None:
        return []
    found: dict[str, Commit] = {}
    for path in filter(None, (present, then.path)):
        for commit in shelf.revisions if path == shelf.linked else history.commits(ctx.store.git, path):
            if commit.id == then.commit:
                return list(found.values())
            found.setdefault(commit.id, commit)
    return list(found.values())


def _changes(newest_first: list[str]) -> str:
    """From the last of these texts to the first. If that is long, each revision's changes, the newest on top."""
    whole = _diff(newest_first[-1], newest_first[0])
    if len(whole) <= LONGEST_TEXT:
        return whole
    shown = ""
    for new, old in pairwise(newest_first):
        changed, room = _diff(old, new), LONGEST_TEXT - len(shown)
        if len(changed) > room:
            ends = changed[: room // 3], _last_lines(changed, room * 2 // 3)
            return shown + "\n@@ cut; page_history has it all @@\n".join(ends)
        shown += f"{changed}\n" if changed else ""
    return shown.rstrip("\n")


def _last_lines(text: str, most: int) -> str:
    end = text[len(text) - most :]
    return end.partition("\n")[2] or end


def _diff(old: str, new: str) -> str:
    return "\n".join(list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))[2:])


def filed_since(ctx: Context, about: list[str], past: Hindsight) -> list[str]:
    """Sources filed since the entry that name its symbol, or that its thesis or ticker page cites."""
    index = ctx.store.index
    sources = _naming(index, past.trade.symbol)
    for page in (page for page in about if not paths.is_raw(page)):
        sources |= linked_from(index, index.page(page), page)
    cited = sorted(filter(paths.is_raw, sources))
    later = past.after_recording(ctx.store.git, cited)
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


def _naming(index: Index, symbol: str) -> set[str]:
    """The sources that have the symbol at the start of their name, or as a property."""
    wanted, found = fold(safe_name(symbol)), set()
    for path, _, stated in index.under(paths.RAW):
        named = re.sub(r"^[\d-]{11}|\.\w+$", "", fold(path.rpartition("/")[2]))
        if f"{named}-".startswith(f"{wanted}-") or fold(safe_name(str(stated.get("symbol", "")))) == wanted:
            found.add(path)
    return found
