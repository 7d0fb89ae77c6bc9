"""Reading, listing and searching pages."""

import base64
import mimetypes
import re
from typing import Annotated, Any

import orjson

from ...model.errors import JournalError, invalid
from ...model.names import fold
from ...model.row import NUMERIC
from ...model.values import Value, parse_end
from ...store.git import history
from ...store.index import text_index
from ...store.index.query import readings
from ...store.pages.page import parse
from ...store.store import version_of
from ..arguments import Limit, Offset
from ..context import Context
from ..registry import Reply, operation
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
BOUNDS = {"from": (0, 1), "gte": (0, 1), "since": (0, 1), "to": (-1, 0), "lte": (-1, 0), "until": (-1, 0)}
BOUNDS |= {"gt": (1, 1), "lt": (-1, -1)}  # fmt: skip

Prefix = Annotated[str | None, "Start of the path, e.g. raw/filings/"]
Type = Annotated[str | None, "e.g. thesis, trade"]


@operation()
def read_page(
    ctx: Context,
    path: Annotated[str, "A path, or a link's name"],
    at: Annotated[str | None, "A commit or a date: the page as it was then"] = None,
    offset: Annotated[Offset, "In characters, from next_offset"] = 0,
) -> Reply:
    """Read a page, a source or an image, with its version and the pages that link to it."""
    path, content = located(ctx, path, at)
    linking, total = text_index.backlinks(ctx.store.index, path, MOST_BACKLINKS)
    reply: Reply = {"path": path, **_shown(path, content, offset), "version": version_of(content)}
    return reply | {"backlinks": linking} | ({"backlinks_total": total} if total > len(linking) else {})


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


def _shown(path: str, content: bytes, offset: int) -> Reply:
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
    reply: Reply = {"content": text[offset : offset + PAGE_LENGTH]}
    if offset + PAGE_LENGTH < len(text):
        reply |= {"next_offset": offset + PAGE_LENGTH, "length": len(text)}
    if path.endswith(".md") and (problem := parse(text).problem):
        reply["problem"] = problem
    return reply


@operation()
def list_pages(
    ctx: Context,
    prefix: Prefix = None,
    type: Type = None,
    tag: str | None = None,
    where: Annotated[
        dict[str, Any] | None,
        'Properties, e.g. {"mood": "calm", "closed": {"from": "2026-03-01", "to": "2026-03-31"}}',
    ] = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Reply:
    """List pages and sources by path, type, tag or any property."""
    index = ctx.store.index
    condition, values = text_index.filters(prefix, type, tag)
    if where:
        wanted = {name.lower(): _checked(name, value) for name, value in where.items()}
        words = [f"%{word}%" for word in wanted.values() if isinstance(word, str) and re.fullmatch("[A-Za-z_]+", word)]
        sql = (
            f"SELECT path, title, type, properties FROM files WHERE {condition}{' AND properties LIKE ?' * len(words)}"
        )
        passing = [row[:3] for row in index.db.execute(sql, values + words) if _passes(orjson.loads(row[3]), wanted)]
        found, total = sorted(passing)[offset : offset + limit], len(passing)
    else:
        sql = f"SELECT path, title, type FROM files WHERE {condition} ORDER BY path LIMIT ? OFFSET ?"
        found = index.rows(sql, *values, limit, offset)
        total = index.rows(f"SELECT count(*) FROM files WHERE {condition}", *values)[0][0]
    if where or tag or type:
        sql = "SELECT path, problem FROM files INDEXED BY problems WHERE problem IS NOT NULL AND properties = '{}' AND "
        condition, values = text_index.filters(prefix, None, None)
        ctx.unreadable |= dict(index.rows(sql + condition, *values))
    reply: Reply = {
        "pages": [{"path": p, "title": title, "type": t} for p, title, t in found],
        "total": total,
    }
    return reply | {"next_offset": offset + limit} if offset + limit < total else reply


def _checked(name: str, wanted: Any) -> Any:
    if isinstance(wanted, dict) and not (wanted and wanted.keys() <= BOUNDS.keys()):
        raise invalid(f'where.{name} is not a range. Write one like {{"from": "2026-03-01", "to": "2026-03-31"}}.')
    return wanted


def _passes(properties: dict[str, Value], wanted: dict[str, Any]) -> bool:
    """A list of wanted values means any of them, and null means that the property is absent."""
    stated = {name.lower(): value for name, value in properties.items()}
    for name, asked in wanted.items():
        value = stated.get(name) or []
        values = [value] if isinstance(value, str) else value
        if isinstance(asked, dict):
            limits = [(*BOUNDS[key], bound) for key, bound in asked.items()]
            met = any(all(low <= _compare(v, bound) <= high for low, high, bound in limits) for v in values)
        elif asked is None:
            met = not values
        else:
            met = any(_compare(v, one) == 0 for v in values for one in (asked if isinstance(asked, list) else [asked]))
        if not met:
            return False
    return True


def _compare(value: str, other: object) -> int:
    """-1, 0 or 1, and 2 for text against a number. A time is equal to the day that it falls on."""
    text = fold(str(other))
    if NUMERIC.fullmatch(text):
        return (float(value) > float(text)) - (float(value) < float(text)) if NUMERIC.fullmatch(value) else 2
    value = fold(value[: len(text)] if re.match(r"\d{4}-\d\d", text) else value)
    return (value > text) - (value < text)


@operation()
def search(
    ctx: Context,
    query: Annotated[str, 'Words, "a phrase", pre*, AND, OR, NOT'],
    prefix: Prefix = None,
    type: Type = None,
    tag: str | None = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Reply:
    """Search the text of every page and source, best match first."""
    for reading in readings(query):
        if hits := text_index.search(
            ctx.store.index, reading, text_index.filters(prefix, type, tag), limit + 1, offset
        ):
            reply: Reply = {"results": [hit._asdict() for hit in hits[:limit]]}
            if reading.loose:
                reply["note"] = "No page has all of these words. These have some."
            return reply | {"next_offset": offset + limit} if len(hits) > limit else reply
        if offset and text_index.search(ctx.store.index, reading, text_index.filters(prefix, type, tag), 1, 0):
            break
    return {"results": []}
