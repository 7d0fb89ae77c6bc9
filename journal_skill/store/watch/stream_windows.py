"""watchdog's notices on Windows, from ReadDirectoryChangesW."""

import contextlib
import os
import queue
from typing import Any

from watchdog.observers import winapi

from .notices import Hear

CHANGES = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS


class WindowsStream(winapi.DirectoryChangeReader):
    in_order = True

    def __init__(self, root: str, hear: Hear) -> None:
        super().__init__(root, recursive=True, notify_filter=CHANGES)
        self._root, self._hear = root, hear
        with contextlib.suppress(queue.Empty):  # a cookie will show whether it has started
            self.start()

    def add_folder(self, folder: str) -> None:
        """All below the root is watched already."""

    def close(self) -> None:
        self.stop()

    def _run_inner(self, *reading: Any) -> None:
        """Each batch is passed on as it is read, where watchdog's emitter would wait for more."""
        super()._run_inner(*reading)
        for event in self.get_events(timeout=0):
            if event.is_overflow or event.is_removed_self:
                self._hear(None)
            elif event.action != winapi.FILE_ACTION_MODIFIED or not self._is_folder(event.src_path):
                self._hear(event.src_path.replace("\\", "/"))

    def _is_folder(self, path: str) -> bool:
        """One is "modified" whenever a file in it is, which has a notice of its own."""
        return os.path.isdir(os.path.join(self._root, path))
