"""watchdog's notices on macOS, from FSEvents."""

import os

from watchdog.observers.api import EventQueue, ObservedWatch
from watchdog.observers.fsevents import FSEventsEmitter

from .notices import Hear

ABOUT_THE_STREAM = 0xFF
"""The flags that name no one change: notices were dropped or merged, the root has moved, a disk has come or gone."""


class MacStream(FSEventsEmitter):
    in_order = False
    """Apple promises no order, and Watchman has seen a cookie overtake the notices of a large checkout."""

    def __init__(self, root: str, hear: Hear) -> None:
        super().__init__(EventQueue(), ObservedWatch(root, recursive=True), latency=0)
        self._depth, self._hear = root.count("/") + 1, hear
        self.start()

    def add_folder(self, folder: str) -> None:
        """All below the root is watched already."""

    def close(self) -> None:
        self.stop()

    def events_callback(self, paths: list[bytes], inodes: list[int], flags: list[int], ids: list[int]) -> None:
        """watchdog's own passes over the flags that tell of lost notices."""
        if any(flag & ABOUT_THE_STREAM for flag in flags):
            self._hear(None)
        for path in paths:  # by depth, since the disk may spell the root otherwise than we do
            self._hear("/".join(filter(None, os.fsdecode(path).split("/")[self._depth :])))
