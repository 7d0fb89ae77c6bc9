"""The pages of schema/prompts as MCP prompts. Each takes one optional argument, in the user's words."""

from functools import cache
from typing import TYPE_CHECKING, Any

import mcp_types as types
from mcp.shared.exceptions import MCPError

from ..store.templates import shipped_in

if TYPE_CHECKING:
    from ..store.pages.page import Page

MAY_BE_CUT = (
    "What follows may be only the first word of what I typed. If you can see the rest in my command, use all of it. "
    "If you cannot, and the word is not enough, ask me; do not guess.\n\n"
)
"""Claude Code passes on only the first word of an argument that is not in quotes."""


@cache
def _pages() -> dict[str, "Page"]:
    from ..store.pages.page import parse

    return {name.removesuffix(".md"): parse(text) for name, text in shipped_in("prompts").items()}


async def list_prompts(_: Any, __: Any) -> types.ListPromptsResult:
    prompts = [
        types.Prompt(
            name=name,
            title=page.get("title"),
            description=page.get("description"),
            arguments=[types.PromptArgument(name=page.get("argument"), description=page.get("about"), required=False)],
        )
        for name, page in _pages().items()
    ]
    return types.ListPromptsResult(prompts=prompts)


async def get_prompt(_: Any, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if (page := _pages().get(params.name)) is None:
        known = ", ".join(_pages())
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt {params.name[:60]!r}. There are: {known}.")
    argument, given = page.get("argument"), params.arguments or {}
    if given.keys() - {argument}:
        raise MCPError(types.INVALID_PARAMS, f"{params.name} takes only the argument {argument}.")
    words = given.get(argument, "").strip()
    caution = MAY_BE_CUT if len(words.split()) == 1 else ""
    text = f"{page.body}\n{caution}The {argument}:\n\n{words}" if words else page.body
    message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=text))
    return types.GetPromptResult(description=page.get("description"), messages=[message])
