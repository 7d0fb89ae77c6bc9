"""Removing a source that was filed by mistake. It is the user's command, and no operation."""

import shlex
from datetime import datetime
from typing import TypedDict

from ..model.errors import JournalError, invalid
from ..model.names import STATEMENTS
from . import paths
from .git import history, remotes
from .git.command import Git
from .index import text_index
from .store import Store
from .writing.writer import Committed

SUBJECT = "Remove the source "


class Removal(TypedDict):
    path: str
    in_history_since: str | None
    """The commit that first filed it."""
    held_by_remotes: list[str]
    inbound_links: list[str]
    notes: list[str]


class Removed(Removal, Committed):
    pass


def remove_source(store: Store, name: str, when: datetime) -> Removed:
    git, path = store.git, store.inside(name)
    if not paths.is_raw(path):
        raise invalid(f"{path} is no source. Give its path from raw/ on. Pages are deleted with delete-page.")
    committed = history.has_commits(git) and history.content_at(git, "HEAD", path) is not None
    if not (store.exists and (committed or store.is_file(path))):
        raise JournalError(
            "not_found",
            f"There is no source {path}. `journal list-pages --prefix raw/` lists them. If check-journal reports it "
            "as deleted, restore it as that says, then remove it.",
        )
    linking, _ = text_index.backlinks(store.index, path)
    saved = store.writer().write({path: None}, {}, SUBJECT + path, when, keep_edits=False)
    store.drop_index(damaged=True)  # its words are in there
    filed = history.first_commit(git, path) if history.has_commits(git) else None
    holding = remotes.holding(git, filed) if filed else []
    notes = _what_is_left(path, holding) if filed else ["It was never committed, so history has no copy."]
    if path.startswith(STATEMENTS):
        notes.append("Trades that were imported from it stay in the journal.")
    found: Removal = {
        "path": path,
        "in_history_since": filed,
        "held_by_remotes": holding,
        "inbound_links": linking,
        "notes": notes,
    }
    return {**found, **saved.reply()}


def filed_in(git: Git, path: str) -> str | None:
    """The commit that filed what a source should hold. None if the user has removed it since."""
    filed = None
    for line in git.text("log", "--format=%H %s", "HEAD", "--", path).split("\n"):
        commit, _, subject = line.partition(" ")
        if subject.startswith(SUBJECT):
            break
        filed = commit or None
    return filed


def _what_is_left(path: str, holding: list[str]) -> list[str]:
    sent = (
        f"It has been sent to {', '.join(holding)}, and stays in the history there and in every clone."
        if holding
        else "No remote had it when last heard from. The next `journal share` would send it, as part of the history."
    )
    return [
        "This journal's history still holds it, and an agent can read it from there.",
        sent,
        "If it held a password or a key, change that now.",
        f"To erase it from history, run `git filter-repo --invert-paths --path {shlex.quote(path)}` (a separate "
        "install), then replace each remote and clone.",
    ]
