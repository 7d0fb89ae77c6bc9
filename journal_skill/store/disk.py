"""Files that must survive a power cut, on any system."""

import contextlib
import os
import time
from collections.abc import Callable


def make_folder(folder: str) -> None:
    if not os.path.isdir(folder):
        make_folder(parent := os.path.dirname(folder))
        os.makedirs(folder, exist_ok=True)
        sync(parent)


def patiently(do: Callable[..., None], *files: str) -> None:
    """Windows refuses while any program, such as a virus scanner, has the file open."""
    for pause in (0.01, 0.05, 0.2, 1) if os.name == "nt" else ():
        with contextlib.suppress(PermissionError):
            return do(*files)
        time.sleep(pause)
    return do(*files)


def remove(file: str) -> None:
    with contextlib.suppress(OSError):
        os.remove(file)


def first_bytes(file: str, most: int) -> bytes:
    """Empty if it cannot be read."""
    try:
        descriptor = os.open(file, os.O_RDONLY)
        try:
            return os.read(descriptor, most)
        finally:
            os.close(descriptor)
    except OSError:
        return b""


def write_file(file: str, content: bytes, *, synced: bool) -> None:
    with open(file, "wb") as out:
        out.write(content)
        if synced:
            out.flush()
            os.fsync(out.fileno())


def sync(path: str) -> None:
    if os.name != "nt" or not os.path.isdir(path):  # Windows cannot open a folder, and syncs only what is writable
        descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def stamp(file: str) -> object:
    """It differs once the file has been changed or replaced."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns
