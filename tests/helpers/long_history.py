"""A trader with weeks of history, who exports parts of it in any order, and a record of all that the journal does."""

import random
from datetime import UTC, datetime, timedelta

from import_support import load, trade_files

from journal_skill import Journal, JournalError

NOW = datetime(2026, 6, 1, tzinfo=UTC)
SYMBOLS = ("AAPL", "AMD", "NQH6", "NQM6")
HEADERS = {
    "fills": "symbol,time,side,quantity,price,id,effect,currency",
    "trades": "symbol,opened,direction,quantity,entry_price,id,closed,exit_price",
}


class Story:
    def __init__(self, j, seed):
        self.j, self.rng = j, random.Random(seed)
        self.kinds = (["fills"], ["trades"], ["fills"], ["fills", "trades"])[seed % 4]
        self.ids, self.odd = self.rng.random() < 0.5, self.rng.choice([0, 0.15])
        self.time, self.trades, self.commits, self.told = datetime(2026, 1, 5, 9), [], [], []

    def trade(self):
        """A few are left open, closed twice over, or in another currency."""
        rng = self.rng
        self.time += timedelta(hours=rng.choice([1, 2, 20, 70]), seconds=rng.randrange(1, 600))
        size, price = rng.choice([-2, 1, 2, 3]), 100 + 7 * len(self.trades)
        self.trades.append({
            "id": len(self.trades), "symbol": rng.choice(SYMBOLS), "size": size, "price": price,
            "opened": self.time, "closed": self.time + timedelta(minutes=rng.choice([5, 30, 30, 3000])),
            "exit": price + rng.choice([-3, 2]),
            "sold": rng.choice([1, 2, 4]) if rng.random() < self.odd else abs(size),
            "effect": "close" if rng.random() < 2 * self.odd else "",
            "currency": "EUR" if rng.random() < self.odd / 4 else "USD",
        })  # fmt: skip

    def rows(self, kind, trades):
        for t in trades:
            id, long = t["id"] + 1 if self.ids else "", t["size"] > 0
            start = f"{t['symbol']},{t['opened']},{'buy' if long else 'sell'},{abs(t['size'])},{t['price']},{id}"
            if kind == "trades":
                yield f"{start},{t['closed']},{t['exit']}"
            else:
                yield f"{start},,{t['currency']}"
                sale = f"{t['symbol']},{t['closed']},{'sell' if long else 'buy'},{t['sold']},{t['exit']}"
                yield f"{sale},{id and id + 5000},{t['effect']},{t['currency']}"

    def export(self, first, last=None):
        rng, kind = self.rng, self.rng.choice(self.kinds)
        chosen = [t for t in self.trades[max(first, 0) : last] if rng.random() > 0.03] or self.trades[-1:]
        lines = [HEADERS[kind], *sorted(self.rows(kind, chosen), key=lambda row: row.split(",")[1])]
        options = {"name": rng.choice(["trades.csv", f"{len(self.told)}.csv"]), "dry_run": rng.random() < 0.1}
        options |= {"account": rng.choice(["Main"] * 9 + ["Other"]), "timezone": rng.choice(["UTC"] * 19 + ["UTC+2"])}
        reply = self.attempt(load, self.j, *lines, **options)
        if "treat_as" in str(reply):
            reply = self.attempt(load, self.j, *lines, **options, treat_as=rng.choice(["correction", "new"]))
        if isinstance(reply, dict) and reply["commit"]:
            self.commits.append(reply["commit"])

    def go_on(self):
        for _ in range(new := self.rng.randint(1, 5)):
            self.trade()
        if self.rng.random() < 0.3:
            self.tell(self.trades[-1])
        self.export(len(self.trades) - new - self.rng.choice([0, 0, 2, 6]))

    def tell(self, t):
        prices = {"entry_price": t["price"], "exit_price": t["exit"], "lot_size": abs(t["size"])}
        times = {"entry_timestamp": t["opened"].isoformat(), "timestamp": t["closed"].isoformat()}
        side = "long" if t["size"] > 0 else "short"
        said = {"trade_id": f"told-{t['id']}", "symbol": t["symbol"], "direction": side, **prices, **times}
        self.attempt(self.j.call, "remember_trade", **said)

    def correct(self):
        at = self.rng.randrange(len(self.trades))
        wrong, days = self.trades[at], timedelta(days=self.rng.choice([1, 9]))
        moved = {"opened": wrong["opened"] - days, "closed": wrong["closed"] - days}
        wrong |= self.rng.choice([{"price": wrong["price"] + 1}, {"symbol": "MSFT"}, {"size": 5}, moved, {}])
        self.export(at - self.rng.randint(0, 2), at + self.rng.randint(1, 3))

    def note(self):
        if files := sorted(trade_files(self.j)):
            with self.rng.choice(files[-8:]).open("a") as page:
                page.write("\nA thought.\n")

    def delete(self):
        if files := sorted(trade_files(self.j)):
            self.rng.choice(files[-8:]).unlink()

    def undo(self):
        if len(self.commits) > 1:
            commit = self.commits.pop(self.rng.randrange(max(len(self.commits) - 3, 1), len(self.commits)))
            self.attempt(self.j.call, "undo", commit=commit)

    def attempt(self, call, *given, **named):
        try:
            reply = call(*given, **named)
        except JournalError as error:
            reply = error.message
        files = {file.name: file.read_text("utf-8") for file in (self.j.root / "journal").rglob("*.*")}
        self.told.append((reply | {"commit": None} if isinstance(reply, dict) else reply, files))
        return reply


def told(folder, seed, steps):
    """Each reply, with the pages and the log as it left them."""
    with Journal(folder / "journal", clock=lambda: NOW) as j:
        j.call("journal_init", timezone=("UTC", "America/New_York")[seed % 3 == 0])
        story = Story(j, seed)
        for _ in range(30):
            story.trade()
        story.export(story.rng.choice([0, 4]))
        for _ in range(steps):
            story.rng.choices([story.go_on, story.correct, story.note, story.delete, story.undo], [8, 3, 3, 1, 3])[0]()
    return story.told
