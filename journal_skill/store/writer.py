"""Changing several files and committing them, whole or not at all.

New contents are first written and synced beside the repository, where a full disk harms no page. Then
an intent file lists the renames. From that moment the change will be finished, by this process or, if it
is killed, by the next one to open the journal.
"""

import contextlib
import os
import shutil
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from .commits import Committer
from .git import Git, GitError
from .staging import MANY, Staging


class Saved(NamedTuple):
    commit: str | None
    """None if nothing changed, or if git failed."""
    problem: str | None = None

    def reply(self) -> dict[str, Any]:
        reply = {"committed": self.commit is not None, "commit": self.commit}
        return reply | {"warning": self.problem} if self.problem else reply


def scratch_of(git: Git) -> str:
    return os.path.join(git.folder, "journal-skill")


def interrupted(git: Git) -> bool:
    """Whether a change is under way, or was when its process died."""
    return os.path.exists(os.path.join(scratch_of(git), "intent"))


class Writer:
    """Every method needs the journal's lock."""

    def __init__(self, git: Git) -> None:
        self._root, self._scratch = git.root, scratch_of(git)
        self._intent = os.path.join(self._scratch, "intent")
        os.makedirs(self._scratch, exist_ok=True)
        self._committer = Committer(git, self._scratch)
        self._staging = Staging(git, self._scratch)
        self._staging.adopt()

    def close(self) -> None:
        self._staging.flush()

    def write(
        self, changes: Mapping[str, bytes | None], message: str, when: datetime, check: Callable[[], None]
    ) -> Saved:
        """None deletes. `check` may still call the change off, just before the first page is touched."""
        self._committer.prepare()
        self._keep_hand_edits(changes, when)
        staged = {path: None if new is None else f"new-{n}" for n, (path, new) in enumerate(changes.items())}
        try:
            _each(lambda path: self._stage(path, staged[path], changes[path]), changes)
            check()
            intent = {"files": staged, "message": message, "when": when.isoformat()}
            _write(f"{self._intent}.new", orjson.dumps(intent), sync=len(staged) > 1)
            os.replace(f"{self._intent}.new", self._intent)
        except BaseException:
            for name in filter(None, staged.values()):
                with contextlib.suppress(OSError):
                    os.remove(os.path.join(self._scratch, name))
            raise
        if len(staged) > 1:
            _sync_folder(self._scratch)
        return self._finish(staged, message, when)

    def recover(self) -> None:
        try:
            with open(self._intent, "rb") as file:
                intent = orjson.loads(file.read())
        except FileNotFoundError:
            return
        except orjson.JSONDecodeError:  # the power failed during a change of one file, which is atomic
            os.remove(self._intent)
            return
        self._committer.prepare()
        self._finish(intent["files"], intent["message"], datetime.fromisoformat(intent["when"]))

    def _keep_hand_edits(self, paths: Collection[str], when: datetime) -> None:
        names = ", ".join(sorted(paths)[:3]) + (" and others" if len(paths) > 3 else "")
        self._committer.commit(paths, f"Edit by hand: {names}", when, by_hand=True)

    def _stage(self, path: str, name: str | None, content: bytes | None) -> None:
        if name and content is not None:
            file, page = os.path.join(self._scratch, name), os.path.join(self._root, path)
            _write(file, content, sync=True)
            if os.path.exists(page):
                shutil.copymode(page, file)
            else:
                os.makedirs(os.path.dirname(page), exist_ok=True)

    def _finish(self, staged: Mapping[str, str | None], message: str, when: datetime) -> Saved:
        for path, name in staged.items():
            with contextlib.suppress(FileNotFoundError):  # done before the kill
                if name:
                    os.replace(os.path.join(self._scratch, name), os.path.join(self._root, path))
                else:
                    os.remove(os.path.join(self._root, path))
        for folder in {os.path.dirname(path) for path in staged}:
            _sync_folder(os.path.join(self._root, folder))
        try:
            with self._staging.alongside(staged):
                saved = Saved(self._committer.commit(staged, message, when))
        except GitError as error:
            saved = Saved(None, f"Saved, not committed. {error}")
        os.remove(self._intent)
        return saved


def _each(do: Callable[[str], None], paths: Collection[str]) -> None:
    """Syncs that wait together share the disk's flushes."""
    if len(paths) <= MANY:
        for path in paths:
            do(path)
    else:
        listed = list(paths)
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: list(map(do, listed[n::8])), range(8)))


def _write(file: str, content: bytes, *, sync: bool) -> None:
    with open(file, "wb") as out:
        out.write(content)
        if sync:
            out.flush()
            os.fsync(out.fileno())


def _sync_folder(folder: str) -> None:
    if os.name != "nt" and os.path.isdir(folder):  # Windows cannot open a folder, and has no need to
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
