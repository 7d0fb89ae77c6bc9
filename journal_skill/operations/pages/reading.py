"""Reading a page, a source or an image."""

import base64
import codecs
import mimetypes
import re
from typing import Annotated, NotRequired, TypedDict

from pydantic import Field

from ...model.errors import JournalError, invalid
from ...model.values import parse_end
from ...store.documents.document import Document, Source, is_searched, kind_of
from ...store.git import history
from ...store.index import text_index
from ...store.pages.page import parse
from ...store.store import version_of
from ..arguments import Offset
from ..context import Context
from ..registry import operation
from .history import past_or_present
from .source_text import document_of

PAGE_LENGTH = 14_000
MOST_BACKLINKS = 30
IMAGES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "webp": "image/webp",
}
UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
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
    page: NotRequired[int]
    pages: NotRequired[int]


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
    page: Annotated[int | None, Field(ge=1), "Of a PDF"] = None,
) -> PageRead:
    """Read a page, an image or the text of a source, with its version and the pages that link to it."""
    path, content = located(ctx, path, at)
    kind = kind_of(path)
    if page is not None and kind != "pdf":
        raise invalid(f"Only a PDF has pages. Read {path} without page, and go on from next_offset.")
    if kind and kind != "text" and (kind == "pdf" or is_searched(path)):
        shown = _document(path, content, document_of(ctx, Source(kind, content)), page, offset)
    else:
        shown = _shown(path, content, offset)
    return {"path": path, **shown, "version": version_of(content), **_backlinks(ctx, path)}


def located(ctx: Context, name: str, at: str | None) -> tuple[str, bytes]:
    if at is not None:
        return _as_it_was(ctx, name, at)
    path = ctx.find(name)
    return path, ctx.store.read(path) or b""


def is_binary(path: str, content: bytes) -> bool:
    return not path.endswith(".md") and (b"\0" in content[:8000] or content.startswith(b"%PDF"))


def is_date(at: str) -> bool:
    """Or else it names a commit."""
    return bool(re.match(r"\d{4}-", at))


def _as_it_was(ctx: Context, name: str, at: str) -> tuple[str, bytes]:
    git, path = ctx.store.git, past_or_present(ctx, name)
    if is_date(at):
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
    if kind_of(path) == "text" and (content.startswith(UTF16) or not is_binary(path, content)):
        from ...store.documents.text_process import plain_text

        return _part(plain_text(content), offset)
    if kind or is_binary(path, content):
        note = "This is not text, or is too large an image. Open the file with a tool that reads its kind."
        return _of_file({"content": None, "note": note}, path, content)
    reply = _part(text := content.decode(errors="replace"), offset)
    if path.endswith(".md") and (problem := parse(text).problem):
        reply["problem"] = problem
    return reply


def _document(path: str, content: bytes, document: Document, page: int | None, offset: int) -> Shown:
    if not document.pages:
        return _of_file({"content": None, "note": document.problem or ""}, path, content)
    is_pdf = kind_of(path) == "pdf"
    reply = _pdf_pages(document, page, offset) if is_pdf else _part(document.pages[0], offset)
    if document.problem:
        reply["problem"] = document.problem
    return _of_file(reply, path, content)


def _pdf_pages(document: Document, page: int | None, offset: int) -> Shown:
    """One page, or all of them with their numbers."""
    count, blank = len(document.pages), document.without_text
    if page is None:
        reply = _part(document.with_page_numbers, offset)
    elif page <= count:
        reply, blank = _part(document.pages[page - 1], offset), [page] if page in blank else []
        reply["page"] = page
    else:
        raise invalid(f"There is no page {page}. The last is page {count}.")
    if blank:
        numbers = ", ".join(map(str, blank[:10])) + f" and {len(blank) - 10} more" * (len(blank) > 10)
        reply["note"] = f"No text was found on page {numbers}: blank, or a scan or a picture."
    reply["pages"] = count
    return reply


def _part(text: str, offset: int) -> Shown:
    reply: Shown = {"content": text[offset : offset + PAGE_LENGTH]}
    if offset + PAGE_LENGTH < len(text):
        reply["next_offset"], reply["length"] = offset + PAGE_LENGTH, len(text)
    return reply


def _of_file(shown: Shown, path: str, content: bytes) -> Shown:
    return {**shown, "mime_type": mimetypes.guess_type(path)[0], "bytes": len(content)}


def _backlinks(ctx: Context, path: str) -> Backlinks:
    linking, total = text_index.backlinks(ctx.store.index, path, MOST_BACKLINKS)
    return {"backlinks": linking, "backlinks_total": total} if total > len(linking) else {"backlinks": linking}
