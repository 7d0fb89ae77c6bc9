"""Committing some paths on top of HEAD, at a cost that does not grow with the repository.

`git commit` reads and rewrites the whole index, and would take the user's staged files along. Here only
the trees above the paths are rewritten. git still writes every object, so its filters apply.
"""

import os
import re
import stat
from collections.abc import Iterable, Mapping
from datetime import datetime

from ..model.errors import JournalError
from .git import Git, GitError

AGENT = ("journal-skill", "agent@journal-skill.invalid")
ANONYMOUS = ("Trader", "trader@journal-skill.invalid")
BUSY = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
}
HASH_FILES = ("hash-object", "-w", "--stdin-paths")
MOVE_HEAD = ("update-ref", "-m", "journal-skill", "--stdin")

Tree = dict[bytes, tuple[bytes, bytes]]
"""Mode and id by name. A folder's name ends in a slash, which is also how git sorts it."""


class Committer:
    def __init__(self, git: Git, scratch: str) -> None:
        self._git, self._scratch = git, scratch
        self._trees: dict[bytes, Tree] = {}
        self._config: dict[str, str] = {}
        self._configured: list[int] | None = None

    def prepare(self) -> None:
        """Refuse where git could later erase the commit, and take up a changed configuration."""
        folder = self._git.folder
        present = os.listdir(folder)
        if doing := next((what for name, what in BUSY.items() if name in present), None):
            raise JournalError("git_busy", f"git is in the middle of {doing}. Finish or abort it, then retry.")
        with open(os.path.join(folder, "HEAD"), "rb") as head:
            if not head.read().startswith(b"ref:"):
                raise JournalError("git_busy", "git is on no branch. Run `git switch main`, then retry.")
        files = (f"{folder}/config", f"{self._git.root}/.gitattributes", os.path.expanduser("~/.gitconfig"))
        times = [os.stat(file).st_mtime_ns if os.path.exists(file) else 0 for file in files]
        if times != self._configured:
            self._git.close()
            entries = self._git.text("config", "--list", "-z").split("\0")
            self._config = {name: value for name, _, value in (entry.partition("\n") for entry in entries)}
            self._configured = times

    def commit(self, paths: Iterable[str], message: str, when: datetime, *, by_hand: bool = False) -> str | None:
        """Commit these paths as they are on disk. None if HEAD already has them so."""
        entries = {tuple(path.encode().split(b"/")): self._blob(path) for path in paths}
        for _ in range(3):
            parent, content = self._git.read("HEAD") or (None, b"")
            base = bytes.fromhex(content[5 : content.index(b"\n")].decode()) if parent else None
            tree = self._rewrite(base, entries)
            if tree == base:
                return None
            commit = self._commit(tree or self._store("tree", b""), parent, message, when, by_hand)
            try:
                self._git.ask(MOVE_HEAD, f"start\nupdate HEAD {commit} {parent or '0' * len(commit)}\ncommit", 2)
            except GitError as error:  # the user's git may have committed meanwhile
                failure = error
            else:
                return commit
        raise failure

    def _blob(self, path: str) -> tuple[bytes, bytes] | None:
        try:
            mode = os.lstat(os.path.join(self._git.root, path)).st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        runs = mode & stat.S_IXUSR and self._config.get("core.filemode") != "false"
        return b"100755" if runs else b"100644", bytes.fromhex(self._git.ask(HASH_FILES, f"./{path}"))

    def _rewrite(
        self, base: bytes | None, entries: Mapping[tuple[bytes, ...], tuple[bytes, bytes] | None]
    ) -> bytes | None:
        """The id of tree `base` with these entries set or removed. None for an empty tree."""
        old = self._tree(base) if base else {}
        changed: dict[bytes, tuple[bytes, bytes] | None] = {}
        below: dict[bytes, dict[tuple[bytes, ...], tuple[bytes, bytes] | None]] = {}
        for path, entry in entries.items():
            if len(path) == 1:
                changed[path[0]] = entry
            else:
                below.setdefault(path[0] + b"/", {})[path[1:]] = entry
        for name, inner in below.items():
            subtree = self._rewrite(old[name][1] if name in old else None, inner)
            changed[name] = (b"40000", subtree) if subtree else None
        if all(old.get(name) == entry for name, entry in changed.items()):
            return base
        tree = {name: entry for name, entry in (old | changed).items() if entry}
        if not tree:
            return None
        lines = [b"%b %b\0%b" % (mode, name.rstrip(b"/"), sha) for name, (mode, sha) in sorted(tree.items())]
        new = self._store("tree", b"".join(lines))
        self._trees.pop(base or b"", None)
        self._trees[new] = tree
        return new

    def _tree(self, sha: bytes) -> Tree:
        if sha not in self._trees:
            if len(self._trees) > 64:
                self._trees.clear()
            found = self._git.read(sha.hex())
            if found is None:
                raise GitError("cat-file", b"a tree is missing. Run `git fsck`.")
            listed = re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % len(sha), found[1])
            self._trees[sha] = {name + b"/" * (mode == b"40000"): (mode, to) for mode, name, to in listed}
        return self._trees[sha]

    def _commit(self, tree: bytes, parent: str | None, message: str, when: datetime, by_hand: bool) -> str:
        stated = (self._config.get("user.name", ""), self._config.get("user.email", ""))
        name, email = (re.sub(r"[<>\n]", "", a).strip() or b for a, b in zip(stated, ANONYMOUS, strict=True))
        people = {"author": (name, email) if by_hand else AGENT, "committer": (name, email)}
        date = f"{int(when.timestamp())} {when:%z}"
        text = message.replace("\0", "").strip() + "\n"
        if self._config.get("commit.gpgsign", "false").lower() not in ("false", "no", "off", "0"):
            environment = {
                f"GIT_{role.upper()}_{part}": value
                for role, person in people.items()
                for part, value in zip(("NAME", "EMAIL", "DATE"), (*person, f"@{date}"), strict=True)
            }
            arguments = ["commit-tree", "-S", tree.hex(), *(["-p", parent] if parent else [])]
            return self._git.run(*arguments, stdin=text.encode(), **environment).decode().strip()
        head = [f"tree {tree.hex()}", *([f"parent {parent}"] if parent else [])]
        head += [f"{role} {who} <{address}> {date}" for role, (who, address) in people.items()]
        return self._store("commit", "\n".join([*head, "", text]).encode()).hex()

    def _store(self, kind: str, content: bytes) -> bytes:
        """Trees are mostly hashes, which do not compress, so no time is spent trying."""
        file = os.path.join(self._scratch, "object")
        with open(file, "wb") as scratch:
            scratch.write(content)
        command = ("-c", "core.looseCompression=0", *HASH_FILES, "-t", kind, "--no-filters")
        try:
            return bytes.fromhex(self._git.ask(command, file))
        finally:
            os.remove(file)
