"""The operations as MCP tools."""

from functools import cache, partial
from importlib.metadata import version
from typing import Any

import anyio
import mcp_types as types
import orjson
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import operations
from ..journal import Journal
from ..model.errors import JournalError
from ..operations.registry import Reply
from ..store.templates import shipped


@cache
def tools() -> dict[str, types.Tool]:
    return {
        operation.name: types.Tool(
            name=operation.name,
            description=operation.description,
            input_schema=operation.schema(),
            annotations=types.ToolAnnotations(read_only_hint=False, destructive_hint=operation.destructive)
            if operation.writes
            else types.ToolAnnotations(read_only_hint=True),
        )
        for operation in operations.every()
        if operation.mcp
    }


def server(journal: Journal) -> Server[Any]:
    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(tools().values()))

    async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if not operations.find(params.name).mcp:
                raise JournalError("unknown_operation", f"{params.name} is not a tool. Run it from the shell.")
            reply = await anyio.to_thread.run_sync(partial(journal.call, params.name, **params.arguments or {}))
        except JournalError as error:
            return types.CallToolResult(content=[_text(error.reply())], is_error=True)
        if reply.get("encoding") == "base64":
            image = types.ImageContent(type="image", data=reply.pop("content"), mime_type=reply["mime_type"])
            return types.CallToolResult(content=[_text(reply), image])
        return types.CallToolResult(content=[_text(reply)])

    return Server(
        "journal",
        version=version("journal-skill"),
        instructions=shipped("instructions.md"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(journal: Journal) -> None:
    async def serve() -> None:
        running = server(journal)
        async with stdio_server() as (incoming, outgoing):
            await running.run(incoming, outgoing, running.create_initialization_options())

    anyio.run(serve)


def _text(reply: Reply) -> types.TextContent:
    return types.TextContent(type="text", text=orjson.dumps(reply).decode())
