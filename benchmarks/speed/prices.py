"""A million bars and 5,000 trades, beside pandas reading the same file and slicing it for each trade.

    python benchmarks/speed/prices.py --pandas PYTHON_THAT_HAS_PANDAS

Each answer is timed at an MCP server that has just started, in turn with pandas. Peak memory is read from /proc.
"""

import argparse
import asyncio
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import connected, header, ours, row

from journal_skill import Journal

PANDAS = """
import json, sys, time
import pandas as pd
start = time.perf_counter()
bars = pd.read_csv(sys.argv[1], index_col="time", parse_dates=True)
trades = pd.read_csv(sys.argv[2], parse_dates=["opened", "closed"])
found = []
for opened, closed in zip(trades["opened"], trades["closed"]):
    during = bars.loc[opened : closed - pd.Timedelta(seconds=1)]
    found.append((during["low"].min(), during["high"].max()))
print(json.dumps([time.perf_counter() - start, found]))
"""
SYMBOL = "BTCUSDT"


def write_files(folder, count, trades):
    """Each trade is entered at a bar's open and left at a later one's close."""
    random = np.random.default_rng(0)
    edges = (30_000 * np.exp(np.cumsum(random.normal(0, 0.0004, count + 1)))).round(2)
    opens, closes = edges[:-1], edges[1:]
    highs = (np.maximum(opens, closes) + random.uniform(0, 9, count)).round(2)
    lows = (np.minimum(opens, closes) - random.uniform(0, 9, count)).round(2)
    times = (np.datetime64("2023-01-01T00:00:00") + 60 * np.arange(count + 1)).astype(str).tolist()
    columns = (column.tolist() for column in (opens, highs, lows, closes, random.integers(1, 900, count)))
    with open(folder / "bars.csv", "w") as file:
        file.write("time,open,high,low,close,Volume\n")
        file.writelines(",".join(map(str, bar)) + "\n" for bar in zip(times, *columns, strict=False))
    lines = ["symbol,direction,opened,closed,entry_price,exit_price,stop_price,quantity"]
    for first in range(0, count // trades * trades, count // trades):
        last = first + int(random.integers(5, min(180, count // trades)))
        stop = round(edges[first] * 0.99, 2)
        lines.append(f"{SYMBOL},long,{times[first]},{times[last]},{edges[first]},{edges[last]},{stop},0.1")
    (folder / "trades.csv").write_text("\n".join(lines))


def peak_memory(root):
    """In MB, of the server that serves this folder."""
    children = (pid for tasks in Path("/proc/self/task").glob("*/children") for pid in tasks.read_text().split())
    [server] = [pid for pid in children if str(root) in Path(f"/proc/{pid}/cmdline").read_text()]
    return int(Path(f"/proc/{server}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


async def timed(root, name, **arguments):
    async with connected(ours(root)) as call:
        start = time.perf_counter()
        reply = json.loads(await call(name, **arguments))
        return time.perf_counter() - start, peak_memory(root), reply


async def one_round(folder, python):
    root = folder / "round"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(folder / "journal", root)
    with Journal(root) as j:
        j.call("list_trades")
    printed = subprocess.check_output([python, "-c", PANDAS, folder / "bars.csv", folder / "trades.csv"])
    seconds, extremes = json.loads(printed)
    found = {"pandas": (seconds, float("nan"), None)}
    found["import_prices"] = await timed(root, "import_prices", path=str(folder / "bars.csv"), symbol=SYMBOL)
    found["one trade's excursion"] = one = await timed(root, "get_trade_reflection", trade_id=SYMBOL)
    assert [one[2]["excursion"][name] for name in ("worst_price", "best_price")] == extremes[-1]
    found["what_if, on every trade"] = await timed(root, "what_if", stop_r=0.5, target_r=1)
    for copy in root.glob(".journal-prices-*"):
        copy.unlink()
    found["the same, as after a clone"] = await timed(root, "what_if", stop_r=0.5, target_r=1)
    return found


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--pandas", default=sys.executable)
    parser.add_argument("--bars", type=int, default=1_000_000)
    parser.add_argument("--trades", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_files(folder := Path(name), options.bars, options.trades)
        with Journal(folder / "journal") as j:
            j.call("import_trades", path=folder / "trades.csv")
        rounds = [asyncio.run(one_round(folder, options.pandas)) for _ in range(options.rounds)]
    header("", "Seconds", "Times pandas", "Peak MB")
    for what in rounds[0]:
        seconds = statistics.median(each[what][0] for each in rounds)
        ratio = statistics.median(each[what][0] / each["pandas"][0] for each in rounds)
        row(what, f"{seconds:.2f}", f"{ratio:.2f}", f"{max(each[what][1] for each in rounds):.0f}")


if __name__ == "__main__":
    main()
