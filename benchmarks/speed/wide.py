"""Every operation through Python, MCP, REST and the shell.

    python benchmarks/speed/wide.py [--sizes 100 5000 50000] [--seed 7]

Each journal also has two sources the size of a 10-K, a thesis and a week of bars. A cell is in milliseconds: the
median of three calls, or in the shell one call. Each comes straight after a trade has been written, when nothing
computed earlier can be reused and the MCP server has had no pause to work ahead in.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import anyio
import data
import httpx2
from harness import connected, header, ours, row
from questions import furnish, questions
from serving import TOKEN, served

from journal_skill import operations
from journal_skill.interfaces.web.uploads import FILE_ARGUMENTS

SLOW = 2.0
"""Seconds, after which a call is not repeated."""
WRITTEN = "just-written"
UNDONE = ("remember_trade", "import_trades", "import_content", "set_account", "edit_account", "edit_settings")


def over_rest(client, name, arguments):
    if argument := FILE_ARGUMENTS.get(name):
        file, rest = Path(arguments[argument]), {key: value for key, value in arguments.items() if key != argument}
        return client.post(
            f"/api/{name}", data=rest, files={argument: (file.name, file.read_bytes())}
        ).raise_for_status()
    return client.post(f"/api/{name}", json=arguments).raise_for_status()


def in_the_shell(root, name, arguments):
    """`content` goes by standard input, as a file's would."""
    content, arguments = arguments.get("content", ""), arguments | ({"content": "-"} if "content" in arguments else {})
    words = [sys.executable, "-m", "journal_skill", "--root", root, name]
    for key, parameter in operations.find(name).parameters.items():
        if key in arguments:
            text = arguments[key] if isinstance(arguments[key], str) else json.dumps(arguments[key])
            words.append(text if parameter.required else f"--{key.replace('_', '-')}={text}")
    subprocess.run(words, input=content.encode(), check=True, capture_output=True)


def take_back(journal, name):
    """The trades, accounts and limits that a round has added, or they would weigh on the operations that follow."""
    if name in UNDONE:
        journal.call("undo", commit=journal.call("page_history", limit=1)["commits"][0]["commit"])
    journal.call("delete_page", path=journal.call("get_trade_sheet", trade_id=WRITTEN)["path"])


async def calls(journal, address, rng, options):
    asked = questions(journal, rng, journal.root.parent)
    client = httpx2.Client(base_url=address, headers={"authorization": f"Bearer {TOKEN}"}, trust_env=False, timeout=600)
    async with connected(ours(journal.root)) as over_mcp:

        async def call(way, name, arguments):
            if way == "MCP":
                await over_mcp(name, **arguments)
            elif way == "Python":
                journal.call(name, **arguments)
            else:
                over_rest(client, name, arguments) if way == "REST" else in_the_shell(journal.root, name, arguments)

        async def median(way, name):
            times = []
            for _ in range(1 if way == "Shell" else options.rounds):
                arguments = asked.get(name, dict)()
                writer = "Python" if way == "Shell" else way
                await call(writer, "search", {"query": "catch-up"})  # with what the others have written
                await call(writer, "remember_trade", data.trade(rng) | {"trade_id": WRITTEN})
                start = time.perf_counter()
                await call(way, name, arguments)
                times.append(time.perf_counter() - start)
                take_back(journal, name)
                if times[-1] > SLOW:
                    break
            return 1000 * statistics.median(times)

        ways = ("Python", "MCP", "REST", "Shell")
        header("Operation", *ways)
        for operation in operations.every():
            if not options.only or operation.name in options.only:
                cells = [await median(way, operation.name) if operation.mcp or way != "MCP" else "" for way in ways]
                row(operation.name, *cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 5000, 50000])
    parser.add_argument("--only", nargs="+", help="these operations")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    for size in options.sizes:
        rng = data.seeded(options.seed)
        with data.filled(rng, size) as journal:
            furnish(journal, rng)
            print(f"\n{size:,} trades\n")
            with served(journal.root) as address:
                anyio.run(calls, journal, address, rng, options)


if __name__ == "__main__":
    main()
