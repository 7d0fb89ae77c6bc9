"""Which files have changed.

On Linux, inotify queues an event before the writing call returns, so an empty queue proves that nothing
has changed, at a cost that does not grow with the journal. Elsewhere, and on file systems that others
can write to behind the kernel's back, every call compares the files' signatures.
"""

import os
import stat
import sys
import time
from collections.abc import Callable
from typing import Any

from ..paths import UNSPEAKABLE
from ..synced.placeholders import placeholder_of, stood_for

LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"}
UNSURE = 0
"""The signature of a file so fresh that another edit could leave its times as they are."""


class Watcher:
    def __init__(self, root: str, salt: int) -> None:
        """`salt` stands for whatever besides a file's bytes decides how it is read."""
        self._root, self._salt = root, salt
        self._scanned = False
        self._known: dict[str, int] = {}
        self._folders: dict[int, str] = {}
        self._inotify: Any = _inotify(root)

    def close(self) -> None:
        if self._inotify:
            self._inotify.close()
            self._inotify = None

    def signature(self, path: str) -> int | None:
        """None for what is gone. A path that ends in a slash is a folder that cannot be opened, or a link that may
        lead to pages."""
        if path.endswith("/") and self._hides_pages(path[:-1]):
            return UNSURE
        try:
            if path.endswith("/"):
                os.listdir(os.path.join(self._root, path))
            status = _status(os.path.join(self._root, path))
        except OSError as error:
            return UNSURE if path.endswith("/") and isinstance(error, PermissionError) else None
        return self._sign(status) if stat.S_ISREG(status.st_mode) else None

    def changed(self, indexed: Callable[[], dict[str, int]]) -> set[str]:
        """Paths that may differ since the last call, or from what `indexed` says the index has."""
        named = self._events() if self._inotify and self._scanned else None
        if named is not None:
            named |= {f"{path}/" for path in named if f"{path}/" in self._known or self._hides_pages(path)}
            for path in named:
                self._known[path] = self.signature(path) or UNSURE
            return named
        now = self._scan("")
        before = [indexed(), self._known] if self._scanned else [indexed()]
        self._known, self._scanned = now, True
        differing = {path for old in before if old != now for path, _ in old.items() ^ now.items()}
        return differing | {path for path, signature in now.items() if signature == UNSURE}

    def _hides_pages(self, path: str) -> bool:
        full = os.path.join(self._root, path)
        return path.startswith("journal/") and os.path.islink(full) and (path.endswith(".md") or os.path.isdir(full))

    def _sign(self, status: os.stat_result) -> int:
        if not self._inotify:
            tick = 2.0 if status.st_mtime_ns % 10_000_000 == 0 else 0.02
            if abs(time.time() - status.st_mtime) < tick:
                return UNSURE
        # Windows lists no inode numbers with a folder, and keeps the time of creation as ctime.
        identity = () if os.name == "nt" else (status.st_ctime_ns, status.st_ino)
        return hash((self._salt, status.st_size, status.st_mtime_ns, *identity))

    def _scan(self, top: str) -> dict[str, int]:
        found: dict[str, int] = {}
        folders = [top]
        while folders:
            folder = folders.pop()
            self._watch(folder)
            try:
                entries = list(os.scandir(os.path.join(self._root, folder)))
            except OSError as error:
                found |= {folder: UNSURE} if folder and isinstance(error, PermissionError) else {}
                continue
            for entry in entries:
                try:
                    if not _visible(name := entry.name):
                        if _visible(name := stood_for(name)) and entry.is_file(follow_symlinks=False):
                            found.setdefault(folder + name, self._sign(entry.stat(follow_symlinks=False)))
                    elif entry.is_file(follow_symlinks=False):
                        found[folder + name] = self._sign(entry.stat(follow_symlinks=False))
                    elif entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{name}/")
                    elif self._hides_pages(folder + name):
                        found[f"{folder}{name}/"] = UNSURE
                except OSError:  # it went while we looked
                    continue
        return found

    def _watch(self, folder: str) -> None:
        if self._inotify:
            from inotify_simple import flags as f

            wanted = f.MODIFY | f.CLOSE_WRITE | f.ATTRIB | f.CREATE | f.DELETE | f.MOVED_FROM | f.MOVED_TO | f.MOVE_SELF
            try:
                self._folders[self._inotify.add_watch(os.path.join(self._root, folder), wanted)] = folder
            except (FileNotFoundError, PermissionError):
                pass
            except OSError:  # no watches are left
                self.close()

    def _events(self) -> set[str] | None:
        """None where only a scan can tell."""
        from inotify_simple import flags

        named, folders, lost = set(), [], False
        for event in self._inotify.read(timeout=0):
            folder = self._folders.get(event.wd)
            if folder is None or not event.name:
                lost |= bool(event.mask & (flags.Q_OVERFLOW | flags.MOVE_SELF | flags.IGNORED))
            elif not event.mask & flags.ISDIR:
                named |= {folder + name} if _visible(name := stood_for(event.name)) else set()
            elif not _visible(event.name):
                continue
            elif event.mask & flags.CREATE:
                folders.append(f"{folder}{event.name}/")
            else:
                lost = True
        return None if lost else named.union(*map(self._scan, folders))


def _status(file: str) -> os.stat_result:
    """A file that is in the cloud is listed under its own name, so that it can be named and linked to."""
    try:
        return os.lstat(file)
    except FileNotFoundError:
        return os.lstat(placeholder_of(file))


def _visible(name: str) -> bool:
    return name[0] != "." and (name.isprintable() or not UNSPEAKABLE.search(name))


def _inotify(root: str) -> Any:
    if sys.platform != "linux":
        return None
    from inotify_simple import INotify

    try:
        with open("/proc/self/mounts", encoding="utf-8", errors="replace") as table:
            kinds = {fields[1].replace(r"\040", " "): fields[2] for fields in map(str.split, table)}
        mount = max((at for at in kinds if f"{root}/".startswith(at.rstrip("/") + "/")), key=len, default="")
        return INotify() if kinds.get(mount) in LOCAL and os.path.isdir(root) else None
    except OSError:
        return None
