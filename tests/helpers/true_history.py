"""A trader with a true history, who imports it with every mistake, and a check of the journal after each step.

What the journal should hold is worked out here, from the imports that are in it, with none of the product's code.
"""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from import_support import load, pages, trade_files
from support import files

from journal_skill import Journal, JournalError

POINTS = {"NQH6": 20, "ESH6": 50, "YMH6": 5}
HELD_OVERNIGHT, TOLD = "NQH6", "YMH6"
ZONE, WRONG_ZONE = "Europe/Athens", "Europe/Berlin"
ACCOUNT, WRONG_ACCOUNT = "Main", "Mian"
KINDS = ("broker", "fills", "fills with ids", "trades", "late cancellations")
"""In the last, a file may cancel a fill that it does not have. That shows nothing of its account or its clock."""
HEADERS = {
    "broker": "Symbol,DateTime,Quantity,TradePrice,IBCommission,Multiplier,Buy/Sell,TradeID,OrigTradeID",
    "fills": "symbol,time,side,quantity,price,fees",
    "fills with ids": "symbol,time,side,quantity,price,fees,id",
    "trades": "symbol,direction,opened,closed,quantity,entry_price,exit_price,fees",
}
HEADERS["late cancellations"] = HEADERS["broker"]


@dataclass(frozen=True)
class Fill:
    id: int
    symbol: str
    time: datetime
    size: int
    price: int
    cancelled: datetime | None = None


@dataclass(eq=False)
class Export:
    lines: list[str]
    fills: dict[int, Fill]
    number: int
    last_day: int


@dataclass(eq=False)
class Imported:
    export: Export
    account: str
    zone: str
    commit: str = ""


@dataclass
class Trader:
    j: Journal
    rng: random.Random
    kind: str
    truth: dict[int, Fill] = field(default_factory=dict)
    day: int = 0
    exports: list[Export] = field(default_factory=list)
    imports: list[Imported] = field(default_factory=list)
    told: dict[int, dict] = field(default_factory=dict)
    notes: dict[str, tuple] = field(default_factory=dict)
    counts: Counter = field(default_factory=Counter)
    story: list[str] = field(default_factory=list)

    def step(self):
        weights = {
            self.trade_a_day: 2, self.export: 3, self.import_any: 4, self.correct: 2, self.cancel: 1,
            self.undo: 2, self.note: 2, self.tell: 1, self.retry: 1,
        }  # fmt: skip
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        self.story.append(action.__name__)
        action()
        self.counts["steps"] += 1
        self.check()

    # What happens at the broker.

    def trade_a_day(self):
        self.day += 1
        rng, time = self.rng, self._midnight(self.day) + timedelta(hours=9)
        for symbol in (TOLD, *rng.sample([HELD_OVERNIGHT, "ESH6"], rng.randint(1, 2)), "ESH6"):
            size, price = rng.choice([-2, -1, 1, 2]), 20_000 + 300 * len(self.truth)
            legs = [(size, price), (-size, price + rng.choice([-60, -30, 40, 70]))]
            for size, price in legs[: 1 if symbol == HELD_OVERNIGHT and self.kind != "trades" else 2]:
                time += timedelta(minutes=rng.randint(1, 50), seconds=rng.randint(1, 7))
                id = len(self.truth) + 1
                self.truth[id] = Fill(id, symbol, time, size, price)

    def correct(self):
        fill = self.rng.choice(list(self.truth.values()))
        if not fill.cancelled:
            self._change(replace(fill, price=fill.price + 1))

    def cancel(self):
        fills = [fill for fill in self.truth.values() if fill.symbol == HELD_OVERNIGHT and not fill.cancelled]
        if fills and "TradeID" in HEADERS[self.kind]:
            self._change(replace(self.rng.choice(fills), cancelled=self._midnight(self.day) + timedelta(hours=15)))

    def _change(self, fill):
        """Of two files that end on one day, only the order of their imports shows which is newer."""
        self.truth[fill.id] = fill
        self.exports = [export for export in self.exports if export.last_day < self.day]

    def export(self):
        since = self._midnight(self.rng.randint(max(1, self.day - 3), self.day))
        while self.kind == "broker" and any(f.time < since <= (f.cancelled or f.time) for f in self.truth.values()):
            since -= timedelta(days=1)
        fills = {id: fill for id, fill in self.truth.items() if (fill.cancelled or fill.time) >= since}
        lines = [HEADERS[self.kind], *self._rows(list(fills.values()), since)]
        if all(lines != export.lines for export in self.exports):
            self.counts["files"] += 1
            self.exports.append(Export(lines, fills, self.counts["files"], self.day))
            if self.rng.random() < 0.7:
                self._import(self.exports[-1])

    def _rows(self, fills, since):
        if self.kind == "trades":
            for one, other in zip(fills[::2], fills[1::2], strict=True):
                side = "long" if one.size > 0 else "short"
                yield f"{one.symbol},{side},{one.time},{other.time},{abs(one.size)},{one.price},{other.price},2"
            return
        for f in fills:
            side = "BUY" if f.size > 0 else "SELL"
            if "TradeID" not in HEADERS[self.kind]:
                yield f"{f.symbol},{f.time},{side},{abs(f.size)},{f.price},1" + f",{f.id}" * ("ids" in self.kind)
                continue
            if f.time >= since:
                yield f"{f.symbol},{f.time},{f.size},{f.price},-1,{POINTS[f.symbol]},{side},{f.id},"
            if f.cancelled:
                ids = f"{9000 + f.id},{f.id}"
                yield f"{f.symbol},{f.cancelled},{-f.size},{f.price},1,{POINTS[f.symbol]},{side} (Ca.),{ids}"

    def _midnight(self, day):
        return datetime(2026, 1, 12) + timedelta(days=day)

    # What the trader does.

    def import_any(self):
        if self.exports:
            self._import(self.rng.choice(self.exports))

    def _import(self, export):
        slips = 0 if self.kind == "late cancellations" else 0.2
        account = WRONG_ACCOUNT if self.rng.random() < slips else ACCOUNT
        made = Imported(export, account, WRONG_ZONE if self.rng.random() < slips else ZONE)
        options, before = {"account": made.account, "timezone": made.zone}, files(self.j.root)
        self.story.append(f"file {export.number} {sorted(export.fills)} {options}")
        try:
            reply = load(self.j, *export.lines, **options)
        except JournalError as error:
            assert "treat_as" in error.message and files(self.j.root) == before, error.message
            assert self._is_doubtful(made), f"an ordinary file was refused: {error.message}"
            self.counts["refusals"] += 1
            if account == WRONG_ACCOUNT or self._is_outdated(export):
                return
            self.story.append("as a correction")
            reply = load(self.j, *export.lines, **options, treat_as="correction")
        if reply["committed"]:
            self.imports.append(replace(made, commit=reply["commit"]))
            self.counts["imports"] += 1
        else:
            assert self._expected([*self.imports, made]) == self._expected(self.imports)

    def _is_doubtful(self, made):
        known = {fill.id: (fill, account) for fill, account, _ in self._known(self.imports)}
        return any(
            known.get(id, (fill, made.account)) != (fill, made.account) for id, fill in made.export.fills.items()
        )

    def _is_outdated(self, export):
        newer = [made.export for made in self.imports if made.export.number > export.number]
        return any(other.fills.get(id, fill) != fill for other in newer for id, fill in export.fills.items())

    def undo(self):
        if self.imports:
            made = self.imports.pop(self.rng.randrange(len(self.imports)))
            self.story.append(f"of file {made.export.number} {made.account} {made.zone}")
            self.j.call("undo", commit=made.commit)
            self.counts["undos"] += 1

    def note(self):
        if found := pages(self.j):
            page, word = self.rng.choice(found), f"thought{len(self.notes)}x"
            self.j.call("remember_trade", trade_id=page["id"], reflection=word)
            self.notes[word] = _which(page)
            self.story.append(f"{word} {_which(page)}")

    def tell(self):
        """Of a trade that no file has brought yet."""
        entry = [fill for fill in self.truth.values() if fill.symbol == TOLD][-2]
        exit, day = self.truth[entry.id + 1], entry.time.date().isoformat()
        if (
            entry.id not in self.told
            and all(place[:2] != (TOLD, day) for place in self.notes.values())
            and all(fill.id != entry.id for fill, _, _ in self._known(self.imports))
        ):
            at = [fill.time.replace(tzinfo=ZoneInfo(ZONE)).isoformat() for fill in (entry, exit)]
            self.told[entry.id] = {
                "symbol": TOLD, "direction": "long" if entry.size > 0 else "short", "lot_size": abs(entry.size),
                "entry_price": entry.price, "exit_price": exit.price, "entry_timestamp": at[0], "timestamp": at[1],
                "reflection": f"told{entry.id}x",
            }  # fmt: skip
            self.j.call("remember_trade", **self.told[entry.id])
            self.notes[f"told{entry.id}x"] = TOLD, day, entry.time.second

    def retry(self):
        if self.told:
            said = self.rng.choice(list(self.told.values()))
            self.j.call("remember_trade", **said | {"reflection": f"{said['reflection']}."})

    # What the journal should hold.

    def _known(self, imports):
        """Each fill as the newest file has it. Files with fills in common have the account and zone given last."""
        groups = []
        for made in imports:
            joined = [ids for ids, _ in groups if ids & made.export.fills.keys()]
            groups = [group for group in groups if group[0] not in joined]
            groups.append((set(made.export.fills).union(*joined), made))
        newest = {}
        for made in sorted(imports, key=lambda made: made.export.number):
            newest |= made.export.fills
        return [(newest[id], made.account, made.zone) for ids, made in groups for id in sorted(ids)]

    def _expected(self, imports):
        known = sorted(self._known(imports), key=lambda each: each[0].time)
        trades, positions = [], {}
        for fill, account, zone in (each for each in known if not each[0].cancelled):
            left = fill.size
            while left:
                start = {"at": fill.time.replace(tzinfo=ZoneInfo(zone)), "long": left > 0, "held": 0, "cash": 0}
                trade = positions.setdefault((fill.symbol, account), start)
                size = -trade["held"] if trade["held"] * (trade["held"] + left) < 0 else left
                trade["held"] += size
                trade["cash"] -= size * fill.price * POINTS[fill.symbol] + size / fill.size
                left -= size
                if not trade["held"]:
                    del positions[fill.symbol, account]
                    trades.append((fill.symbol, account, trade["at"].timestamp(), trade["long"], trade["cash"]))
        trades += [(*place, trade["at"].timestamp(), trade["long"], None) for place, trade in positions.items()]
        for id in self.told.keys() - {fill.id for fill, _, _ in known}:
            said, size = self.told[id], self.truth[id].size
            pnl = (said["exit_price"] - said["entry_price"]) * size * POINTS[TOLD]
            trades.append((TOLD, None, datetime.fromisoformat(said["entry_timestamp"]).timestamp(), size > 0, pnl))
        return Counter((*trade[:4], None if trade[4] is None else round(trade[4], 2)) for trade in trades)

    def check(self):
        found, expected = pages(self.j), self._expected(self.imports)
        held = _figures(found)
        assert held == expected, "\n".join([*self.story, f"extra {held - expected}", f"lacks {expected - held}"])
        texts = [file.read_text("utf-8") for file in trade_files(self.j)]
        for word, place in self.notes.items():
            assert sum(word in text for text in texts) == 1, "\n".join([*self.story, f"{word} is lost"])
            if place[0] != HELD_OVERNIGHT:  # whose fills make other trades as files come and go
                strayed = [page for page in found if (_which(page) == place) != (word in page["body"])]
                assert not strayed, "\n".join([*self.story, f"{word} is not on its trade"])

    def check_against_clean_import(self, root):
        """Of each account's fills as they are now known, one file for each zone."""
        known = sorted((each for each in self._known(self.imports) if not each[0].cancelled), key=lambda e: e[0].id)
        with Journal(root) as clean:
            for said in self.told.values():
                clean.call("remember_trade", **said)
            for account, zone in sorted({each[1:] for each in known}):
                fills = [each[0] for each in known if each[1:] == (account, zone)]
                lines = HEADERS[self.kind], *self._rows(fills, datetime.min)
                load(clean, *lines, account=account, timezone=zone)
            assert _figures(pages(clean)) == _figures(pages(self.j))


def _which(page):
    opened = datetime.fromisoformat(page["opened"])
    return (
        page["symbol"],
        opened.date().isoformat(),
        opened.second if page["symbol"] == TOLD else opened.strftime("%M%S"),
    )


def _figures(found):
    def one(page):
        opened = datetime.fromisoformat(page["opened"])
        at = (opened if opened.tzinfo else opened.replace(tzinfo=ZoneInfo("UTC"))).timestamp()
        pnl = round(float(page["pnl"]), 2) if "pnl" in page else None
        return page["symbol"], page.get("account"), at, page["direction"] == "long", pnl

    return Counter(map(one, found))


def run(folder, seed, steps):
    """The counts of what was done."""
    with Journal(folder / "journal") as j:
        j.call("journal_init")
        trader = Trader(j, random.Random(seed), KINDS[seed % len(KINDS)])
        trader.trade_a_day()
        for _ in range(steps):
            trader.step()
        trader.check_against_clean_import(folder / "clean")
    return trader.counts
