"""Whether work follows the change: 20 trades imported into a small and a large journal, and a replay of each.

python benchmarks/speed/changes.py [--sizes 5000 50000] [--seed 0]
"""

import csv
from datetime import UTC, datetime, timedelta

import data

NEW = 20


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
        self.time = datetime.now(UTC).replace(microsecond=0) - timedelta(days=365 * data.YEARS)

    def export(self, new, repeated=0):
        for _ in range(new):
            self.time += self.STEP
            closed = self.time + timedelta(seconds=self.rng.randrange(60, 1500))
            self.trades.append(self.kind(self.rng, len(self.trades), self.time.isoformat(), closed.isoformat()))
        rows = [row for trade in self.trades[-new - repeated :] for row in trade]
        with (file := self.folder / f"to-{len(self.trades)}.csv").open("w", newline="") as out:
            writer = csv.DictWriter(out, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return str(file)
