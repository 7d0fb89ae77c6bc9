"""What the watcher asks of a system that tells of changes."""

from collections.abc import Callable
from typing import Protocol

Hear = Callable[[str | None], None]
"""Takes the path, from the journal's root, of what has changed. None says that notices were lost."""


class Notices(Protocol):
    exact: bool
    """Whether each notice is there before the writing call returns, and spells its file as the folder does."""
    in_order: bool
    """Whether a notice never comes after that of a later change."""

    def add_folder(self, folder: str) -> None:
        """Called before a folder is listed. An `OSError` says that it cannot be watched."""

    def take(self, patience: float) -> set[str] | None:
        """The files and folders that have changed since the last time, without a last slash.
        None unless it is proved, within so many seconds, that those are all."""

    def close(self) -> None: ...


class Stream(Protocol):
    """A system's notices, as watchdog passes them to a `Hear` on a thread of its own."""

    in_order: bool

    def add_folder(self, folder: str) -> None: ...

    def close(self) -> None: ...
