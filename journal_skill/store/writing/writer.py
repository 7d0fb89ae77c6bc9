"""A write: the user's edits are committed as theirs, the pages are swapped, and the change is committed.

Between the swap and the commit stands a receipt. It outlives a kill or a failure of git, and the commit
is then made later, under the same author, time and message.
"""

import contextlib
import os
import time
import uuid
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict

from ...model.errors import JournalError, invalid
from .. import paths, templates
from ..git import history
from ..git.command import Git, GitError
from ..git.commits import Committer, TreeEntries
from ..git.packing import Packer
from ..git.repository import exclude_derived
from ..git.staging import NOTE, Staging
from ..synced.placeholders import is_placeholder
from .atomic_write import INTENT, TEMPORARY, Content, Overtaken, Swap, digest, read_record

RECEIPT = "owed-"


class Committed(TypedDict):
    """What the reply of every write says."""

    committed: bool
    commit: str | None
    warning: NotRequired[str]


class Saved(NamedTuple):
    commit: str | None
    """None if nothing changed, or if git failed."""
    problem: str | None = None

    def reply(self) -> Committed:
        reply: Committed = {"committed": self.commit is not None, "commit": self.commit}
        return {**reply, "warning": self.problem} if self.problem else reply


def scratch_of(git: Git) -> str:
    return os.path.join(git.folder, "journal-skill")


def unfinished(scratch: str) -> bool:
    """Whether a process may have died with a commit, or git's index, still to see to."""
    return os.path.isdir(scratch) and any(name.startswith((RECEIPT, NOTE)) for name in os.listdir(scratch))


class Writer:
    """Every method but `close` needs the journal's lock."""

    def __init__(self, git: Git) -> None:
        self._git, self.scratch = git, scratch_of(git)
        exclude_derived(git)
        self.committer = Committer(git)
        self._swap = Swap(git.root, self.scratch)
        self._staging = Staging(git, self.scratch)
        self._packer = Packer(git, self.scratch)
        self._owed: dict[str, str | None] = {}
        """The digests of the pages that are saved and not committed."""

    def close(self) -> None:
        self._staging.close()
        self._packer.close()

    def write(
        self,
        changes: Mapping[str, Content],
        seen: Mapping[str, bytes | None],
        message: str,
        when: datetime,
        *,
        keep_edits: bool = True,
    ) -> Saved:
        """`seen` is what the operation has read. Raises `Overtaken`, with nothing changed, if that is stale."""
        failure = self.settle()
        before = {path: self._swap.now(path) for path in changes}
        for path in changes.keys() & seen.keys():
            if digest(seen[path]) != before[path]:
                raise Overtaken(path)
        ignored = self.committer.ignored(changes)
        if lost := [path for path in ignored if changes[path] is None]:
            raise invalid(f"git ignores {lost[0]}, so history has no copy of it. Move or delete it by hand.")
        tracked = [path for path in changes if path not in ignored]
        if keep_edits:
            self._keep_hand_edits([path for path in tracked if self._owed.get(path, "") != before[path]], when)
        head = self.committer.head()
        receipt = self._apply(changes, before, {"message": message, "when": when.isoformat()})
        try:
            if failure:  # commits keep their order
                raise failure
            commit = self._commit(tracked, message, when)
        except (GitError, OSError) as error:
            return Saved(None, f"Saved, not committed. {error}")
        self._done(receipt)
        if ignored:
            return Saved(commit, f"git ignores {paths.listed(ignored)}, so history has no copy.")
        if commit is None and (theirs := self.committer.head()) != head:
            return Saved(None, f"Saved. Another git committed it first, in {theirs!s:.12}, under its own message.")
        return Saved(commit, self._staging.obstacle())

    def check_out(self, changes: Mapping[str, Content], parent: str, commit: str, when: datetime) -> None:
        """Go from `parent` to `commit`, which differ by these changes. Nothing uncommitted is overwritten."""
        before = {path: self._swap.now(path) for path in changes}
        if edited := self.committer.edits(changes):
            raise Overtaken(min(edited))
        note = {"message": "Take in shared changes", "when": when.isoformat(), "move": [parent, commit]}
        receipt = self._apply(changes, before, note)
        self._commit(changes, *self._terms(note))
        self._done(receipt)

    def settle(self) -> GitError | None:
        """Deal with what earlier writes have left, and say why if git still fails. Refuses while git is busy."""
        os.makedirs(self.scratch, exist_ok=True)
        left = os.listdir(self.scratch)
        if any(name.startswith((INTENT, *TEMPORARY)) for name in left):
            self._swap.recover()
        self.committer.prepare()
        self._owed, failure = {}, None
        for receipt in sorted(os.path.join(self.scratch, name) for name in left if name.startswith(RECEIPT)):
            record = read_record(receipt)
            ours = {step.path: step.after for step in record["steps"] if self._swap.now(step.path) == step.after}
            try:
                if failure:
                    raise failure
                if ours:
                    self._commit(ours.keys() - self.committer.ignored(ours), *self._terms(record))
                os.remove(receipt)
            except GitError as error:
                failure = error
                self._owed |= ours
        return failure

    def recover(self) -> None:
        """For a reader, who needs whole pages, and need not care what state git is in."""
        self._swap.recover()
        with contextlib.suppress(JournalError):
            self.settle()
            self._staging.catch_up()

    def keep_everything(self, when: datetime) -> None:
        """Commit every edit by hand to the journal's own files. The user's other files are left alone."""
        if failure := self.settle():
            raise failure
        self._staging.catch_up()
        places = {path.partition("/")[0] for path in templates.starting_files()}
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", *places)
        listed = self._git.run("--no-optional-locks", "status", *options).decode(errors="surrogateescape")
        edited = [line[3:] for line in listed.split("\0") if line and paths.is_plain(self._git.root, line[3:])]
        with self._staging.alongside(self._keep_hand_edits(edited, when)):
            pass

    def keep(self, pages: Collection[str], when: datetime) -> None:
        """Commit what was edited by hand in these pages, each as of its own time. If git fails, the write that
        follows says so."""
        with contextlib.suppress(GitError):
            if not self.committer.edits(pages) or self.settle():  # an earlier write may still be owed its commit
                return
            edited = self.committer.edits(pages).keys()
            for path in sorted(edited - self.committer.ignored(edited)):
                with self._staging.alongside(self._keep_hand_edits([path], when)):
                    pass

    def _keep_hand_edits(self, candidates: Collection[str], when: datetime) -> TreeEntries:
        """A placeholder is no deletion and no emptying, which sharing would carry to every machine."""
        differing = self.committer.edits(candidates).items()
        if edits := {path: entry for path, entry in differing if not is_placeholder(self._git.root, path)}:
            staged = self._staging.staged(edits) if self._staging.catch_up() else {}
            committed, made = self.committer.committed(staged), history.edited_at(self._git, edits, when)
            if earlier := {path: to for path, to in staged.items() if to not in (committed[path], edits[path])}:
                self.committer.commit(earlier, f"Edit by hand, as staged: {paths.listed(earlier)}", when, by_hand=made)
            self.committer.commit(edits, f"Edit by hand: {paths.listed(edits)}", when, by_hand=made)
        return edits

    def _apply(self, changes: Mapping[str, Content], before: Mapping[str, str | None], note: Mapping[str, Any]) -> str:
        receipt = os.path.join(self.scratch, f"{RECEIPT}{time.time_ns():020}-{uuid.uuid4().hex}")
        self._swap.apply(changes, before, note, receipt)
        return receipt

    @staticmethod
    def _terms(note: Mapping[str, Any]) -> tuple[str, datetime, list[str] | None]:
        return note["message"], datetime.fromisoformat(note["when"]), note.get("move")

    def _commit(
        self, pages: Collection[str], message: str, when: datetime, move: list[str] | None = None
    ) -> str | None:
        with self._staging.alongside(pages):
            if move and self.committer.advance(*move):
                return move[1]
            return self.committer.commit(self.committer.on_disk(pages), message, when)

    def _done(self, receipt: str) -> None:
        with contextlib.suppress(OSError):  # the write stands, and a receipt that stays does no harm
            os.remove(receipt)
        if self.committer.config.get("gc.auto") != "0":
            self._packer.consider()
        self.committer.permissions.apply(self._own_files())

    def _own_files(self) -> Iterator[str]:
        """Those that another user of a shared repository must be able to write."""
        yield self.scratch
        yield from map(str, Path(self.scratch).iterdir())
        yield from map(str, Path(self._git.root).glob(".journal-*"))
