"""Pages and sources as MCP resources, at journal:///<path>."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

import anyio
import mcp_types as types
from mcp.shared.exceptions import MCPError

from ..model.errors import JournalError
from ..operations.registry import Reply
from . import faults, mcp_sizes

if TYPE_CHECKING:
    from ..journal import Journal

PREFIX = "journal:///"
LISTED = 500
LONGEST = 100_000
"""Characters after which a source is cut, since a client puts the whole resource into the conversation."""


class Resources:
    def __init__(self, opened: Callable[[], "Journal"]) -> None:
        self._opened = opened

    async def listed(self, _: Any, params: types.PaginatedRequestParams | None) -> types.ListResourcesResult:
        cursor = (params and params.cursor) or "0"
        if not re.fullmatch(r"[0-9]{1,12}", cursor):
            raise MCPError(types.INVALID_PARAMS, "That is not a cursor from this list. Start again without one.")
        reply = await self._call("list_pages", limit=LISTED, offset=int(cursor))
        resources = [
            types.Resource(uri=PREFIX + quote(page["path"]), name=page["path"], title=page["title"])
            for page in reply["pages"]
        ]
        following = reply.get("next_offset")
        return types.ListResourcesResult(resources=resources, next_cursor=str(following) if following else None)

    async def templates(self, _: Any, __: Any) -> types.ListResourceTemplatesResult:
        about = "A page or a source, by its path or the name in a link"
        template = types.ResourceTemplate(uri_template=PREFIX + "{+path}", name="page", description=about)
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def read(self, _: Any, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        uri = params.uri
        if not uri.startswith(PREFIX):
            raise MCPError(types.INVALID_PARAMS, f"A page's address is like {PREFIX}journal/index.md.")
        reply = await self._call("read_page", path=unquote(uri.removeprefix(PREFIX)))
        reply = await anyio.to_thread.run_sync(mcp_sizes.with_fitting_image, reply)
        if reply.get("encoding") == "base64":
            image = types.BlobResourceContents(uri=uri, blob=reply["content"], mime_type=reply["mime_type"])
            return types.ReadResourceResult(contents=[image])
        text = reply["note"] if reply["content"] is None else reply["content"]
        while "next_offset" in reply and len(text) < LONGEST:
            reply = await self._call("read_page", path=reply["path"], offset=reply["next_offset"])
            text += reply["content"]
        if "next_offset" in reply:
            text += f"\n\n[Cut here. read_page gives the rest, from offset {reply['next_offset']}.]"
        kind = "text/markdown" if reply["path"].endswith(".md") else "text/plain"
        return types.ReadResourceResult(contents=[types.TextResourceContents(uri=uri, text=text, mime_type=kind)])

    async def _call(self, name: str, **arguments: Any) -> Reply:
        try:
            return await anyio.to_thread.run_sync(faults.call, self._opened(), name, arguments)
        except JournalError as error:
            code = types.INTERNAL_ERROR if error.reason in ("io", "busy", "internal") else types.INVALID_PARAMS
            raise MCPError(code, str(error.reply()["message"])) from None
