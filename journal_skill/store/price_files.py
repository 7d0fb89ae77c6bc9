"""The files of bars, and disposable copies of the large ones as numbers."""

import contextlib
import os
import uuid
import zipfile

import numpy as np

from ..model.errors import JournalError
from ..model.names import digest
from ..model.prices.bars import COLUMNS, Bars
from . import disk
from .pages.price_page import PriceFile
from .store import Store

VERSION = 1
"""Raise it whenever a file would be read as other bars."""
WORTH_A_COPY = 2**18
"""Bytes. A smaller file is read as quickly as its copy."""


def stamp(store: Store, file: PriceFile) -> str:
    """It changes with the file, and with anything that decides how the file is read."""
    try:
        status = os.stat(store.full(store.inside(file.source)))
    except OSError:
        raise JournalError("not_found", f"its source {file.source} is gone. Restore it, or delete this page.") from None
    reading = file.timezone or store.settings.zone, file.timezone, file.date_order, file.decimal_mark
    return repr((VERSION, file.source, status.st_size, status.st_mtime_ns, status.st_ctime_ns, reading))


def copy_of(store: Store, file: PriceFile) -> Bars | None:
    """None if there is none, or it is outdated or damaged."""
    with (
        contextlib.suppress(OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile),
        open(_copy_path(store, file), "rb") as opened,
        np.lib.npyio.NpzFile(opened) as kept,
    ):
        if str(kept["stamp"]) == stamp(store, file):
            return Bars(int(kept["size"]), *(kept[name] for name in COLUMNS))
    return None


def keep_copy(store: Store, file: PriceFile, bars: Bars) -> None:
    """A journal that cannot be written to does without."""
    aside = store.full(f".journal-prices-{uuid.uuid4().hex}.npz")
    with contextlib.suppress(OSError):
        if os.path.getsize(store.full(file.source)) >= WORTH_A_COPY:
            np.savez(aside, stamp=stamp(store, file), size=bars.size, **{n: getattr(bars, n) for n in COLUMNS})
            os.replace(aside, _copy_path(store, file))
    disk.remove(aside)


def _copy_path(store: Store, file: PriceFile) -> str:
    return store.full(f".journal-prices-{digest(file.source, 16)}.npz")
