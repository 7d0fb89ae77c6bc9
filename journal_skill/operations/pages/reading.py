"""Reading a page, a source or an image."""

import base64
import mimetypes
import re
from typing import Annotated, NotRequired, TypedDict

from ...model.errors import JournalError
from ...model.values import parse_end
from ...store.git import history
from ...store.index import text_index
from ...store.pages.page import parse
from ...store.store import version_of
from ..arguments import Offset
from ..context import Context
from ..registry import operation
from .history import past_or_present

PAGE_LENGTH = 14_000
MOST_BACKLINKS = 30
IMAGES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "webp": "image/webp",
}
LARGEST_IMAGE = 3_700_000
"""As base64 it stays under the 5 MB that Claude takes."""


class Shown(TypedDict):
    content: str | None
    encoding: NotRequired[str]
    mime_type: NotRequired[str | None]
    bytes: NotRequired[int]
    note: NotRequired[str]
    next_offset: NotRequired[int]
    length: NotRequired[int]
    problem: NotRequired[str]


class Backlinks(TypedDict):
    backlinks: list[str]
    backlinks_total: NotRequired[int]


class PageRead(Shown, Backlinks):
    path: str
    version: str


@operation()
def read_page(
    ctx: Context,
    path: Annotated[str, "A path, or a link's name"],
    at: Annotated[str | None, "A commit or a date: the page as it was then"] = None,
    offset: Annotated[Offset, "In characters, from next_offset"] = 0,
) -> PageRead:
    """Read a page, a source or an image, with its version and the pages that link to it."""
    path, content = located(ctx, path, at)
    return {"path": path, **_shown(path, content, offset), "version": version_of(content), **_backlinks(ctx, path)}


def located(ctx: Context, name: str, at: str | None) -> tuple[str, bytes]:
    if at is not None:
        return _as_it_was(ctx, name, at)
    path = ctx.find(name)
    return path, ctx.store.read(path) or b""


def is_binary(path: str, content: bytes) -> bool:
    return not path.endswith(".md") and (b"\0" in content[:8000] or content.startswith(b"%PDF"))


def _as_it_was(ctx: Context, name: str, at: str) -> tuple[str, bytes]:
    git, path = ctx.store.git, past_or_present(ctx, name)
    if re.match(r"\d{4}-", at):
        content = history.content_as_of(git, path, parse_end(at, ctx.zone, "at"))
    else:
        content = history.content_under_any_name(git, history.find_commit(git, at), path)
    if content is None:
        raise JournalError("not_found", f"{path} did not exist at {at}. page_history shows when it did.")
    return path, content


def _shown(path: str, content: bytes, offset: int) -> Shown:
    kind = IMAGES.get(path.rpartition(".")[2].lower())
    if kind and len(content) <= LARGEST_IMAGE:
        return {"content": base64.b64encode(content).decode(), "encoding": "base64", "mime_type": kind}
    if kind or is_binary(path, content):
        note = "This is not text, or is too large an image. Open the file with a tool that reads its kind."
        return {
            "content": None,
            "mime_type": mimetypes.guess_type(path)[0],
            "bytes": len(content),
            "note": note,
        }
    text = content.decode(errors="replace")
    reply: Shown = {"content": text[offset : offset + PAGE_LENGTH]}
    if offset + PAGE_LENGTH < len(text):
        reply["next_offset"], reply["length"] = offset + PAGE_LENGTH, len(text)
    if path.endswith(".md") and (problem := parse(text).problem):
        reply["problem"] = problem
    return reply


def _backlinks(ctx: Context, path: str) -> Backlinks:
    linking, total = text_index.backlinks(ctx.store.index, path, MOST_BACKLINKS)
    return {"backlinks": linking, "backlinks_total": total} if total > len(linking) else {"backlinks": linking}
