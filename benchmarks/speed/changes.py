"""Whether work follows the change: 20 trades imported into a small and a large journal, and a replay of each.

python benchmarks/speed/changes.py [--sizes 5000 50000] [--seed 0] [--cpu]
"""

import argparse
import contextlib
import csv
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import data
from harness import header, row

NEW, REPEATED = 20, 100


def whole_trade(rng, number, opened, closed):
    told = data.trade(rng)
    kept = {name: told[name] for name in ("symbol", "direction", "entry_price", "exit_price", "pnl", "pnl_r")}
    labels = {"strategy": told["strategy_name"], "regime": told["context_regime"], "reflection": told["reflection"]}
    return [{"id": f"t{number}", "opened": opened, "closed": closed, "quantity": 100, **kept, **labels}]


def two_fills(rng, number, opened, closed):
    symbol, price = rng.choice(data.SYMBOLS[4:]), round(rng.uniform(50, 500), 2)
    legs = ((opened, "buy", price), (closed, "sell", round(price + rng.gauss(0.1, 1.3), 2)))
    return [{"time": at, "symbol": symbol, "side": side, "quantity": 100, "price": paid} for at, side, paid in legs]


class Trader:
    """Trades at one pace whatever the size of the journal, so that only the length of its history differs."""

    STEP = timedelta(minutes=30)

    def __init__(self, kind, rng, folder):
        self.kind, self.rng, self.folder, self.trades = kind, rng, folder, []
        self.numbers = itertools.count()
        self.time = datetime.now(UTC).replace(microsecond=0) - timedelta(days=365 * data.YEARS)

    def export(self, new, repeated=0):
        for _ in range(new):
            self.time += self.STEP
            closed = self.time + timedelta(seconds=self.rng.randrange(60, 1500))
            self.trades.append(self.kind(self.rng, next(self.numbers), self.time.isoformat(), closed.isoformat()))
        rows = [row for trade in self.trades[-new - repeated :] for row in trade]
        with (file := self.folder / f"to-{self.time:%Y%m%d%H%M}.csv").open("w", newline="") as out:
            writer = csv.DictWriter(out, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return str(file)


def cpu_time():
    """With that of the programs that this one has run."""
    return time.process_time() + sum(os.times()[2:4])


def imports(journal, trader, timed):
    file = trader.export(NEW, REPEATED)
    assert timed("overlapping", journal.call, "import_trades", path=file)["imported"] == NEW
    file = trader.export(NEW)
    timed("dry run", journal.call, "import_trades", path=file, dry_run=True)
    commit = timed("later than all", journal.call, "import_trades", path=file)["commit"]
    shell = [sys.executable, "-m", "journal_skill", "--root", str(journal.root)]
    timed("later, in the shell", subprocess.check_output, [*shell, "import_trades", trader.export(NEW)])
    timed("the shell's start alone", subprocess.check_output, [*shell, "read_page", "settings.md"])
    timed("undo of the one before", journal.call, "undo", commit=commit)
    del trader.trades[-2 * NEW : -NEW]


def compared(kind, options, folder):
    """By each thing that is timed, its milliseconds at each size. The first round also builds the indexes."""
    spent, clock = defaultdict(lambda: defaultdict(list)), cpu_time if options.cpu else time.perf_counter

    def timer(size):
        def timed(name, work, *given, **named):
            start, result = clock(), work(*given, **named)
            spent[name][size].append(1000 * (clock() - start))
            return result

        return timed

    with contextlib.ExitStack() as stack:
        subjects = {}
        for size in options.sizes:
            (own := folder / f"{kind.__name__}-{size}").mkdir()
            journal = stack.enter_context(data.started(own / "journal"))
            subjects[size] = journal, Trader(kind, data.seeded(options.seed), own)
            journal.call("import_trades", path=subjects[size][1].export(size))
        for _ in range(options.rounds):
            for size, (journal, trader) in subjects.items():
                imports(journal, trader, timer(size))
                journal.call("get_agent_state")
                timer(size)("`replay`", journal.call, "replay")
    return {name: [statistics.median(times) for times in by_size.values()] for name, by_size in spent.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[5000, 50000])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    options = parser.parse_args()
    header("Median, ms", *(f"{size:,} trades" for size in options.sizes), "Growth")
    for label, kind in (("Whole trades", whole_trade), ("Fills", two_fills)):
        with tempfile.TemporaryDirectory() as folder:
            for name, (small, large) in compared(kind, options, Path(folder)).items():
                row(f"{label}: {name}", small, large, f"{large / small:.1f}×")


if __name__ == "__main__":
    main()
