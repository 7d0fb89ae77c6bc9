"""The long runs behind docs/methods/safety.md: python benchmarks/safety.py [--seed N] [NAME ...]

A broken guarantee stops it with an AssertionError. It needs fork, and the project's test extra.
"""

import argparse
import os
import random
import resource
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/helpers"))

import fuzzing
import ordeals

from journal_skill import Journal


def sizes(folder, seed):
    """The largest things that users bring."""
    chance, seconds = random.Random(seed), {}
    folder.mkdir()
    (folder / "report.pdf").write_bytes(b"%PDF-1.7\n" + chance.randbytes(50 * 2**20))
    with (folder / "fills.csv").open("w") as fills:
        fills.write("symbol,side,quantity,price,time,multiplier\n")
        for n in range(200_000):
            when, selling = datetime(2020, 1, 1) + timedelta(minutes=10 * n), n % 4 > 1
            fills.write(f"S{n // 4 % 50},{'sell' if selling else 'buy'},10,{100 + selling},{when},1\n")
    report = " ".join(f"word{chance.randrange(20_000)}" + "\n\n" * (n % 80 == 0) for n in range(200_000))
    with Journal(folder / "journal") as j:
        for name, arguments in {
            "write_page": {"path": "raw/filings/10-K.md", "content": report},
            "attach_file": {"source": folder / "report.pdf"},
            "import_trades": {"path": folder / "fills.csv"},
        }.items():
            start = time.perf_counter()
            assert j.call(name, **arguments)["committed"]
            seconds[name] = round(time.perf_counter() - start, 1)
        assert j.call("get_strategy_performance")["totals"] == {"USD": 50_000 * 20}
    return {"seconds": seconds, "peak RSS (KB on Linux)": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}


def made(folder):
    folder.mkdir()
    return folder


RUNS = {
    "kills": lambda folder, seed: ordeals.kills(made(folder), 1000, seed),
    "writers": lambda folder, seed: ordeals.rivals(made(folder), 8, 200, seed),
    "clones": lambda folder, seed: ordeals.clones(made(folder), 10, 1000, seed),
    **{
        fuzz.__name__: lambda folder, seed, fuzz=fuzz, cases=cases: fuzz(folder, 100 * cases, seed)
        for fuzz, cases in fuzzing.QUICK.items()
    },
    "sizes": sizes,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(RUNS))
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    for name in options.names or RUNS:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ |= {"HOME": scratch, "XDG_CONFIG_HOME": scratch, "GIT_CONFIG_NOSYSTEM": "1"}
            print(name, dict(RUNS[name](Path(scratch, name), options.seed)), flush=True)
