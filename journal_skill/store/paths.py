"""Which paths may be read and written."""

import os
import re

from ..model.errors import JournalError, invalid
from ..model.names import FORBIDDEN, RESERVED, fold, safe_name

SCHEMA, SETTINGS = "SCHEMA.md", "settings.md"
INDEX, LOG = "journal/index.md", "journal/log.md"
RAW, TRADES = "raw/", "journal/trades/"
TEMPLATES = "page-templates/"
LONGEST_PATH = 200
UNSPEAKABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def inside(root: str, path: str) -> str:
    """`path` in its plain form, once it is sure to name a visible place in the journal."""
    slashed = path.replace("\\", "/")
    parts = [part for part in slashed.split("/") if part not in ("", ".")]
    if not parts or UNSPEAKABLE.search(path) or len(path) > 1000:
        raise invalid(f"{path[:80]!r} is not a path. Give one like journal/theses/nvda.md.")
    full = os.path.join(root, *parts)
    if (
        re.match(r"/|~/|[A-Za-z]:", slashed)
        or any(part.startswith(".") for part in parts)
        or os.path.normcase(os.path.realpath(full)) != os.path.normcase(full)
    ):
        raise JournalError(
            "outside_journal",
            f"{path} is outside the journal, hidden, or behind a symbolic link. "
            "Give a path from the journal's root, like journal/theses/nvda.md.",
        )
    return "/".join(parts)


def is_raw(path: str) -> bool:
    return fold(path).startswith(RAW)


def raw_immutable(path: str) -> JournalError:
    return JournalError(
        "raw_immutable",
        f"{path} is a source, and sources are never changed, moved or deleted. "
        "File a new source under another name, or note the correction on a page under journal/.",
    )


def check_writable(path: str) -> None:
    """The agent writes under journal/, adds to raw/, and shares SCHEMA.md."""
    if fold(path) == SETTINGS:
        raise invalid("settings.md is the user's. Ask them to edit it; journal_init fills in what is unset.")
    if path != SCHEMA and not path.startswith(("journal/", RAW)):
        raise JournalError(
            "outside_journal",
            f"{path} is not the agent's to write. Pages go under journal/, new sources under raw/.",
        )


def check_new_name(path: str) -> None:
    """A name that Windows or Obsidian cannot take would break the journal on the next machine."""
    for part in path.split("/"):
        if FORBIDDEN.search(part) or RESERVED.match(part) or part != part.strip(" ") or part.endswith("."):
            stem, extension = os.path.splitext(part)
            raise invalid(f"{part!r} is not a valid name on Windows or in Obsidian. Use {safe_name(stem)}{extension}.")
    if len(path.encode()) > LONGEST_PATH:
        raise invalid(f"{path[:40]}… is over {LONGEST_PATH} bytes long. Choose a shorter name.")
