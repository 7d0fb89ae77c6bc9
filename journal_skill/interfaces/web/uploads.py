"""Over HTTP a caller sends or receives a file, and can never name one on the server."""

import base64
import re
from pathlib import PureWindowsPath
from typing import Any, NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from ... import operations
from ...journal import Journal
from ...model.errors import invalid
from ...model.names import safe_name
from ...operations.registry import Reply

FILE_ARGUMENTS = {"attach_file": "source", "import_trades": "path", "import_prices": "path"}
"""By operation, the argument that names a file on this machine."""
EXPORT = "export_trades"
NOT_WRITTEN = "A name that ends in .csv or .xlsx. The file comes back in the reply"
AS_TEXT = "a data URL such as data:;name=trades.csv;base64,U3ltYm9s"
DESCRIPTION = f"The file, as {AS_TEXT}"
DATA_URL = re.compile(r"data:[^;,]*(?:;charset=[^;,]*)?;name=(?P<name>[^;,]+)(?P<base64>;base64)?,")


class Upload(NamedTuple):
    name: str
    base64: str

    @classmethod
    def of(cls, name: str, content: bytes) -> "Upload":
        return cls(name, base64.b64encode(content).decode())


class ServedJournal(Journal):
    """The journal as REST and MCP over HTTP reach it."""

    def call(self, name: str, /, **arguments: Any) -> Reply:
        if name == EXPORT:
            rest = operations.find(name).validate(arguments)
            return super().call("export_content", name=_file_name(rest.pop("path")), **rest)
        if (argument := FILE_ARGUMENTS.get(name)) is None:
            return super().call(name, **arguments)
        given = arguments.get(argument)
        upload = given if isinstance(given, Upload) else _from_url(argument, given)
        rest = operations.find(name).validate(arguments | {argument: "sent"})
        del rest[argument]
        rest["name"] = _file_name(upload.name)
        if name == "attach_file":
            return super().call("attach_content", content=upload.base64, **rest)
        by_content = "import_price_content" if name == "import_prices" else "import_content"
        return super().call(by_content, content=upload.base64, base64=True, **rest)


def _file_name(path: str) -> str:
    file = PureWindowsPath(path)  # it takes either slash
    return safe_name(file.stem) + (file.suffix and f".{safe_name(file.suffix)[:16]}")


def _from_url(argument: str, given: object) -> Upload:
    if not isinstance(given, str) or not (url := DATA_URL.match(given)):
        raise invalid(
            f"Over HTTP, {argument} is the file itself, never a path on the server. "
            f"Upload it as multipart/form-data, or give {AS_TEXT}."
        )
    name, data = unquote(url["name"]), given[url.end() :]
    return Upload(name, "".join(unquote(data).split())) if url["base64"] else Upload.of(name, unquote_to_bytes(data))
