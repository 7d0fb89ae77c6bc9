"""Trades made in memory, for the statistics that need hundreds of them."""

from datetime import timedelta
from decimal import Decimal

from support import NOW

from journal_skill.analytics.table.books import Books
from journal_skill.analytics.table.finances import Finances
from journal_skill.model.rates import Rates
from journal_skill.model.row import to_row
from journal_skill.model.settings import Settings
from journal_skill.model.trade import PROPERTIES, Trade
from journal_skill.store.pages.page import compose


def ticket(n, r, opened, minutes=30, quantity=100, stop=True, **more):
    """A long from 100 with its stop at 99, which makes `r` for each share."""
    given = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "exit_price": round(100 + r, 4)}
    given |= {"quantity": quantity, "multiplier": 1, "stop_price": 99 if stop else None} | more
    known = {
        k: Decimal(str(v)) if PROPERTIES[k] is Decimal else v
        for k, v in given.items()
        if k in PROPERTIES and v is not None
    }
    extra = {name: str(value) for name, value in given.items() if name not in PROPERTIES}
    closed = opened + timedelta(minutes=minutes)
    return Trade(id=f"t{n}", status="closed", opened=opened, closed=closed, extra=extra, **known)


def record(trades):
    return record_of_rows(to_row(trade, f"journal/trades/{trade.id}.md", Settings()) for trade in trades)


def record_of_rows(rows):
    books = Books(Finances(Settings(), [], Rates({}, [], lambda *_: None)))
    books.update([row.encoded() for row in rows])
    return books.record()


def daily(results, **columns):
    """One trade a day, up to yesterday. Each column is one value, or a list with one for each trade."""
    return [
        ticket(
            n,
            r,
            NOW - timedelta(days=len(results) - n),
            **{name: values[n] if isinstance(values, list) else values for name, values in columns.items()},
        )
        for n, r in enumerate(results)
    ]


def two_to_one(rng, mean):
    return round(rng.gamma(9, 2 / 9), 2) if rng.random() < (mean + 1) / 3 else -1


def london_and_asia():
    """14 wins of 14 in London, and 1 of 10 in Asia."""
    sessions = ["london", "asia"] * 10 + ["london"] * 4
    return daily([1 if s == "london" or n == 9 else -1 for n, s in enumerate(sessions)], session=sessions)


def file_in(j, trades):
    """Write them as pages, as someone might by hand."""
    j.call("journal_init")
    (folder := j.root / "journal/trades").mkdir(exist_ok=True)
    for trade in trades:
        known = {name: value for name in PROPERTIES if (value := getattr(trade, name))}
        known |= {name: known[name].isoformat() for name in ("opened", "closed")}
        (folder / f"{trade.id}.md").write_text(compose({"type": "trade", **known, **trade.extra}, ""))
