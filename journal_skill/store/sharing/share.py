"""Keeping one journal on many machines, through a git remote. The lock is never held while the network is used."""

import os
import random
import re
import time
from datetime import datetime
from typing import Any

from ...model.errors import JournalError, invalid
from ..git.command import Git, GitError
from ..git.repository import has_repository
from ..store import Store, Unborn
from ..writing.atomic_write import Overtaken
from .pull import Conflict, take_in

ROUNDS = 20
TRUNKS = ("main", "master")


def share(store: Store, address: str | None, push: bool, when: datetime) -> dict[str, Any]:
    git = store.git
    if address is None and not (store.exists and has_repository(git)):
        raise _no_remote()
    if not store.exists:
        raise Unborn
    with store.locked():
        writer = store.writer()
        writer.keep_everything(when)
        branch, config = git.text("branch", "--show-current"), writer.committer.config
        remote = _remote(git, config, branch, address)
    tracked = config.get(f"branch.{branch}.merge") if config.get(f"branch.{branch}.remote") == remote else None
    wanted = [tracked.removeprefix("refs/heads/")] if tracked else []
    wanted += TRUNKS if branch in TRUNKS else ()
    received, sent = 0, 0
    conflicts: list[Conflict] = []
    try:
        target, theirs = _fetch(git, remote, [*wanted, branch])
    except JournalError:
        if f"remote.{remote}.url" not in config:  # an address that has never worked is not remembered
            git.run("remote", "remove", remote)
        raise
    for round in range(ROUNDS):
        ours, changed, found = _merge(store, theirs, when)
        received, conflicts = received + changed, conflicts + found
        if not push or ours == theirs:
            break
        try:
            git.run("push", "--quiet", "--no-follow-tags", remote, f"{ours}:refs/heads/{target}")
        except GitError as error:
            time.sleep(random.uniform(0, 0.05 * round))
            refused, (target, theirs) = theirs, _fetch(git, remote, [*wanted, branch])
            if round == ROUNDS - 1 or (theirs == refused and (round > 2 or "lock" not in error.message)):
                raise _unreachable(remote, error) from None
        else:  # otherwise someone else has pushed first
            sent = int(git.text("rev-list", "--count", ours, *([f"^{theirs}"] if theirs else [])))
            break
    return {
        "remote": remote,
        "branch": target,
        "commit": ours,
        "files_received": received,
        "commits_sent": sent,
        "conflicts": [conflict._asdict() for conflict in conflicts],
    }


def _remote(git: Git, config: dict[str, str], branch: str, address: str | None) -> str:
    urls = {found[1]: url for name, url in config.items() if (found := re.fullmatch(r"remote\.(.+)\.url", name))}
    if address is None:
        if known := next((name for name in (config.get(f"branch.{branch}.remote"), "origin") if name in urls), None):
            return known
        raise _no_remote()
    if address in urls:
        return address
    if address.startswith("-") or not address.strip() or not address.isprintable():
        raise invalid(f"{address[:60]!r} is not the address of a git remote.")
    if os.path.exists(folder := os.path.expanduser(address)):
        address = os.path.abspath(folder)
    if known := next((name for name, url in urls.items() if url == address), None):
        return known
    if "origin" in urls:
        raise invalid("This journal is shared through another address. Change it with `git remote set-url origin`.")
    git.run("remote", "add", "origin", address)
    return "origin"


def _fetch(git: Git, remote: str, branches: list[str]) -> tuple[str, str | None]:
    """The first of these branches that the remote has, and its commit; else the last, and None."""
    mirror = f"refs/remotes/{remote}/"
    try:
        options = ("--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
        git.run("-c", "fetch.pruneTags=false", "fetch", *options, remote, f"+refs/heads/*:{mirror}*")
    except GitError as error:
        raise _unreachable(remote, error) from None
    listed = git.text("for-each-ref", "--format=%(refname) %(objectname)", mirror).splitlines()
    tips = dict(line.removeprefix(mirror).split() for line in listed)
    return next(((name, tips[name]) for name in branches if name in tips), (branches[-1], None))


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


def _no_remote() -> JournalError:
    return invalid("This journal has no remote yet. Give the address of one: journal share ADDRESS.")


def _unreachable(remote: str, error: GitError) -> JournalError:
    said = re.sub(r"(?<=://)[^/@\s]+@", "", error.message)  # an address may hold a password
    return JournalError("unreachable", f"Everything is kept here, but {remote} did not take part. Retry later. {said}")
