"""Keeping one journal on many machines, through a git remote. The lock is never held while the network is used."""

import random
import time
from datetime import datetime
from typing import TypedDict

from ...model.errors import JournalError
from ..git import remotes
from ..git.command import GitError
from ..git.remotes import Remote, Tip
from ..git.repository import has_repository
from ..store import Store, Unborn
from ..writing.atomic_write import Overtaken
from .merge_files import Conflict
from .pull import take_in

ROUNDS = 20


class Shared(TypedDict):
    remote: str
    branch: str
    commit: str
    files_received: int
    commits_sent: int
    conflicts: list[Conflict]


def share(store: Store, address: str | None, push: bool, when: datetime) -> Shared:
    remote = _prepare(store, address, when)
    tip = _first_fetch(remote)
    received, sent = 0, 0
    conflicts: list[Conflict] = []
    for round in range(ROUNDS):
        ours, changed, found = _merge(store, tip.commit, when)
        received, conflicts = received + changed, conflicts + found
        if not push or ours == tip.commit:
            break
        try:
            sent = remote.push(ours, tip)
            break
        except GitError as error:
            tip = _after_refusal(remote, tip, error, round)
    return {
        "remote": remote.name,
        "branch": tip.branch,
        "commit": ours,
        "files_received": received,
        "commits_sent": sent,
        "conflicts": conflicts,
    }


def _prepare(store: Store, address: str | None, when: datetime) -> Remote:
    """Commit the edits by hand, and find the remote."""
    if address is None and not (store.exists and has_repository(store.git)):
        raise remotes.no_remote()
    if not store.exists:
        raise Unborn
    with store.locked():
        writer = store.writer()
        writer.keep_everything(when)
        return remotes.choose(store.git, writer.committer.config, address)


def _first_fetch(remote: Remote) -> Tip:
    try:
        return remote.fetch()
    except JournalError:
        if remote.is_new:  # an address that has never worked is not remembered
            remote.forget()
        raise


def _after_refusal(remote: Remote, refused: Tip, error: GitError, round: int) -> Tip:
    """What to merge next, if the push failed because someone else pushed first or is pushing now."""
    time.sleep(random.uniform(0, 0.05 * round))
    tip = remote.fetch()
    overtaken = tip.commit != refused.commit
    briefly_locked = round <= 2 and "lock" in error.message
    if round == ROUNDS - 1 or not (overtaken or briefly_locked):
        raise remote.unreachable(error) from None
    return tip


def _merge(store: Store, theirs: str | None, when: datetime) -> tuple[str, int, list[Conflict]]:
    with store.locked():
        for _ in range(3):
            store.begin()
            store.writer().keep_everything(when)
            try:
                changed, conflicts = take_in(store, theirs, when) if theirs else (0, [])
            except Overtaken as error:
                path = error.args[0]
            else:
                return str(store.writer().committer.head()), changed, conflicts
    raise JournalError(
        "conflict",
        f"The remote changes {path}, and so does an uncommitted edit here. Commit it or move it, then retry.",
    )
