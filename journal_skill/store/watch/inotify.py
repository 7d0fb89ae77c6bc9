"""Linux's own way. inotify queues a notice before the writing call returns, so an empty queue is the proof."""

import contextlib

from inotify_simple import INotify, flags

from .files import listed_as

CHANGES = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB | flags.CREATE | flags.DELETE
MOVES = flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF


class Inotify:
    exact = in_order = True

    def __init__(self, root: str) -> None:
        self._root, self._queue = root, INotify()
        self._folders: dict[int, str] = {}

    def add_folder(self, folder: str) -> None:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            self._folders[self._queue.add_watch(f"{self._root}/{folder}", CHANGES | MOVES)] = folder

    def take(self, patience: float) -> set[str] | None:
        told = {(event.wd, event.name) for event in self._queue.read(timeout=0)}
        if any(number not in self._folders for number, _ in told):  # the queue has overflowed
            return None
        return {path for number, name in told if (path := listed_as(self._folders[number] + name)) is not None}

    def close(self) -> None:
        self._queue.close()
