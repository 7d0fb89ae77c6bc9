"""Simulated trades, notes and questions, the same for every subject."""

import contextlib
import csv
import random
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from journal_skill import Journal

SYMBOLS = ["XAUUSD", "EURUSD", "GBPUSD", "USDJPY", "NVDA", "AAPL", "AMD", "TSLA", "MSFT", "SPY", "QQQ", "META"]
STRATEGIES = ["Breakout", "Pullback", "Reversal", "Momentum", "Range"]
REGIMES = ["trending_up", "trending_down", "ranging", "volatile"]
SESSIONS = ["asia", "london", "newyork"]
_JARGON = (
    "breakout retest support resistance volume spike earnings guidance gap fade trend pullback squeeze range "
    "liquidity sweep news inflation rates dollar yields momentum divergence reversal chop open close auction "
    "margin demand supply inventory buyback downgrade upgrade patient chased early late hesitated scaled"
)
JARGON = _JARGON.split()
YEARS = 3


def rare_word(number):
    return "zq" + "".join("bcdfghjklmnpqrtvwx"[int(digit)] for digit in f"{number:05}")


def words(rng, count):
    """Jargon that most pages share, and a long tail of words that few do."""
    return " ".join(rng.choice(JARGON) if rng.random() < 0.7 else rare_word(rng.randrange(4000)) for _ in range(count))


def question(rng):
    return {
        "symbol": rng.choice(SYMBOLS),
        "strategy_name": rng.choice(STRATEGIES),
        "context_regime": rng.choice(REGIMES),
        "market_context": words(rng, 8),
    }


def trade(rng, when=None):
    """Arguments that every remember_trade takes."""
    r, side = round(rng.gauss(0.1, 1.3), 2), rng.choice([1, -1])
    return question(rng) | {
        "direction": "long" if side > 0 else "short",
        "entry_price": 100.0,
        "exit_price": round(100 + side * r, 2),
        "pnl": round(100 * r, 2),
        "pnl_r": r,
        "lot_size": 100,
        "confidence": round(rng.random(), 2),
        "reflection": words(rng, 12),
        **({"timestamp": when.isoformat()} if when else {}),
    }


def history(rng, count):
    """Spread over the last three years, so a larger journal also has fuller months."""
    now = datetime.now(UTC).replace(microsecond=0)
    step = timedelta(seconds=YEARS * 365 * 86400 // count)
    return [trade(rng, now - step * (count - n)) for n in range(count)]


def note(rng, number, length=300):
    paragraphs = [words(rng, 50) + "." for _ in range(length // 50)]
    return f"# Note {number}\n\nSee [[Note {rng.randrange(number + 1)}]].\n\n" + "\n\n".join(paragraphs) + "\n"


def sheet(file, rng, count, prefix="t"):
    names = {"strategy_name": "strategy", "context_regime": "regime", "market_context": "context"}
    names |= {"lot_size": "quantity", "timestamp": "closed"}
    rows = []
    for number, given in enumerate(history(rng, count)):
        row = {"id": f"{prefix}{number}"} | {names.get(name, name): value for name, value in given.items()}
        opened = datetime.fromisoformat(row["closed"]) - timedelta(minutes=rng.randrange(1, 240))
        rows.append(row | {"opened": opened.isoformat(), "session": rng.choice(SESSIONS), "rsi": rng.randrange(15, 85)})
    with Path(file).open("w", newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return file


def started(root):
    journal = Journal(root)
    journal.call("journal_init", currency="USD", timezone="UTC", starting_equity=1_000_000)
    return journal


@contextlib.contextmanager
def filled(rng, size):
    """A journal of so many trades, with two sources the size of a 10-K."""
    with tempfile.TemporaryDirectory() as folder, started(Path(folder, "journal")) as journal:
        journal.call("import_trades", path=sheet(Path(folder, "history.csv"), rng, size))
        for number in range(2):
            journal.call("write_page", path=f"raw/filings/10k-{number}.md", content=note(rng, 0, 100_000))
        yield journal


def seeded(seed):
    return random.Random(seed)
