"""An exception that nobody expected, as every interface reports it."""

import traceback
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from ..model.errors import JournalError
from ..operations.registry import Reply

if TYPE_CHECKING:
    from ..journal import Journal


def internal(error: Exception) -> JournalError:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return JournalError(
        "internal",
        f"This failed on a fault in journal-skill. {PurePath(frame.filename).name}:{frame.lineno} raised "
        f"{type(error).__name__}: {error!s:.300}. Please report it. page_history shows whether anything was saved.",
    )


def call(journal: "Journal", name: str, arguments: dict[str, Any]) -> Reply:
    """For a server, whose log gets the traceback."""
    try:
        return journal.call(name, **arguments)
    except JournalError:
        raise
    except Exception as error:
        traceback.print_exc()
        raise internal(error) from error
