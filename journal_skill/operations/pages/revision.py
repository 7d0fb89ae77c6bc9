"""Whether anything has changed, for a screen that follows the journal."""

from typing import TypedDict

from ..context import Context
from ..registry import operation


class Revision(TypedDict):
    root: str
    revision: str


@operation(mcp=False)
def get_revision(ctx: Context) -> Revision:
    """A word that changes whenever a file of the journal does, and when the server restarts. Over REST, a write
    that is sent with it as If-Match is refused as stale if it has changed."""
    return {"root": ctx.store.root, "revision": ctx.store.revision()}
