"""Packing the repository as it grows, beside the writes.

`git gc` would lock refs, prune and outlive us. A geometric repack takes no lock, drops no object, and
leaves the large old packs alone.
"""

import contextlib
import os
import time
from pathlib import Path
from typing import Any

from ...model.errors import JournalError
from .command import Git

LOOSE = 2048
"""Objects, or about 300 writes. Like git, we count one of the 256 folders that they are spread over."""
REST = 10
"""Seconds between starts, for all processes together."""
REPACK = ("-c", "pack.threads=1", "repack", "-d", "-n", "-q", "--geometric=2")
GRAPH = ("commit-graph", "write", "--reachable", "--changed-paths", "--split")
"""It lets a page's history skip the commits that did not touch it. It follows each repack, and each `STRETCH`."""
STRETCH = 50
"""Writes. git reads the trees of every commit since the last graph, for each question about a page's past."""


class Packer:
    def __init__(self, git: Git, scratch: str) -> None:
        self._git, self._started = git, Path(scratch, "packed")
        self._tally = Path(scratch, "writes")
        """A byte for each write since the last graph, by any process."""
        self._sample = os.path.join(git.common, "objects", "17")
        self._process: Any = None
        self._steps: list[tuple[str, ...]] = []

    def consider(self) -> None:
        """After each write."""
        with contextlib.suppress(OSError):
            with self._tally.open("ab") as tally:
                writes = tally.tell() + tally.write(b".")
            if self._process and self._process.poll() is None:
                return
            if not self._steps and self._repack_is_due():
                self._started.touch()
                self._steps = [REPACK, GRAPH]
            elif not self._steps and writes >= STRETCH:
                self._tally.unlink()
                self._steps = [GRAPH]
            self._next()

    def close(self) -> None:
        """It is waited for: stopped, it would never finish in a journal that only short commands write to."""
        with contextlib.suppress(OSError, JournalError):
            while self._process:
                if self._process.poll() is None:
                    self._process.communicate()
                self._next()

    def _repack_is_due(self) -> bool:
        if not os.path.isdir(self._sample) or len(os.listdir(self._sample)) * 256 < LOOSE:
            return False
        return not (self._started.exists() and abs(time.time() - self._started.stat().st_mtime) < REST)

    def _next(self) -> None:
        self._process = None
        if self._steps:
            self._process = self._git.start(*self._steps.pop(0))
