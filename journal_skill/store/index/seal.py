"""SQLite notices damage to its structure, but not to a figure. So a page's properties and a trade's row each end in a
checksum, which is checked and taken off whenever a query returns them."""

import sqlite3
from zlib import crc32

SEALED = "SEALED"
"""The type of such a column."""


def sealed(value: bytes) -> bytes:
    return b"%b%08x" % (value, crc32(value))


def _unsealed(stored: bytes) -> bytes:
    if b"%08x" % crc32(value := stored[:-8]) != stored[-8:]:
        raise sqlite3.DatabaseError("the index is damaged")
    return value


sqlite3.register_converter(SEALED, _unsealed)
