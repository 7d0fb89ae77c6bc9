"""Marks the advice on real records, each walked forward in time.

    python benchmarks/walk_forward.py FOLDER [sizing] [forecast] [--without NAME ...]

Each CSV in the folder is one account's closed trades, in one currency, with the columns symbol, direction, opened,
closed (ISO times) and net, and any others that the importer reads. It exits 1 if a figure misses its goal.
docs/methods/sizing.md and docs/methods/what-if.md explain the marks.
"""

import argparse
import csv
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from judgment import Call, Mark

from journal_skill import Journal
from journal_skill.analytics.table.stats import falls

FIRST, AHEAD = 50, 20
Rows = list[dict[str, str]]


@contextmanager
def journal_of(path: Path) -> Iterator[tuple[Call, Rows]]:
    """A new journal with default settings, and the file's rows in the order of their closes."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["closed"])
    with tempfile.TemporaryDirectory() as folder, Journal(Path(folder, "journal")) as journal:
        journal.call("journal_init", currency="USD", timezone="UTC")
        with (source := Path(folder, "trades.csv")).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list({"id": 0, "currency": 0, **rows[0]}))
            writer.writeheader()
            writer.writerows({**row, "id": f"t{n}", "currency": "USD"} for n, row in enumerate(rows))
        assert journal.call("import_trades", path=str(source))["imported"] == len(rows), path.name
        yield journal.call, rows


def sized(path: Path) -> list[float]:
    """The account's result as traded, as advised and by the yardstick, over the sum of its results' sizes."""

    def advised(row: dict[str, str]) -> float:
        before = (datetime.fromisoformat(row["opened"]) - timedelta(milliseconds=1)).isoformat()
        return float(
            call("check_trade", symbol=row["symbol"], direction=row["direction"], as_of=before)["size_multiplier"]
        )

    with journal_of(path) as (call, rows):
        sizes = np.array(list(map(advised, rows)))
    net = np.array([float(row["net"]) for row in rows])
    known = np.searchsorted([row["closed"] for row in rows], [row["opened"] for row in rows])
    plain = np.where(np.append(0, net.cumsum())[known] >= 0, 1, 0.1)
    return [total / np.abs(net).sum() for total in (net.sum(), sizes @ net, plain @ net)]


def shares(accounts: np.ndarray) -> np.ndarray:
    """Kept, avoided and their sum, for the advice and for the yardstick. NaN without a winner, or a loser."""
    won, lost = accounts[accounts[:, 0] > 0].sum(0), accounts[accounts[:, 0] <= 0].sum(0)
    kept, avoided = won[1:] / (won[0] or np.nan), 1 - lost[1:] / (lost[0] or np.nan)
    return np.array([kept, avoided, kept + avoided])


def sizing_marks(accounts: np.ndarray) -> Iterator[Mark]:
    """The intervals are 90%, from drawing the accounts again."""
    found, drawn = shares(accounts), np.random.default_rng(0).choice(accounts, (2000, len(accounts)))
    lows, highs = np.nanquantile([shares(sample)[:, 0] for sample in drawn], [0.05, 0.95], axis=0)
    goals = {"profit kept": 0.85, "loss avoided": 0.6, "their sum": round(found[2, 1], 2)}
    for (name, goal), (value, plain), low, high in zip(goals.items(), found, lows, highs, strict=True):
        yield Mark(f"{name} ({low:.2f} to {high:.2f}; yardstick {plain:.2f})", value, goal)


def forecasts(path: Path) -> np.ndarray:
    """For the journal and for the yardstick: the share inside, the share of deeper drawdowns, and the score."""
    rng, marks = np.random.default_rng(0), []
    with journal_of(path) as (call, rows):
        net, closes = np.array([float(row["net"]) for row in rows]), [row["closed"] for row in rows]
        for known in np.unique(np.searchsorted(closes, closes[FIRST - 1 :: AHEAD], "right")):
            if len(came := net[known : known + AHEAD]) == AHEAD:
                said, drawn = (
                    call("forecast", as_of=closes[known - 1]),
                    rng.choice(net[:known], (2000, AHEAD)).cumsum(1),
                )
                plain = *np.quantile(drawn[:, -1], [0.05, 0.95]), np.quantile(falls(drawn).max(1), 0.9)
                marks.append([scored(came, *said["interval"], said["drawdown"]), scored(came, *plain)])
    return np.mean(marks, 0) if marks else np.full((2, 3), np.nan)


def scored(came: np.ndarray, low: float, high: float, drawdown: float) -> tuple[bool, bool, float]:
    """The interval score charges for width, and 20 times over for a miss."""
    miss = max(low - came.sum(), came.sum() - high, 0)
    return miss == 0, falls(came.cumsum()).max() > drawdown, high - low + 20 * miss


def forecast_marks(accounts: np.ndarray) -> Iterator[Mark]:
    (inside, deeper, _), (plain_inside, plain_deeper, _) = np.nanmean(accounts, 0)
    score = np.exp(np.nanmean(np.log(accounts[:, 0, 2] / accounts[:, 1, 2])))
    yield Mark(f"result inside the 90% interval (yardstick {plain_inside:.2f})", inside, 0.85, 0.95)
    yield Mark(f"drawdown deeper than forecast (yardstick {plain_deeper:.2f})", deeper, 0.05, 0.15)
    yield Mark("interval score over the yardstick's", score, high=1.05)


PARTS = {"sizing": (sized, sizing_marks), "forecast": (forecasts, forecast_marks)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--without", nargs="+", default=[], metavar="NAME", help="files to leave out, without .csv")
    options = parser.parse_args()
    if not (paths := [path for path in sorted(options.folder.glob("*.csv")) if path.stem not in options.without]):
        parser.error(f"there is no CSV file in {options.folder}")
    marks = []
    with ProcessPoolExecutor() as pool:
        for walk, mark in (PARTS[part] for part in options.parts):
            marks += (found := list(mark(np.array(list(pool.map(walk, paths))))))
            print(*found, sep="\n", flush=True)
    return not all(mark.met for mark in marks)


if __name__ == "__main__":
    sys.exit(main())
