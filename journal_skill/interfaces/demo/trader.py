"""A simulated trader in invented stocks, whose true edge is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import Any

EQUITY = 100_000
RISK = 500
FEES = 2
PRICES = {"ACMEX": 84.0, "BRYNT": 132.0, "CORVX": 47.0, "DELPH": 215.0}
EDGE = {
    ("Breakout", "trending"): 0.9,
    ("Breakout", "ranging"): -0.6,
    ("Pullback", "trending"): 0.4,
    ("Pullback", "ranging"): 0.4,
    ("Reversal", "trending"): -0.3,
    ("Reversal", "ranging"): -0.3,
}
"""The expected R of each strategy in each regime. The journal is never told."""
REVENGE_CHANCE, REVENGE_EDGE = 0.25, -0.6
AVERAGE_WIN = 1.6
SETUPS = {
    "Breakout": ("Breaking the morning's range on rising volume", "Clearing last week's extreme after a tight base"),
    "Pullback": ("First pullback to the 20-day average", "Quiet retest of yesterday's level"),
    "Reversal": ("Stretched after three days one way", "Fading the opening gap"),
}
WON = ("Followed the plan.", "Out at the target.", "Patient entry, little heat.")
LOST = ("Stopped out as planned.", "No follow-through.", "Entered before the level had held.")


@dataclass(frozen=True)
class Idea:
    """A trade that the trader wants to take, and how it will end."""

    opened: datetime
    closed: datetime
    setup: dict[str, Any]
    """What is known at entry, as arguments of check_trade."""
    shares: int
    exit_price: float
    reflection: str

    @property
    def pnl(self) -> float:
        """At the trader's own size."""
        move: float = self.exit_price - self.setup["entry_price"]
        return round(move * (1 if self.setup["direction"] == "long" else -1) * self.shares - FEES, 2)

    def row(self) -> dict[str, Any]:
        """As a row of the trader's spreadsheet."""
        setup = {name.removesuffix("_name"): value for name, value in self.setup.items()}
        own: dict[str, Any] = setup.pop("properties")
        result = {"exit_price": self.exit_price, "quantity": self.shares, "fees": FEES, "pnl": self.pnl}
        times = {"opened": self.opened.isoformat(), "closed": self.closed.isoformat()}
        return times | setup | result | own | {"reflection": self.reflection, "tags": "simulated"}

    def taken(self, shares: int) -> dict[str, Any]:
        """As arguments of remember_trade."""
        return self.setup | {
            "entry_timestamp": self.opened,
            "exit_timestamp": self.closed,
            "exit_price": self.exit_price,
            "lot_size": shares,
            "multiplier": 1,
            "fees": FEES,
            "reflection": self.reflection,
            "tags": ["simulated"],
        }


class Trader:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self.closes = {symbol: [price] for symbol, price in PRICES.items()}

    def ideas(self, days: Sequence[datetime]) -> Iterator[Idea]:
        """One or two a day. After a loss, the trader sometimes goes straight back in at twice the size."""
        random = self._random
        for day in days:
            for closes in self.closes.values():
                closes.append(round(closes[-1] * random.lognormvariate(0, 0.015), 2))
            regime = random.choice(("trending", "ranging"))
            for hour in (10, 13)[: random.choice((1, 2, 2))]:
                opened = day.replace(hour=hour, minute=random.randrange(30))
                symbol, strategy = random.choice(list(PRICES)), random.choices(list(SETUPS), (5, 3, 2))[0]
                idea, won = self._idea(opened, symbol, strategy, regime, revenge=False)
                yield idea
                if not won and random.random() < REVENGE_CHANCE:
                    again = idea.closed + timedelta(minutes=random.randint(2, 6))
                    yield self._idea(again, symbol, strategy, regime, revenge=True)[0]

    def _idea(self, opened: datetime, symbol: str, strategy: str, regime: str, *, revenge: bool) -> tuple[Idea, bool]:
        random = self._random
        edge = REVENGE_EDGE if revenge else EDGE[strategy, regime]
        won = random.random() < (1 + edge) / (1 + AVERAGE_WIN)
        r = AVERAGE_WIN * random.uniform(0.5, 1.5) if won else -random.uniform(0.9, 1.1)
        side = random.choice((1, 1, -1))
        entry = round(self.closes[symbol][-1] * random.uniform(0.997, 1.003), 2)
        distance = round(entry * random.uniform(0.01, 0.02), 2)
        setup = {
            "symbol": symbol,
            "strategy_name": strategy,
            "direction": "long" if side > 0 else "short",
            "entry_price": entry,
            "stop_price": round(entry - side * distance, 2),
            "context_regime": regime,
            "rsi": round(random.uniform(30, 70)),
            "market_context": "Straight back in to win back the loss" if revenge else random.choice(SETUPS[strategy]),
            "properties": {"mood": "frustrated" if revenge else random.choice(("calm", "calm", "tired"))},
        }
        closed = opened + timedelta(minutes=random.randint(20, 70))
        shares = int(RISK * (2 if revenge else 1) / distance)
        reflection = random.choice(WON if won else LOST)
        return Idea(opened, closed, setup, shares, round(entry + side * r * distance, 2), reflection), won
