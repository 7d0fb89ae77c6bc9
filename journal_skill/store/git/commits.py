"""Committing some paths on top of HEAD, at a cost that does not grow with the repository.

`git commit` and GitPython's `index.commit` read and rewrite the whole index, and would take the user's staged files
along. Here only the trees above the paths are rewritten. git still reads the pages, so its filters apply.
"""

import os
import re
import stat
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from ...model.errors import JournalError
from ..disk import first_bytes, stamp
from .command import MANY, Git, GitError
from .objects import Objects
from .permissions import Permissions

AGENT = ("journal-skill", "agent@journal-skill.invalid")
ANONYMOUS = ("Trader", "trader@journal-skill.invalid")
BUSY = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
}
PLAIN, RUNS = b"100644", b"100755"
HASH_FILES = ("hash-object", "--stdin-paths")
STORE_FILES = (*HASH_FILES, "-w")
SMALL_FILE = 64_000
"""Bytes. A larger one is stored by git, which compresses it."""
IGNORED = ("check-ignore", "--stdin", "--no-index", "--verbose", "--non-matching")
MOVE_HEAD = ("update-ref", "-m", "journal-skill", "--stdin")


class TreeEntry(NamedTuple):
    """A file or a folder as git holds it."""

    mode: bytes
    id: bytes


TreeEntries = Mapping[str, TreeEntry | None]
"""By path. None stands for no file."""
Tree = dict[bytes, bytes]
"""Its entries as git spells them, by name. A folder's name ends in a slash, which is also how git sorts it."""


class Committer:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._folder, self._common = git.folder, git.common
        self._objects = Objects(os.path.join(self._common, "objects"))
        self._trees: dict[bytes, Tree] = {}
        self._head = "", b""
        """The commit that was last found or built, and its tree."""
        self.config: dict[str, str] = {}
        self.permissions = Permissions()
        self._configured: list[object] | None = None

    def prepare(self) -> None:
        """Refuse where git could later erase the commit, and take up a changed configuration."""
        git = self._git
        self._folder, self._common = folder, common = git.folder, git.common
        present = os.listdir(folder)
        if doing := next((what for name, what in BUSY.items() if name in present), None):
            raise JournalError("git_busy", f"git is in the middle of {doing}. Finish or abort it, then retry.")
        with open(os.path.join(folder, "HEAD"), "rb") as head:
            attached = head.read().startswith(b"ref:")
        if not (git.text("branch", "--show-current") if "reftable" in present else attached):
            raise JournalError("git_busy", "git is on no branch. Run `git switch main`, then retry.")
        # A git that is kept running has read these once.
        files = [f"{common}/{name}" for name in ("config", "info/exclude", "objects/pack")]
        files += [f"{git.root}/.gitattributes", f"{git.root}/.gitignore"]
        files += [os.path.expanduser(f"~/{name}") for name in (".gitconfig", ".config/git/config")]
        if (stamps := list(map(stamp, files))) != self._configured:
            git.close()
            entries = git.text("config", "--list", "-z").split("\0")
            stated = (entry.partition("\n") for entry in entries)
            self.config = {name: value if has_value else "true" for name, has_value, value in stated}
            self.permissions = self._objects.permissions = Permissions.of(self.config.get("core.sharedrepository", ""))
            self._objects.algorithm = self.config.get("extensions.objectformat", "sha1")
            self._configured = stamps

    def head(self) -> str | None:
        if (known := self._head[0]) and self._branch_file_names(known):
            return known
        if (found := self._git.read("HEAD")) is None:
            return None
        self._head = found[0], bytes.fromhex(found[1][5 : found[1].index(b"\n")].decode())
        return found[0]

    def committed(self, paths: Iterable[str]) -> TreeEntries:
        """What HEAD has at these paths."""
        top = self._head[1] if self.head() else None

        def find(path: str) -> TreeEntry | None:
            *folders, name = path.encode().split(b"/")
            tree = self._tree(top) if top else {}
            for folder in folders:
                tree = self._tree(found.id) if (found := _entry(tree, folder + b"/")) else {}
            return _entry(tree, name)

        return {path: find(path) for path in paths}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """The paths that the user keeps out of git. One that is committed already is not among them."""
        new = [path for path, entry in self.committed(paths).items() if entry is None]
        # The last question takes git out of the folders, so it reads their .gitignore afresh next time.
        rules = self._git.about(IGNORED, [*new, "-"]) if new else []
        return {path for path, rule in zip(new, rules, strict=False) if re.match(r".*?:\d+:[^!]", rule.split("\t")[0])}

    def on_disk(self, paths: Iterable[str], committed: TreeEntries | None = None) -> TreeEntries:
        """Their contents are in the repository once a commit is built. `committed` is what HEAD has, if known."""
        modes = {path: self._mode(path) for path in paths}
        files = {path: mode for path, mode in modes.items() if mode}
        if not self._is_on("core.filemode", usually=True):  # the disk's word does not count, so HEAD's stands
            held = self.committed(files).items()
            files = {path: RUNS if entry and entry.mode == RUNS else PLAIN for path, entry in held}
        ids = self._blobs(list(files), committed or {})
        blobs = {path: TreeEntry(mode, id) for (path, mode), id in zip(files.items(), ids, strict=True)}
        return {path: blobs.get(path) for path in modes}

    def edits(self, paths: Collection[str]) -> TreeEntries:
        """Those of the paths that are not on disk as HEAD has them."""
        committed = self.committed(paths)
        return {path: entry for path, entry in self.on_disk(paths, committed).items() if entry != committed[path]}

    def commit(
        self, entries: TreeEntries, message: str, when: datetime, *, by_hand: datetime | None = None
    ) -> str | None:
        """None if HEAD already has these entries. `by_hand` is when the user made the edit, if it is theirs."""
        while True:
            parent = self.head()
            commit = self.build(entries, [parent] if parent else [], message, when, by_hand=by_hand)
            if commit is None or self.advance(parent, commit):
                return commit

    def advance(self, parent: str | None, commit: str) -> bool:
        """False if the user's git has moved HEAD from `parent` meanwhile."""
        try:
            self._git.ask(MOVE_HEAD, f"start\nupdate HEAD {commit} {parent or '0' * len(commit)}\ncommit", 2)
        except GitError:
            if self.head() == parent:
                raise
            return False
        return True

    def build(
        self, entries: TreeEntries, parents: list[str], message: str, when: datetime, *, by_hand: datetime | None = None
    ) -> str | None:
        """A commit of the first parent's files with these entries. None where it would say nothing."""
        base = self._top(parents[0]) if parents else None
        tree = self._rewrite(base, {tuple(path.encode().split(b"/")): entry for path, entry in entries.items()})
        if tree == base and len(parents) < 2:
            return None
        tree = tree or self._objects.add("tree", b"")
        commit = self._commit(tree, parents, message, when, by_hand)
        self._objects.flush()
        self._head = commit, tree
        return commit

    def _branch_file_names(self, commit: str) -> bool:
        """It saves asking git, which knows the other places where a branch may be kept."""
        branch = os.fsdecode(first_bytes(f"{self._folder}/HEAD", 1000)).removeprefix("ref: ").strip()
        return first_bytes(f"{self._common}/{branch}", 100).strip() == commit.encode()

    def _blobs(self, paths: list[str], committed: TreeEntries) -> list[bytes]:
        if len(paths) > MANY:
            return list(map(bytes.fromhex, self._git.about(STORE_FILES, paths)))
        return [self._blob(path, committed.get(path)) for path in paths]

    def _blob(self, path: str, committed: TreeEntry | None) -> bytes:
        """A page that no filter changes is synced together with its commit's trees. git stores the others."""
        content = first_bytes(f"{self._git.root}/{path}", SMALL_FILE)
        if len(content) < SMALL_FILE:
            id = self._objects.id_of("blob", content)
            if committed and committed.id == id:
                return id
            if self._git.about(HASH_FILES, [path]) == [id.hex()]:
                return self._objects.add("blob", content)
        return bytes.fromhex(*self._git.about(STORE_FILES, [path]))

    def _top(self, commit: str) -> bytes:
        known, tree = self._head
        return tree if commit == known else bytes.fromhex(self._git.text("rev-parse", f"{commit}^{{tree}}"))

    def _mode(self, path: str) -> bytes | None:
        try:
            mode = os.lstat(os.path.join(self._git.root, path)).st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        return None if not stat.S_ISREG(mode) else RUNS if mode & stat.S_IXUSR else PLAIN

    def _is_on(self, name: str, *, usually: bool) -> bool:
        return self.config[name].lower() not in ("false", "no", "off", "0", "") if name in self.config else usually

    def _rewrite(self, base: bytes | None, entries: Mapping[tuple[bytes, ...], TreeEntry | None]) -> bytes | None:
        """The id of tree `base` with these entries set or removed. None for an empty tree."""
        old = self._tree(base) if base else {}
        changed: dict[bytes, TreeEntry | None] = {}
        below: dict[bytes, dict[tuple[bytes, ...], TreeEntry | None]] = {}
        for path, entry in entries.items():
            if len(path) == 1:
                changed[path[0]] = entry
            else:
                below.setdefault(path[0] + b"/", {})[path[1:]] = entry
        for name, inner in below.items():
            subtree = self._rewrite(found.id if (found := _entry(old, name)) else None, inner)
            changed[name] = TreeEntry(b"40000", subtree) if subtree else None
        if all(_entry(old, name) == entry for name, entry in changed.items()):
            return base
        displaced = {name[:-1] if name.endswith(b"/") else name + b"/": None for name in changed if changed[name]}
        self._trees.pop(base or b"", None)
        tree = dict(old)  # a folder further up may be rewriting the same tree
        for name, entry in (displaced | changed).items():
            if entry:
                tree[name] = b"%b %b\0%b" % (entry.mode, name.rstrip(b"/"), entry.id)
            else:
                tree.pop(name, None)
        if not tree:
            return None
        new = self._objects.add("tree", b"".join(map(tree.__getitem__, sorted(tree))))
        self._trees[new] = tree
        return new

    def _tree(self, sha: bytes) -> Tree:
        if sha not in self._trees:
            if len(self._trees) > 64:
                self._trees.clear()
            found = self._git.read(sha.hex())
            if found is None:
                raise GitError("cat-file", b"a tree is missing. Run `git fsck`.")
            listed = re.findall(rb"(?s)((\d+) ([^\0]+)\0.{%d})" % len(sha), found[1])
            self._trees[sha] = {name + b"/" * (mode == b"40000"): line for line, mode, name in listed}
        return self._trees[sha]

    def _commit(self, tree: bytes, parents: list[str], message: str, when: datetime, by_hand: datetime | None) -> str:
        stated = (self.config.get("user.name", ""), self.config.get("user.email", ""))
        name, email = (re.sub(r"[<>\n]", "", a).strip() or b for a, b in zip(stated, ANONYMOUS, strict=True))
        people = {"author": (name, email) if by_hand else AGENT, "committer": (name, email)}
        times = {"author": (by_hand or when).astimezone(when.tzinfo), "committer": when}
        date = {role: f"{int(time.timestamp())} {time:%z}" for role, time in times.items()}
        text = message.replace("\0", "").strip() + "\n"
        if self._is_on("commit.gpgsign", usually=False):
            environment = {
                f"GIT_{role.upper()}_{part}": value
                for role, person in people.items()
                for part, value in zip(("NAME", "EMAIL", "DATE"), (*person, f"@{date[role]}"), strict=True)
            }
            self._objects.flush()
            arguments = ["commit-tree", "-S", tree.hex(), *(f"-p{parent}" for parent in parents)]
            return self._git.run(*arguments, stdin=text.encode(), **environment).decode().strip()
        head = [f"tree {tree.hex()}", *(f"parent {parent}" for parent in parents)]
        head += [f"{role} {who} <{address}> {date[role]}" for role, (who, address) in people.items()]
        return self._objects.add("commit", "\n".join([*head, "", text]).encode()).hex()


def _entry(tree: Tree, name: bytes) -> TreeEntry | None:
    line = tree.get(name)
    return None if line is None else TreeEntry(line.partition(b" ")[0], line.partition(b"\0")[2])
