"""Every operation through Python, MCP, REST and the shell.

    python benchmarks/speed/wide.py [--sizes 100 5000 50000] [--seed 7]

Each journal also has two sources the size of a 10-K. A cell is the median in milliseconds. For the three
that keep running, it is the first call after a trade has been written, when nothing computed earlier can
be reused.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import time
from base64 import b64encode
from pathlib import Path

import anyio
import data
import httpx2
from harness import connected, header, ours, row
from serving import TOKEN, served

from journal_skill import operations

SLOW = 2.0
"""Seconds, after which a call is not repeated."""


def questions(journal, rng, folder):
    """For each operation, a function that sets up what it needs and gives fresh arguments."""
    serial = itertools.count()

    def page():
        number = next(serial)
        return journal.call("write_page", path=f"journal/notes/n{number}.md", content=data.note(rng, number))

    def sheet():
        return data.sheet(folder / f"{(number := next(serial))}.csv", rng, 20, prefix=f"s{number}-")

    def symbol():
        return {"symbol": rng.choice(data.SYMBOLS)}

    plan = {"trigger_type": "market_condition", "planned_action": {"type": "skip_trade"}, "reasoning": "Chop."}
    asked = {
        "read_page": lambda: {"path": rng.choice(["10k-0", "10k-1"])},
        "render_page": lambda: {"path": rng.choice(["10k-0", "10k-1"])},
        "list_pages": lambda: {"type": "trade", "where": symbol()},
        "search": lambda: {"query": data.words(rng, 2)},
        "write_page": lambda: {"path": f"journal/notes/w{next(serial)}.md", "content": data.note(rng, 1)},
        "edit_page": lambda: {"path": f"t{rng.randrange(100)}", "properties": {"grade": next(serial)}},
        "attach_file": lambda: {"source": str(sheet())},
        "attach_content": lambda: {"name": f"a{next(serial)}.txt", "content": b64encode(rng.randbytes(9000)).decode()},
        "log": lambda: {"kind": "upkeep", "message": data.words(rng, 10)},
        "delete_page": lambda: {"path": page()["path"]},
        "move_page": lambda: {"path": page()["path"], "new_path": f"journal/notes/m{next(serial)}.md"},
        "page_history": lambda: {"path": f"t{rng.randrange(100)}"},
        "undo": lambda: {"commit": page()["commit"]},
        "store_trade_memory": lambda: data.question(rng) | {"direction": "hold"},
        "remember_trade": lambda: data.trade(rng),
        "get_trade_reflection": lambda: {"trade_id": f"t{rng.randrange(100)}"},
        "import_trades": lambda: {"path": str(sheet())},
        "import_content": lambda: {"name": "more.csv", "content": sheet().read_text()},
        "record_transfer": lambda: {"amount": 100 + next(serial)},
        "create_trading_plan": lambda: plan | {"trigger_condition": {"symbol": f"X{next(serial)}"}},
        "check_active_plans": symbol,
        "get_breakdown": lambda: {"by": rng.choice(["symbol", "regime", "rsi"])},
        "reflect": lambda: {"period": "month"},
    }
    setups = ("recall_similar_trades", "recall_memories", "check_trade")
    return asked | dict.fromkeys(setups, lambda: data.question(rng))


def over_rest(client, name, arguments):
    for argument in {"attach_file": ["source"], "import_trades": ["path"]}.get(name, []):
        file = Path(arguments[argument])
        return client.post(f"/api/{name}", files={argument: (file.name, file.read_bytes())}).raise_for_status()
    return client.post(f"/api/{name}", json=arguments).raise_for_status()


def in_the_shell(root, name, arguments):
    words = [sys.executable, "-m", "journal_skill", "--root", root, name]
    for key, parameter in operations.find(name).parameters.items():
        if key in arguments:
            text = arguments[key] if isinstance(arguments[key], str) else json.dumps(arguments[key])
            words.append(text if parameter.required else f"--{key.replace('_', '-')}={text}")
    subprocess.run(words, check=True, capture_output=True)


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
                if way != "Shell":
                    await call(way, "search", {"query": "catch-up"})  # with what the others have written
                    await call(way, "remember_trade", data.trade(rng))
                start = time.perf_counter()
                await call(way, name, arguments)
                times.append(time.perf_counter() - start)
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
            print(f"\n{size:,} trades\n")
            with served(journal.root) as address:
                anyio.run(calls, journal, address, rng, options)


if __name__ == "__main__":
    main()
