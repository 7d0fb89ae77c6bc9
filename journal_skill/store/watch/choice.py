"""Which way a journal is told of changes, if it can be."""

import os
import sys

from ...model.errors import invalid
from .notices import Hear, Notices, Stream

VARIABLE = "JOURNAL_WATCH"
LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay", "apfs", "hfs", "ntfs"}
"""The kinds of disk that tell of every change. A network drive does not tell of another machine's."""


def notices_for(root: str) -> Notices | None:
    """None where every call must compare the files."""
    way = os.environ.get(VARIABLE, "")
    if way not in ("", "portable", "compare"):
        raise invalid(f"{VARIABLE} is {way!r}. Set it to portable or to compare, or unset it.")
    try:
        if way == "compare" or _kind_of_disk(root) not in LOCAL:
            return None
        if sys.platform == "linux" and not way:
            from .inotify import Inotify

            return Inotify(root)
        from .cookies import Cookies

        return Cookies(root, listen)
    except (OSError, RuntimeError, ImportError):  # the system has no watch to spare, or is none of the three
        return None


def listen(root: str, hear: Hear) -> Stream:
    if sys.platform == "darwin":
        from .stream_macos import MacStream as SystemStream
    elif sys.platform == "win32":
        from .stream_windows import WindowsStream as SystemStream
    else:
        from .stream_linux import LinuxStream as SystemStream
    return SystemStream(root, hear)


def _kind_of_disk(root: str) -> str | None:
    if sys.platform in ("darwin", "win32"):
        import psutil

        device = os.stat(root).st_dev
        local = (disk for disk in psutil.disk_partitions() if disk.fstype.lower() in LOCAL)
        return next((disk.fstype.lower() for disk in local if _device(disk.mountpoint) == device), None)
    with open("/proc/self/mounts", encoding="utf-8", errors="replace") as table:
        kinds = {fields[1].replace(r"\040", " "): fields[2] for fields in map(str.split, table)}
    return kinds.get(max((at for at in kinds if f"{root}/".startswith(at.rstrip("/") + "/")), key=len, default=""))


def _device(folder: str) -> int | None:
    return os.stat(folder).st_dev if os.path.isdir(folder) else None
