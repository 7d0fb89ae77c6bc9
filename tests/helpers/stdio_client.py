"""A conversation with the real MCP server, over its standard input and output."""

import json
import sys

import anyio
from mcp import Client, StdioServerParameters


def over_stdio(root, conversation):
    async def run():
        server = StdioServerParameters(command=sys.executable, args=["-m", "journal_skill", "--root", str(root), "mcp"])
        async with Client(server) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return json.loads(result.content[0].text) | {"is_error": result.is_error}

            await conversation(client, call)

    anyio.run(run)
