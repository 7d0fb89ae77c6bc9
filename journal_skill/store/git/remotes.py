"""The remote that a journal is shared through.

GitPython runs the commands, without its `Remote`: that turns the address of a Windows share into a local path, cannot
read a SHA-256 branch, and fetches by way of FETCH_HEAD, which a `git pull` of the user's may be reading.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...model.errors import JournalError, invalid
from .command import Git, GitError

TRUNKS = ("main", "master")


class Tip(NamedTuple):
    branch: str
    commit: str | None
    """None while the remote has no such branch."""


@dataclass(frozen=True)
class Remote:
    git: Git
    name: str
    branches: list[str]
    """Those of its branches that would do for ours, best first. The last is the one to make if it has none."""
    is_new: bool

    def fetch(self) -> Tip:
        mirror = f"refs/remotes/{self.name}/"
        options = ("--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
        try:
            self.git.run("-c", "fetch.pruneTags=false", "fetch", *options, self.name, f"+refs/heads/*:{mirror}*")
        except GitError as error:
            raise self.unreachable(error) from None
        listed = self.git.text("for-each-ref", "--format=%(refname) %(objectname)", mirror).splitlines()
        tips = dict(line.removeprefix(mirror).split() for line in listed)
        branch = next((name for name in self.branches if name in tips), self.branches[-1])
        return Tip(branch, tips.get(branch))

    def push(self, commit: str, onto: Tip) -> int:
        """Returns how many commits were sent."""
        self.git.run("push", "--quiet", "--no-follow-tags", self.name, f"{commit}:refs/heads/{onto.branch}")
        return int(self.git.text("rev-list", "--count", commit, *([f"^{onto.commit}"] if onto.commit else [])))

    def forget(self) -> None:
        self.git.run("remote", "remove", self.name)

    def unreachable(self, error: GitError) -> JournalError:
        said = re.sub(r"(?<=://)[^/@\s]+@", "", error.message)  # an address may hold a password
        message = f"Everything is kept here, but {self.name} did not take part. Retry later. {said}"
        return JournalError("unreachable", message)


def choose(git: Git, config: Mapping[str, str], address: str | None) -> Remote:
    """The remote of this name or address, which becomes origin if it is the first. Without one, the usual remote."""
    urls = {found[1]: url for name, url in config.items() if (found := re.fullmatch(r"remote\.(.+)\.url", name))}
    branch = git.text("branch", "--show-current")
    upstream, tracked = config.get(f"branch.{branch}.remote"), config.get(f"branch.{branch}.merge")
    if address is not None:
        name = _at_address(git, urls, address)
    else:
        name = upstream if upstream and upstream in urls else "origin"
        if name not in urls:
            raise no_remote()
    branches = [tracked.removeprefix("refs/heads/")] if tracked and upstream == name else []
    branches += TRUNKS if branch in TRUNKS else ()
    return Remote(git, name, [*branches, branch], is_new=name not in urls)


def holding(git: Git, commit: str) -> list[str]:
    """The remotes that had this commit when they were last heard from."""
    branches = git.text("for-each-ref", "--contains", commit, "--format=%(refname:lstrip=2)", "refs/remotes").split()
    return sorted({branch.partition("/")[0] for branch in branches})


def no_remote() -> JournalError:
    return invalid("This journal has no remote yet. Give the address of one: journal share ADDRESS.")


def _at_address(git: Git, urls: Mapping[str, str], address: str) -> str:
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
