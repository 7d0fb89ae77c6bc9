"""How costs grow from 5,000 trades to 50,000, over MCP stdio. Linux only, for the memory figure.

python benchmarks/speed/growth.py [--sizes 5000 50000]

With JOURNAL_WATCH=portable, the servers are told of changes as on macOS and Windows.
"""

import argparse
import functools
import os
import sqlite3
import tempfile
import time
from pathlib import Path

import anyio
import data
import frontmatter
from harness import connected, header, in_turn, ours, row
from markdown_it import MarkdownIt

from journal_skill import Journal


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def imported(root, file):
    with data.started(root) as journal:
        journal.call("import_trades", path=file)


def rebuilt(root):
    """A search needs all of the index: properties, words and links."""
    for file in root.glob(".journal-*"):
        file.unlink()
    with Journal(root) as journal:
        assert journal.call("search", query="breakout")["results"]


def rebuilt_plainly(root):
    db, parser = sqlite3.connect(root.with_suffix(".sqlite")), MarkdownIt()
    db.execute("CREATE VIRTUAL TABLE pages USING fts5(path, title, tags, body, tokenize='porter unicode61')")
    for file in root.rglob("*.md"):
        page = frontmatter.load(file)
        parser.parse(page.content)
        db.execute("INSERT INTO pages VALUES (?, ?, ?, ?)", (str(file), file.stem, str(page.get("tags")), page.content))
    db.commit()


def peak_megabytes(root):
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"\0{root}\0mcp\0" in (process / "cmdline").read_text():
                return int((process / "status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
        except OSError:
            continue
    raise RuntimeError("the server was not found")


def report(name, figures, goal):
    growth = figures[1] / figures[0]
    row(name, *figures, f"{growth:.1f}×", f"{goal:g}×" + (" (missed)" if growth > goal else ""))


async def edit_by_hand(page):
    page.write_bytes(page.read_bytes())


async def calls(roots, sizes, rng, rounds):
    async with connected(ours(roots[0])) as small, connected(ours(roots[1])) as large:
        writes = [lambda call=call: call("remember_trade", **data.trade(rng)) for call in (small, large)]

        async def compare(name, ask, goal, label="", before=()):
            subjects = [lambda arguments, call=call: call(name, **arguments) for call in (small, large)]
            report(f"`{name}`{label}, ms", await in_turn(subjects, [ask() for _ in range(rounds)], before), goal)

        await compare("read_page", lambda: {"path": f"t{rng.randrange(sizes[0])}"}, 1.5)
        await compare("search", lambda: {"query": f"t{rng.randrange(sizes[0])}"}, 1.5, " for one page")
        edits = [functools.partial(edit_by_hand, root / "journal/log.md") for root in roots]
        await compare("read_page", lambda: {"path": "t0"}, 1.5, " after an edit by hand", edits)
        await compare("remember_trade", lambda: data.trade(rng), 1.5)
        asked = {
            "recall_memories": data.question,
            "check_trade": data.question,
            "get_strategy_performance": lambda _: {},
        }
        for name, ask in asked.items():
            await compare(name, lambda ask=ask: ask(rng), 5)
            await compare(name, lambda ask=ask: ask(rng), 5, " after a write", writes)
        report("Server's peak memory, MB", [peak_megabytes(root) for root in roots], sizes[1] / sizes[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[5000, 50000])
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, sizes = data.seeded(options.seed), options.sizes
    with tempfile.TemporaryDirectory() as folder:
        roots = [Path(folder, f"journal-{size}") for size in sizes]
        files = [data.sheet(root.with_suffix(".csv"), rng, size) for root, size in zip(roots, sizes, strict=True)]
        print(f"Changes are found the {os.environ.get('JOURNAL_WATCH') or 'Linux'} way.\n")
        header("", *(f"{size:,} trades" for size in sizes), "Growth", "Goal")
        linear = sizes[1] / sizes[0]
        report("Import, ms", [milliseconds(imported, *pair) for pair in zip(roots, files, strict=True)], linear)
        mine, plain = ([milliseconds(way, root) for root in roots] for way in (rebuilt, rebuilt_plainly))
        report("Index rebuild, ms", mine, linear)
        ratios = [theirs / own for own, theirs in zip(mine, plain, strict=True)]
        goal = "2× faster" + (" (missed)" if min(ratios) < 2 else "")
        row("The plain way takes", *(f"{ratio:.1f}× as long" for ratio in ratios), "", goal)
        notes = Path(folder, "notes")
        data.started(notes).close()
        for number in range(2000):
            (notes / f"journal/Note {number}.md").write_text(f"---\ntype: note\n---\n{data.note(rng, number)}")
        ratio = milliseconds(rebuilt_plainly, notes) / milliseconds(rebuilt, notes)
        row("The same, on 2,000 notes of 300 words", f"{ratio:.1f}× as long", "", "", "2× faster")
        anyio.run(calls, roots, sizes, rng, options.rounds)


if __name__ == "__main__":
    main()
