"""The MCP server, and the operations as its tools."""

import contextlib
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import anyio
import mcp_types as types
import orjson
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from .. import operations
from ..model.errors import JournalError
from ..operations.registry import Reply
from ..store.templates import shipped
from . import faults, mcp_progress, mcp_prompts, mcp_sizes
from .mcp_idle import Idle
from .mcp_resources import Resources
from .mcp_stdio import Replies, Requests

if TYPE_CHECKING:
    from ..journal import Journal


@cache
def tools() -> dict[str, types.Tool]:
    """`from_registry`, as `.ci/generate.py` wrote it out, so that starting imports no operation."""
    return {tool["name"]: types.Tool.model_validate(tool) for tool in orjson.loads(shipped("tools.json"))}


def from_registry() -> list[types.Tool]:
    return [
        types.Tool(
            name=operation.name,
            description=operation.description,
            input_schema=operation.schema(),
            annotations=types.ToolAnnotations(
                read_only_hint=not operation.writes,
                destructive_hint=operation.destructive if operation.writes else None,
                open_world_hint="narrative" in operation.parameters,  # left out, it means true
            ),
        )
        for operation in operations.every()
        if operation.mcp
    ]


def server(
    opened: Callable[[], "Journal"], listed: dict[str, types.Tool] | None = None, idle: Idle | None = None
) -> Server[Any]:
    """`opened` gives the journal, and is called only from the event loop."""
    agents = cache(lambda: opened().for_agent())

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        if idle:
            idle.expect_calls()
        return types.ListToolsResult(tools=list((listed or tools()).values()))

    def call(journal: "Journal", name: str, arguments: dict[str, Any]) -> Reply:
        return mcp_sizes.with_fitting_image(faults.call(journal, name, arguments))

    async def call_tool(request: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        mcp_progress.REPORTER.set(mcp_progress.Reporter(request.session))
        if params.name not in (offered := listed or tools()):
            raise _unknown_tool(params.name, list(offered))
        arguments = params.arguments or {}
        try:
            with idle.ended_by(params.name, arguments) if idle else contextlib.nullcontext():
                reply = await anyio.to_thread.run_sync(call, agents(), params.name, arguments)
        except JournalError as error:
            return types.CallToolResult(content=[_text(error.reply())], is_error=True)
        if reply.get("encoding") == "base64":
            image = types.ImageContent(type="image", data=reply.pop("content"), mime_type=reply["mime_type"])
            return types.CallToolResult(content=[_text(reply), image])
        return types.CallToolResult(content=[_text(reply)])

    resources = Resources(agents)
    made = Server(
        "journal",
        version=version("journal-skill"),
        instructions=shipped("instructions.md"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=mcp_prompts.list_prompts,
        on_get_prompt=mcp_prompts.get_prompt,
        on_list_resources=resources.listed,
        on_list_resource_templates=resources.templates,
        on_read_resource=resources.read,
    )
    made.middleware.clear()  # its tracing has nowhere to go, and is a tenth of a quick call
    return made


def serve_stdio(opened: Callable[[], "Journal"]) -> None:
    async def serve() -> None:
        running = server(opened, idle=Idle(opened))
        async with stdio_server(Requests(), Replies()) as (incoming, outgoing):
            await running.run(incoming, outgoing, running.create_initialization_options())

    anyio.run(serve)


def _unknown_tool(name: str, offered: list[str]) -> MCPError:
    if name in operations.CATALOGUE:
        hint = "The user can run it from the shell."
    elif close := get_close_matches(name, offered, 1):
        hint = f"Did you mean {close[0]}?"
    else:
        hint = f"There are: {', '.join(offered)}."
    return MCPError(types.INVALID_PARAMS, f"There is no tool {name[:60]!r}. {hint}")


def _text(reply: Reply) -> types.TextContent:
    return types.TextContent(type="text", text=mcp_sizes.fitting_text(reply))
