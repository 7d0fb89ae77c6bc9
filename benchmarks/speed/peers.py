"""Side by side with the peers, over MCP stdio.

    python benchmarks/speed/peers.py --python PYTHON_3_12 [--keep FOLDER] [trades] [pages]

Each peer is installed in an environment of its own, and basic-memory needs Python 3.12.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import anyio
import data
from harness import connected, header, in_turn, ours, row
from mcp import StdioServerParameters

QUIET = {
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "FASTMCP_SHOW_SERVER_BANNER": "false",
    "TRADEMEMORY_TSA": "off",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "BASIC_MEMORY_LOGFIRE_ENABLED": "false",
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "HF_HUB_OFFLINE": "1",
    "BASIC_MEMORY_FORCE_LOCAL": "true",
}
"""No update checks, analytics, time-stamping or embeddings."""


def peer(options, requirement, home, *command):
    """pip compiles the bytecode as it installs."""
    environment = options.keep / requirement.partition("=")[0]
    if not (environment / "bin" / command[0]).exists():
        subprocess.run(
            [options.python if "basic" in requirement else sys.executable, "-m", "venv", environment], check=True
        )
        subprocess.run([environment / "bin/pip", "install", "--quiet", requirement], check=True)
        # basic-memory has no switch for embeddings, and makes none without this extension.
        subprocess.run([environment / "bin/pip", "uninstall", "--quiet", "--yes", "sqlite-vec"], check=True)
    places = {"HOME": home, "TRADEMEMORY_DB": home / "trades.db", "BASIC_MEMORY_HOME": home / "notes"}
    variables = QUIET | {name: str(place) for name, place in places.items()}
    return StdioServerParameters(command=str(environment / "bin" / command[0]), args=list(command[1:]), env=variables)


def report(name, times, goal):
    mine, theirs = times
    row(name, mine, theirs, f"{theirs / mine:.1f}×", f"{goal}×" + (" (missed)" if theirs / mine < goal else ""))


def both(calls, name):
    return [lambda arguments, call=call: call(name, **arguments) for call in calls]


async def trades(options, home):
    rng = data.seeded(options.seed)
    servers = ours(home / "journal"), peer(options, "tradememory-protocol==0.5.6", home, "tradememory-protocol")
    data.started(home / "journal").close()
    async with connected(servers[0]) as mine, connected(servers[1]) as theirs:
        calls = mine, theirs
        for trade in data.history(rng, options.trades):
            for call in calls:
                await call("remember_trade", **trade)
        rounds = range(options.rounds)
        report("`remember_trade`", await in_turn(both(calls, "remember_trade"), [data.trade(rng) for _ in rounds]), 4)
        questions = [data.question(rng) for _ in rounds]
        report("`recall_memories`", await in_turn(both(calls, "recall_memories"), questions), 3)
        kinds = [rng.choice([[], [], ["symbol"], ["strategy_name"]]) for _ in rounds]
        filters = [{name: data.question(rng)[name] for name in names} for names in kinds]
        performance = both(calls, "get_strategy_performance")
        report("`get_strategy_performance`", await in_turn(performance, filters), 10)
        writes = [lambda call=call: call("remember_trade", **data.trade(rng)) for call in calls]
        report("The same, straight after a write", await in_turn(performance, filters, writes), 10)

        async def decide(call, check, regime, trade):
            asked = {name: trade[name] for name in ("symbol", "strategy_name", "context_regime", "market_context")}
            await call("recall_memories", **asked)
            await call(
                check, symbol=trade["symbol"], strategy_name=trade["strategy_name"], **{regime: trade["context_regime"]}
            )
            await call("remember_trade", **trade)

        loops = [
            lambda trade: decide(mine, "check_trade", "context_regime", trade),
            lambda trade: decide(theirs, "check_trade_legitimacy", "current_regime", trade),
        ]
        report("recall, check, record", await in_turn(loops, [data.trade(rng) for _ in rounds]), 3)
        without_pause = await in_turn(loops, [data.trade(rng) for _ in rounds], in_a_row=25)
        report("The same, with no pause between trades", without_pause, 3)
    starts = [[], []]
    for _ in range(9):
        for server, times in zip(servers, starts, strict=True):
            start = time.perf_counter()
            async with connected(server):
                times.append(1000 * (time.perf_counter() - start))
    report("start, to the tool list", [sorted(times)[4] for times in starts], 1.5)


async def pages(options, home):
    rng = data.seeded(options.seed)
    other = peer(options, "basic-memory==0.24.1", home, "basic-memory", "mcp")
    async with connected(ours(home / "pages")) as mine, connected(other) as theirs:
        writes = [
            lambda note: mine("write_page", path=f"journal/notes/Note {note[0]}.md", content=note[1]),
            lambda note: theirs("write_note", title=f"Note {note[0]}", content=note[1], directory="notes"),
        ]
        notes = [(number, data.note(rng, number)) for number in range(options.pages + 40)]
        await in_turn(writes, notes[: options.pages])
        report("`write_page`", await in_turn(writes, notes[options.pages :]), 20)
        await anyio.sleep(10)  # the peer indexes in the background
        searches = [lambda q: mine("search", query=q), lambda q: theirs("search_notes", query=q)]
        queries = [" ".join(data.words(rng, 1) for _ in range(rng.choice([1, 2]))) for _ in range(options.rounds)]
        report("`search`", await in_turn(searches, queries), 12)
        reads = [
            lambda number: mine("read_page", path=f"journal/notes/Note {number}.md"),
            lambda number: theirs("read_note", identifier=f"notes/note-{number}"),
        ]
        report("`read_page`", await in_turn(reads, [rng.randrange(options.pages) for _ in range(options.rounds)]), 20)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["trades", "pages"])
    parser.add_argument("--python", default=sys.executable, help="Python 3.12 or later, for basic-memory")
    parser.add_argument("--keep", type=Path, help="where to keep the peers' environments between runs")
    for name, default in {"trades": 2000, "pages": 250, "rounds": 150, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.keep = (options.keep or Path(folder)).resolve()
        header("Over MCP", "Ours, ms", "Peer, ms", "Ratio", "Goal")
        for part in options.parts:
            anyio.run({"trades": trades, "pages": pages}[part], options, Path(folder))


if __name__ == "__main__":
    main()
