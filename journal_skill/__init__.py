"""A trading journal that an AI agent keeps, as markdown in git."""

from typing import TYPE_CHECKING

from .model.errors import JournalError

if TYPE_CHECKING:
    from .journal import Journal

__all__ = ["Journal", "JournalError"]


def __getattr__(name: str) -> object:
    """`Journal` is imported when it is first wanted, so that the `journal` program can prepare for that."""
    if name != "Journal":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .journal import Journal

    return Journal
