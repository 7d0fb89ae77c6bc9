"""Filing documents, images and data as sources."""

import binascii
import os
from pathlib import Path, PurePath
from typing import Annotated

from ...model.errors import JournalError, invalid
from ...store import sources
from ...store.private import guard
from ...store.store import LARGEST_FILE
from ...store.writing.writer import Committed
from ..arguments import Name
from ..context import Context
from ..registry import operation

Place = Annotated[str | None, "Under raw/: a folder, or a whole path"]


class Filed(Committed):
    path: str


@operation(writes=True)
def attach_file(ctx: Context, source: Annotated[str, "A file on this machine"], path: Place = None) -> Filed:
    """File a document, chart or data file that the user shares: copy it into raw/, where it never changes. Then
    link it from the pages that it bears on."""
    return _attach(ctx, *read_outside(source), path)


@operation(writes=True, mcp=False)
def attach_content(
    ctx: Context,
    name: Annotated[Name, "The file's name"],
    content: Annotated[str, "Its bytes, in base64"],
    path: Place = None,
) -> Filed:
    """As attach_file, for a file that is sent and not named."""
    guard.check_file(name, data := from_base64(content))
    return _attach(ctx, PurePath(name), data, path)


def _attach(ctx: Context, file: PurePath, content: bytes, path: str | None) -> Filed:
    target = sources.place_for(ctx.store, file, path)
    if ctx.store.read(ctx.store.inside(target)) == content:
        return {"path": target, "committed": False, "commit": None}
    return {"path": target, **ctx.commit(f"File {target}", {target: content}).reply()}


def read_outside(source: str) -> tuple[Path, bytes]:
    """A file that the user names. One that is private is refused, before anything can quote it."""
    given = absolute(source)
    guard.check_place(given)
    if not given.is_file():
        raise JournalError("not_found", f"There is no file {given}. Give its full path.")
    _limit(given.name, given.stat().st_size)
    guard.check_file(Path(os.path.realpath(given)).name, content := given.read_bytes())
    return given, content


def absolute(path: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path.replace("\0", ""))))


def from_base64(content: str) -> bytes:
    try:
        data = binascii.a2b_base64(content, strict_mode=True)
    except ValueError:
        raise invalid("The file is not valid base64. Encode its bytes again, without line breaks.") from None
    _limit("The file", len(data))
    return data


def _limit(name: str, size: int) -> None:
    if size > LARGEST_FILE:
        raise JournalError("too_large", f"{name} is over the limit of {LARGEST_FILE >> 20} MB. Split it.")
