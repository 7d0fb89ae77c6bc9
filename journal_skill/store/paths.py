"""Which paths may be read and written."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from ..model.errors import JournalError, invalid
from ..model.names import FORBIDDEN, RESERVED, fold, safe_name

SCHEMA, SETTINGS = "SCHEMA.md", "settings.md"
INDEX, LOG = "journal/index.md", "journal/log.md"
TEMPLATES = "page-templates/"
RAW, TRADES, CONFLICTS = "raw/", "journal/trades/", "journal/conflicts/"
TICKERS, IMPORTS, RATES = "journal/tickers/", "journal/imports/", "journal/rates.md"
LONGEST_PATH = 200
GIT_ALIAS = re.compile(r"(?i)(^|/)(git~1($|/)|[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]+\.)")
UNSPEAKABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def default_root(name: str | None = None) -> Path:
    if name is None and (root := os.environ.get("JOURNAL_ROOT")):
        return Path(root)
    return Path.home() / "TradingJournal" / safe_name(name or "default")


def inside(root: str, path: str) -> str:
    """`path` in its plain form, once it is sure to name a visible place in the journal."""
    slashed = path.replace("\\", "/")
    parts = [part for part in slashed.split("/") if part not in ("", ".")]
    if not parts or UNSPEAKABLE.search(path) or len(path) > 1000:
        raise invalid(f"{path[:80]!r} is not a path. Give one like journal/theses/nvda.md.")
    if re.match(r"/|~/|[A-Za-z]:", slashed) or any(part.startswith(".") for part in parts) or linked(root, parts):
        raise JournalError(
            "outside_journal",
            f"{path} is outside the journal, hidden, or behind a symbolic link. "
            "Give a path from the journal's root, like journal/theses/nvda.md.",
        )
    return "/".join(parts)


def linked(root: str, parts: list[str]) -> bool:
    """Whether the way from the root passes a symbolic link, or on Windows a junction or a short name."""
    if os.name == "nt":
        full = os.path.join(root, *parts)
        return os.path.normcase(os.path.realpath(full)) != os.path.normcase(full)
    return any(os.path.islink("/".join([root, *parts[:end]])) for end in range(1, len(parts) + 1))


def is_plain(root: str, path: str) -> bool:
    """Whether a path from git is one to commit: no link, no hidden file but git's own, no unreadable name."""
    hidden = re.search(r"(^|/)\.(?!git(ignore|attributes|keep)$)", path)
    return not (hidden or path.endswith("/") or UNSPEAKABLE.search(path) or linked(root, path.split("/")))


def listed(paths: Collection[str]) -> str:
    return ", ".join(sorted(paths)[:3]) + (" and others" if len(paths) > 3 else "")


def is_raw(path: str) -> bool:
    return fold(path).startswith(RAW)


def raw_immutable(path: str) -> JournalError:
    return JournalError(
        "raw_immutable",
        f"{path} is a source, and sources are never changed, moved or deleted. "
        "File a new source under another name, or note the correction on a page under journal/. "
        "One that was filed by mistake is for the user to remove, with `journal remove-source`.",
    )


def check_writable(path: str) -> None:
    """The agent writes under journal/, adds to raw/, and shares SCHEMA.md."""
    if fold(path) == SETTINGS:
        raise invalid("settings.md is the user's. edit_page can tighten a limit there; journal_init fills in blanks.")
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
    if GIT_ALIAS.search(path):
        raise invalid(f"{path!r} has a name that git takes for .git on some systems. Choose another.")
    if len(path.encode()) > LONGEST_PATH:
        raise invalid(f"{path[:40]}… is over {LONGEST_PATH} bytes long. Choose a shorter name.")
