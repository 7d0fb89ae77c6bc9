"""Keeping git's index in step with our commits, so that `git status` stays clean.

git rewrites its whole index for any change. While that is quick it is part of the write. In a large
journal it follows a moment later, once for a whole burst of writes, and at the latest on closing.

An index that lacks our page is not only untidy: the user's next `git commit` would delete that page from HEAD.
"""

import contextlib
import os
import re
import shutil
import threading
import time
import uuid
from collections.abc import Collection, Iterator

from ..disk import remove, stamp
from .command import MANY, Git, GitError
from .commits import TreeEntry

QUICK_INDEX = 120_000
"""Bytes, or about 1,000 files."""
DELAY, RETRY = 0.25, 5
STALE_LOCK = 10
NOTE = "unstaged-"
UPDATE = ("update-index", "--add", "--remove", "-z", "--stdin")


class Staging:
    def __init__(self, git: Git, scratch: str) -> None:
        self._git, self._scratch = git, scratch
        self._note = os.path.join(scratch, f"{NOTE}{uuid.uuid4().hex}")
        self._index = os.path.join(git.folder, "index")
        self._waiting: set[str] = set()
        self._guard, self._running = threading.RLock(), threading.RLock()
        self._timer: threading.Timer | None = None
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self.flush()

    @contextlib.contextmanager
    def alongside(self, paths: Collection[str]) -> Iterator[None]:
        """Stage these paths while the body commits them."""
        lock_age = self._lock_age()
        if len(paths) > MANY:
            # Done first, it streams all the pages into one pack, where each would be a loose object.
            staged = self._update(paths, "-c", "core.bigFileThreshold=1")
            self._git.close()
            if not staged:
                self._postpone(paths)
            yield
        elif self._waiting or (os.path.exists(self._index) and os.path.getsize(self._index) > QUICK_INDEX):
            self._postpone(paths)
            yield
            if lock_age > DELAY:  # its holder may let go and commit again before the timer fires
                self.flush()
        else:
            process = self._git.start(*UPDATE)
            with contextlib.suppress(OSError):
                process.stdin.write(_listed(paths))
                process.stdin.close()
            try:
                yield
            finally:
                if process.proc.wait():
                    self._postpone(paths)
                    self.flush()

    def catch_up(self) -> bool:
        """Do now what any process has put off, or was killed before doing. False if git's index is held."""
        self.flush()
        for name in os.listdir(self._scratch):
            if name.startswith(NOTE):
                with contextlib.suppress(FileNotFoundError):
                    with open(note := os.path.join(self._scratch, name), "rb") as file:
                        paths = file.read().decode(errors="replace").split("\0")[:-1]
                    if not self._update(paths):
                        return False
                    os.remove(note)
        return True

    def staged(self, paths: Collection[str]) -> dict[str, TreeEntry]:
        """What the user has staged at these paths."""
        listed = self._git.text("ls-files", "--stage", "-z", *(["--", *paths] if len(paths) <= MANY else []))
        found = re.findall(r"(100\d+) (\w+) 0\t([^\0]+)", listed)
        return {path: TreeEntry(mode.encode(), bytes.fromhex(id)) for mode, id, path in found if path in paths}

    def obstacle(self) -> str | None:
        """A lock that no git seems to be using."""
        if self._waiting and self._lock_age() > STALE_LOCK:
            return (
                f"{self._index}.lock exists. If a `git commit` is waiting for its message, git will refuse it, and "
                "it can simply be run again. If no git is running, delete that file."
            )
        return None

    def flush(self) -> None:
        with self._running:
            with self._guard:
                paths, self._waiting = self._waiting, set()
                if self._timer:
                    self._timer.cancel()
                self._timer = None
            if not paths or not os.path.isdir(self._scratch):
                return
            staged = self._update(paths)
            with self._guard:
                if not staged:
                    self._waiting |= paths
                    self._flush_later(RETRY, keeps_us_running=False)
                elif not self._waiting:
                    with contextlib.suppress(FileNotFoundError):
                        os.remove(self._note)

    def _postpone(self, paths: Collection[str]) -> None:
        with self._guard:
            with open(self._note, "ab") as note:
                note.write(_listed(paths))
            self._waiting.update(paths)
            self._flush_later(DELAY, keeps_us_running=True)

    def _flush_later(self, seconds: float, *, keeps_us_running: bool) -> None:
        if self._timer is None and not self._closed:
            self._timer = threading.Timer(seconds, self.flush)
            self._timer.daemon = not keeps_us_running
            self._timer.start()

    def _lock_age(self) -> float:
        """In seconds, and 0 if the index is not locked."""
        try:
            return time.time() - os.path.getmtime(f"{self._index}.lock")
        except OSError:
            return 0

    def _update(self, paths: Collection[str], *options: str) -> bool:
        """Another git may hold the index for a moment. Its lock is never ours to remove."""
        for pause in (0, 0.01, 0.05, 0.2):
            time.sleep(pause)
            with contextlib.suppress(GitError):
                self._git.run(*options, *UPDATE, stdin=_listed(paths))
                return True
        with contextlib.suppress(GitError, OSError):
            self._update_beside_lock(paths)
        return False

    def _update_beside_lock(self, paths: Collection[str]) -> None:
        """`git commit -a` holds the lock for as long as its editor is open. HEAD has moved by then, so it fails and
        falls back on the index as it is left here. A git that does replace the index only undoes this, and the
        paths are staged again once the lock is free."""
        copy, before = os.path.join(self._scratch, f"index-{uuid.uuid4().hex}"), stamp(self._index)
        try:
            shutil.copy2(self._index, copy)
            self._git.run(*UPDATE, stdin=_listed(paths), GIT_INDEX_FILE=copy)
            if self._lock_age() and stamp(self._index) == before:
                os.replace(copy, self._index)
        finally:
            remove(copy)


def _listed(paths: Collection[str]) -> bytes:
    return "".join(f"{path}\0" for path in sorted(paths)).encode()
