"""A trading journal that an AI agent keeps, as markdown in git."""

from .journal import Journal
from .model.errors import JournalError

__all__ = ["Journal", "JournalError"]
