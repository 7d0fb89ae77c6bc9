"""Over HTTP a caller sends a file, and can never name one on the server."""

import base64
import io
import re
import shutil
import tempfile
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO, NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from ...journal import Journal
from ...model.errors import invalid
from ...model.names import safe_name
from ...operations.registry import Reply

FILE_ARGUMENTS = {"attach_file": "source", "import_trades": "path"}
"""By operation, the argument that names a file on this machine."""
AS_TEXT = "a data URL such as data:;name=trades.csv;base64,U3ltYm9s"
DATA_URL = re.compile(r"data:[^;,]*(?:;charset=[^;,]*)?;name=(?P<name>[^;,]+)(?P<base64>;base64)?,")


class Upload(NamedTuple):
    name: str
    content: BinaryIO


class ServedJournal(Journal):
    """The journal as REST and MCP over HTTP reach it."""

    def call(self, name: str, /, **arguments: Any) -> Reply:
        if (argument := FILE_ARGUMENTS.get(name)) is None:
            return super().call(name, **arguments)
        given = arguments.get(argument)
        upload = given if isinstance(given, Upload) else _decoded(argument, given)
        sent = PureWindowsPath(upload.name)  # it takes either slash
        with tempfile.TemporaryDirectory(prefix="journal-upload-") as folder:
            file = Path(folder, safe_name(sent.stem) + (sent.suffix and f".{safe_name(sent.suffix)[:16]}"))
            with file.open("wb") as copy:
                shutil.copyfileobj(upload.content, copy)
            return super().call(name, **arguments | {argument: file})


def _decoded(argument: str, given: object) -> Upload:
    if not isinstance(given, str) or not (url := DATA_URL.match(given)):
        raise invalid(
            f"Over HTTP, {argument} is the file itself, never a path on the server. "
            f"Upload it as multipart/form-data, or give {AS_TEXT}."
        )
    try:
        content = unquote_to_bytes(given[url.end() :])
        if url["base64"]:
            content = base64.b64decode(b"".join(content.split()), validate=True)
    except ValueError:
        raise invalid(f"{argument} is not valid base64. Encode the file again.") from None
    return Upload(unquote(url["name"]), io.BytesIO(content))
