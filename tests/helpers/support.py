"""What many tests need."""

import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from journal_skill import JournalError

NOW = datetime(2026, 6, 1, 15, tzinfo=UTC)


class Clock:
    def __init__(self):
        self.now = NOW

    def __call__(self):
        return self.now

    def advance(self, **by):
        self.now += timedelta(**by)


def git(root, *arguments):
    identity = ["-c", "user.name=Trader", "-c", "user.email=trader@example.com"]
    done = subprocess.run(["git", *identity, *arguments], cwd=root, capture_output=True, text=True, check=True)
    return done.stdout.strip()


def files(root):
    """Every visible file's bytes."""
    found = (path for path in root.rglob("*") if path.is_file())
    return {p: p.read_bytes() for p in found if not p.relative_to(root).parts[0].startswith(".")}


def refused(j, name, /, **arguments):
    """The error of a call that must fail and change nothing."""
    before = files(j.root)
    with pytest.raises(JournalError) as caught:
        j.call(name, **arguments)
    assert files(j.root) == before
    return caught.value


def trade(j, pnl, days_ago=1, **more):
    """Record a closed NVDA long of 100 shares from 100, which makes `pnl`."""
    arguments = {
        "symbol": "NVDA",
        "direction": "long",
        "strategy_name": "Breakout",
        "entry_price": 100,
        "exit_price": round(100 + pnl / 100, 6),
        "lot_size": 100,
        "pnl": pnl,
        "timestamp": (NOW - timedelta(days=days_ago)).isoformat(),
    }
    return j.call("remember_trade", **arguments | more)
