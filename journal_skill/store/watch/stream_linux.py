"""watchdog's notices on Linux, where JOURNAL_WATCH=portable asks for the way of macOS and Windows."""

import contextlib
import os

from watchdog.observers.inotify_c import InotifyConstants as Flags
from watchdog.observers.inotify_c import InotifyFD, Mask

from .cookies import FOLDER
from .notices import Hear

CHANGES = Mask(Flags.IN_ALL_EVENTS & ~(Flags.IN_ACCESS | Flags.IN_OPEN | Flags.IN_CLOSE_NOWRITE))


class LinuxStream(InotifyFD):
    in_order = False
    """They are, but this stands in for macOS, and so takes the same care."""

    def __init__(self, root: str, hear: Hear) -> None:
        super().__init__()
        self._root, self._hear = root, hear
        self._folders: dict[int, str] = {}
        self._add(FOLDER, Flags.IN_CREATE)
        self.start()

    def add_folder(self, folder: str) -> None:
        if not folder:  # the repository may be a new one
            self._add(FOLDER, Flags.IN_CREATE)
        self._add(folder, CHANGES)

    def run(self) -> None:
        """Each notice is passed on as it is read, where watchdog's emitter would wait to pair and to batch them."""
        while not self._closed:
            for event in self.read_events():
                folder = None if event.is_queue_overflow else self._folders.get(event.wd)
                self._hear(None if folder is None else folder + os.fsdecode(event.name))

    def _add(self, folder: str, wanted: Mask) -> None:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError), self._lock:
            self._folders[self._get_or_create_watch(os.fsencode(f"{self._root}/{folder}"), wanted).wd] = folder
