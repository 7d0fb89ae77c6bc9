"""The journal's files as the disk lists them, each with a signature that changes when it does."""

import os
import stat
import time
from dataclasses import dataclass, field

from ..disk import stamp
from ..paths import UNSPEAKABLE
from ..synced.placeholders import placeholder_of, stood_for

UNSURE = 0
"""The signature of a file so fresh that another edit could leave its times as they are."""
FINE_TICK, COARSE_TICK = 20_000_000, 2_000_000_000
"""In nanoseconds, how long a disk's clock may stand still."""
WINDOWS = os.name == "nt"


@dataclass
class Listing:
    """One folder. Paths start at the journal's root, and those of folders end in a slash."""

    stamp: object
    """It changes when a name in the folder comes or goes."""
    signatures: dict[str, int] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)


class Files:
    def __init__(self, root: str, salt: int) -> None:
        """`salt` stands for whatever besides a file's bytes decides how it is read."""
        self._root, self._salt = root, salt
        self.every_edit_is_told = False
        """Then no signature need be `UNSURE` for being fresh."""

    def signature(self, path: str) -> int | None:
        """None for what is gone, or is no file. A path that ends in a slash is a folder that cannot be opened, or
        a link that may lead to pages."""
        if path.endswith("/") and self._hides_pages(path[:-1]):
            return UNSURE
        try:
            if path.endswith("/"):
                os.listdir(self._full(path))
            status = _status(self._full(path))
        except OSError as error:
            return UNSURE if path.endswith("/") and isinstance(error, PermissionError) else None
        return self._sign(status) if stat.S_ISREG(status.st_mode) else None

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._full(path))

    def stamp(self, folder: str) -> object:
        return stamp(self._full(folder))

    def is_spelled_so(self, path: str) -> bool:
        """Most disks of macOS and Windows also open a file under other spellings, such as the one it had before."""
        names = path.rstrip("/").split("/")
        try:
            listed = (map(stood_for, os.listdir(self._full("/".join(names[:n])))) for n in range(len(names)))
            return all(name in beside for name, beside in zip(names, listed, strict=True))
        except OSError:
            return False

    def listing(self, folder: str) -> Listing:
        found = Listing(self.stamp(folder))
        try:
            entries = list(os.scandir(self._full(folder)))
        except OSError as error:
            found.signatures = {folder: UNSURE} if folder and isinstance(error, PermissionError) else {}
            return found
        for entry in entries:
            try:
                if not _is_visible(name := entry.name):
                    if _is_visible(name := stood_for(name)) and entry.is_file(follow_symlinks=False):
                        found.signatures.setdefault(folder + name, self._sign(entry.stat(follow_symlinks=False)))
                elif entry.is_file(follow_symlinks=False):
                    found.signatures[folder + name] = self._sign(entry.stat(follow_symlinks=False))
                elif entry.is_dir(follow_symlinks=False):
                    found.folders.add(f"{folder}{name}/")
                elif self._hides_pages(folder + name):
                    found.signatures[f"{folder}{name}/"] = UNSURE
            except OSError:  # it went while we looked
                continue
        return found

    def _hides_pages(self, path: str) -> bool:
        full = self._full(path)
        return path.startswith("journal/") and os.path.islink(full) and (path.endswith(".md") or os.path.isdir(full))

    def _sign(self, status: os.stat_result) -> int:
        modified = status.st_mtime_ns
        tick = FINE_TICK if modified % 10_000_000 else COARSE_TICK
        if not self.every_edit_is_told and abs(time.time_ns() - modified) < tick:
            return UNSURE
        if WINDOWS:  # it lists no inode numbers with a folder, and keeps the time of creation as ctime
            return hash((self._salt, status.st_size, modified))
        return hash((self._salt, status.st_size, modified, status.st_ctime_ns, status.st_ino))

    def _full(self, path: str) -> str:
        return f"{self._root}/{path}"


def folder_of(path: str) -> str:
    return path[: path.rstrip("/").rfind("/") + 1]


def listed_as(path: str) -> str | None:
    """The path under which a listing would have this file or folder. None for what is hidden."""
    *folders, name = path.removesuffix("/").split("/")
    names = [*folders, stood_for(name)]
    return "/".join(names) if not path or all(map(_is_visible, names)) else None


def _is_visible(name: str) -> bool:
    return name[0] != "." and (name.isprintable() or not UNSPEAKABLE.search(name))


def _status(file: str) -> os.stat_result:
    """A file that is in the cloud is listed under its own name, so that it can be named and linked to."""
    try:
        return os.lstat(file)
    except FileNotFoundError:
        return os.lstat(placeholder_of(file))
