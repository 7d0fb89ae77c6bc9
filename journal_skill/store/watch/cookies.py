"""The portable way. Notices come late, so each call makes a file, a cookie, and waits to be told of it, as git's
fsmonitor and Watchman do. By then it has been told of all that happened before."""

import math
import os
import threading
import time
import uuid
from collections.abc import Callable

from .files import listed_as
from .notices import Hear, Stream

FOLDER = ".git/"
"""git and Obsidian take no notice of a file here."""


class Cookies:
    exact = False

    def __init__(self, root: str, listen: Callable[[str, Hear], Stream]) -> None:
        self._root, self._process = root, os.getpid()
        self._prefix, self._count = f"{FOLDER}~$journal-{uuid.uuid4().hex}-", 0
        self._news = threading.Condition(threading.Lock())
        self._named: set[str] | None = set()
        """None once a notice has been lost."""
        self._made_at = self._lag = 0.0
        """When the latest cookie was made, and how long its notice took. Until that comes, it is infinite."""
        self._listening = self._was_listening = False
        """A stream may take a moment to start, so it is believed only from its first cookie on."""
        self._stream = listen(root, self._hear)
        self.in_order = self._stream.in_order

    def add_folder(self, folder: str) -> None:
        self._stream.add_folder(folder)

    def take(self, patience: float) -> set[str] | None:
        with self._news:
            wait = patience if self._lag <= patience else 0  # a slow or dead stream is not worth waiting for
            self._count, self._made_at, self._lag = self._count + 1, time.monotonic(), math.inf
        made = self._make_cookie()
        with self._news:
            proved = made and self._news.wait_for(lambda: self._lag < math.inf, wait)
            named, self._named = self._named, set()
            believed, self._was_listening = self._was_listening, self._listening
        return named if proved and believed else None

    def close(self) -> None:
        if self._process == os.getpid():  # after a fork, the stream is the parent's
            self._stream.close()

    @property
    def _cookie(self) -> str:
        """Named as the temporary files that sync programs pass over."""
        return f"{self._prefix}{self._count}.tmp"

    def _make_cookie(self) -> bool:
        file = f"{self._root}/{self._cookie}"
        try:
            os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
            os.remove(file)
        except OSError:
            return False
        return True

    def _hear(self, path: str | None) -> None:
        with self._news:
            if path is None:
                self._named = None
            elif path.startswith(self._prefix):
                self._listening = True
                if path == self._cookie and self._lag == math.inf:
                    self._lag = time.monotonic() - self._made_at
                    self._news.notify()
            elif self._named is not None and (listed := listed_as(path)) is not None:
                self._named.add(listed)
