"""Driving MCP servers, and timing them in turn."""

import contextlib
import os
import statistics
import sys
import time

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client


def ours(root):
    """A server inherits few variables, so those that choose the code and its way of watching are handed on."""
    passed = {name: os.environ[name] for name in ("JOURNAL_WATCH", "PYTHONPATH") if name in os.environ}
    arguments = ["-m", "journal_skill", "--root", str(root), "mcp"]
    return StdioServerParameters(command=sys.executable, args=arguments, env=passed)


@contextlib.asynccontextmanager
async def connected(server):
    """A function that calls a tool, and fails if the tool does: an error is no fast answer."""
    with open(os.devnull, "w") as quiet:
        async with Client(stdio_client(server, errlog=quiet), mode="legacy") as client:
            await client.list_tools()

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                text = result.content[0].text
                if result.is_error or text.lstrip().startswith(('{"error"', "# Error", "# Note Not Found")):
                    raise RuntimeError(f"{name}: {text[:300]}")
                return text

            yield call


async def in_turn(subjects, questions, before=(), in_a_row=1):
    """The median milliseconds of each subject. The questions go to all of them, so many `in_a_row`, in rotating order.
    `before` has for each subject what it does, untimed, straight before each question."""
    spent = [[] for _ in subjects]
    for turn, first in enumerate(range(0, len(questions), in_a_row)):
        for which in ((turn + offset) % len(subjects) for offset in range(len(subjects))):
            for asked in questions[first : first + in_a_row]:
                if before:
                    await before[which]()
                start = time.perf_counter()
                await subjects[which](asked)
                spent[which].append(time.perf_counter() - start)
    return [1000 * statistics.median(times) for times in spent]


def row(*cells):
    print("| " + " | ".join(f"{c:,.1f}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)


def header(*names):
    row(*names)
    row(*["---"] * len(names))
