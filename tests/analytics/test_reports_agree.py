"""For any period and account, every report gives what the history's own arithmetic gives."""

import random
from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest
from books import calendar_days, performance
from currency_converter import CurrencyConverter

ZONES = ("America/New_York", "Europe/Berlin", "Asia/Tokyo", "UTC", "Australia/Sydney", "America/Los_Angeles")
ACCOUNTS = ("Cash", "Prop")
FIRST, DAYS = date(2026, 3, 2), 30  # both continents change their clocks
SINGLES = (("KO", 1, "USD"), ("SAP", 1, "EUR"), ("MNQM6", 2, "USD"), ("FDXS", 1, "EUR"), ("SOLUSDT", 1, "USDT"))


class Amount(NamedTuple):
    account: str
    day: date
    currency: str
    value: float
    kind: str = "exit"


@cache
def converter():
    return CurrencyConverter(fallback_on_missing_rate=True, fallback_on_missing_rate_method="last_known")


class History:
    """It tells a journal of random trades, and keeps its own list of what each exit made."""

    def __init__(self, j, seed):
        self.j, self.rng, self.amounts, self.closes = j, random.Random(seed), [], []
        self.zone, self.home = ZoneInfo(ZONES[seed % len(ZONES)]), ("USD", "EUR")[seed // 2 % 2]
        j.call("journal_init", currency=self.home, timezone=str(self.zone))
        for name in ACCOUNTS:
            page = f"---\ntype: account\naccount: {name}\nstarting_equity: 50000\n---\n"
            j.call("write_page", path=f"journal/accounts/{name}.md", content=page)
        for number in range(24):
            start = datetime.combine(FIRST, time(), UTC) + timedelta(
                hours=27 * number, seconds=self.rng.randrange(1, 80_000)
            )
            self.rng.choice((self.scaled, self.scaled, self.spread, self.cash))(number, start)

    def day(self, moment, symbol=""):
        if symbol.startswith("MNQ"):
            return (moment.astimezone(ZoneInfo("America/New_York")) + timedelta(hours=6)).date()
        return moment.astimezone(self.zone).date()

    def scaled(self, number, start):
        """Sold in up to three parts, perhaps not wholly, and perhaps copied to the other account."""
        (symbol, point, currency), rng = self.rng.choice(SINGLES), self.rng
        parts = [(start + timedelta(hours=14 * n + 1), rng.randint(90, 110)) for n in range(rng.randint(1, 3))]
        size = len(parts) + (rng.random() < 0.25)
        for account in rng.sample(ACCOUNTS, rng.randint(1, 2)):
            fills = [(start, "buy", size, 100, 0.5 * size), *((at, "sell", 1, price, 0.25) for at, price in parts)]
            self.tell(f"{number}-{account}", symbol, account, currency, fills)
            self.amounts += [
                Amount(account, self.day(at, symbol), currency, (p - 100) * point - 0.75) for at, p in parts
            ]
            self.closes += [(account, self.day(parts[-1][0], symbol))] * (size == len(parts))

    def spread(self, number, start):
        """Its legs may be closed on different days."""
        account, ends = self.rng.choice(ACCOUNTS), []
        for strike, sides, sign in ((100, ("sell", "buy"), -1), (95, ("buy", "sell"), 1)):
            ends.append(end := start + timedelta(hours=self.rng.choice((2, 30))))
            price = self.rng.randint(1, 9)
            fills = [(start, sides[0], 1, 5, 0), (end, sides[1], 1, price, 0)]
            self.tell(f"{number}-{strike}", f"XYZ260619P{strike:05}000", account, "USD", fills)
            self.amounts.append(Amount(account, self.day(end), "USD", sign * 100 * (price - 5)))
        self.closes.append((account, self.day(max(ends))))

    def cash(self, _, at):
        account, kind = self.rng.choice(ACCOUNTS), self.rng.choice(("transfer", "dividend"))
        amount, currency = self.rng.randint(1, 900), self.rng.choice(("USD", "EUR"))
        self.j.call("record_transfer", amount=amount, timestamp=at, account=account, currency=currency, kind=kind)
        self.amounts.append(Amount(account, self.day(at), currency, amount, kind))

    def tell(self, id, symbol, account, currency, fills):
        listed = [dict(zip(("time", "side", "quantity", "price", "fees"), fill, strict=True)) for fill in fills]
        self.j.call("remember_trade", trade_id=id, symbol=symbol, account=account, currency=currency, fills=listed)

    def within(self, first, last, account, *kinds):
        return [a for a in self.amounts if first <= a.day <= last and account in (None, a.account) and a.kind in kinds]

    def net(self, amounts):
        return sum(converter().convert(a.value, a.currency[:3], self.home, a.day) for a in amounts)


def by_currency(amounts):
    totals = defaultdict(float)
    for amount in amounts:
        totals[amount.currency] += amount.value
    return pytest.approx(dict(totals), abs=1e-6)


def to_the_cent(value, roundings=1):
    return pytest.approx(value, abs=0.00501 * roundings)


@pytest.mark.parametrize("seed", range(6))
def test_every_report_agrees_with_the_history(j, seed):
    history = History(j, seed)
    rng = history.rng
    for _ in range(12):
        first, last = sorted(FIRST + timedelta(rng.randrange(DAYS)) for _ in range(2))
        check_period(history, first, last, rng.choice((None, *ACCOUNTS)))
    for day in rng.sample(sorted({amount.day for amount in history.amounts}), 6):
        check_day(history, day, rng.choice((None, *ACCOUNTS)))


def check_period(history, first, last, account):
    j, asked = history.j, {"since": first, "until": last, "account": account}
    exits = history.within(first, last, account, "exit")
    closed = sum(first <= day <= last and account in (None, name) for name, day in history.closes)
    report, listed = performance(j, group_by="day", **asked), j.call("list_trades", limit=100, **asked)
    for reply in (report, listed):
        assert (reply["totals"], reply["net"]) == (by_currency(exits), to_the_cent(history.net(exits)))
    assert report["total_closed_trades"] == listed["total"] == closed
    assert report["income"] == by_currency(history.within(first, last, account, "dividend"))
    rows = [*listed["trades"], *listed.get("partial_exits", [])]
    shown = [Amount("", first, row["currency"], row.get("pnl_in_period", row.get("pnl"))) for row in rows]
    assert report["totals"] == by_currency(shown)
    for day, group in report["groups"].items():
        that_day = [amount for amount in exits if str(amount.day) == day]
        assert group.get("net", group["total_pnl"]) == to_the_cent(history.net(that_day))
    for currency, total in report["totals"].items():
        days = [calendar_days(j, month, currency=currency, **asked) for month in ("2026-03", "2026-04")]
        assert sum(made for month in days for made in month.values()) == pytest.approx(total)
    before, after = (j.call("get_agent_state", account=account, as_of=day) for day in (first - timedelta(1), last))
    moved = history.net(history.within(first, last, account, "exit", "dividend", "transfer"))
    assert after["current_equity"] - before["current_equity"] == to_the_cent(moved, 2)
    curve = j.call("get_equity_curve", **asked)
    assert [curve["opening"], *curve["values"]][-1] - curve["opening"] == to_the_cent(moved, 2)


def check_day(history, day, account):
    j, exits = history.j, history.within(day, day, account, "exit")
    review, state = j.call("reflect", date=day, account=account), j.call("get_agent_state", account=account, as_of=day)
    assert (review["totals"], review["net"]) == (by_currency(exits), to_the_cent(history.net(exits)))
    assert state["pnl_today"] == to_the_cent(history.net(exits))
    lost = max(-state["pnl_today"], 0) / (state["current_equity"] - state["pnl_today"])
    assert state["limits"]["max_daily_loss_pct"]["used"] == to_the_cent(100 * lost)
