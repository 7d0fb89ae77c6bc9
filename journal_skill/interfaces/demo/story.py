"""Some months in the life of the simulated trader's journal."""

import csv
import io
import os
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from ...journal import Journal
from ...model.errors import invalid
from ...operations.context import Progress
from ...operations.registry import Reply
from ...store.pages.page import compose
from ...store.paths import INDEX, SCHEMA
from . import market
from .chart import chart
from .trader import EQUITY, FEES, RISK, Idea, Trader

ZONE = ZoneInfo("America/New_York")
UNAIDED_WEEKS, WEEKS = 20, 28
SYMBOL = "ACMEX"
THESIS, TICKER = "journal/theses/acmex-backlog", f"journal/tickers/{SYMBOL}"
MISJUDGED, WRONG_THESIS = "BRYNT", "journal/theses/brynt-margins"
BANNER = "> [!warning] Simulated\n> Every trade, company and source in this journal is invented, by `journal demo`."


@dataclass(frozen=True)
class Demo:
    root: Path
    open_trade: str
    """The id of the open position, which has a thesis that was revised after its entry, and a chart."""
    reviewed: datetime
    """From then on, the trader asked check_trade and did as it said."""
    ideas: list[Idea]
    """What the trader wanted to do after that."""


def build(
    folder: str | os.PathLike[str],
    *,
    now: datetime | None = None,
    seed: int = 0,
    progress: Progress = lambda what, done, total: None,
) -> Demo:
    """Make the demo journal in a missing or empty folder. Its history ends on the last Friday before `now`."""
    root = Path(folder).expanduser().resolve()
    if root.is_file() or (root.is_dir() and any(root.iterdir())):
        raise invalid(f"{root} is not empty, and the demo's trades are simulated. Name a new folder, or none.")
    if outer := next((p for p in root.parents if (p / SCHEMA).is_file() and (p / "journal").is_dir()), None):
        raise invalid(f"{root} is inside the journal {outer}. Name a folder outside it with --root.")
    story = Story(root, _trading_days(now or datetime.now(UTC)), Trader(seed), progress)
    with story.journal:
        return story.tell()


def _trading_days(now: datetime) -> list[datetime]:
    """Whole weeks, so that the same trades fall on the same weekdays whenever the demo is run."""
    today = datetime.combine(now.astimezone(ZONE).date(), time(9), ZONE)
    monday = today - timedelta(days=(today.weekday() - 5) % 7 + 5, weeks=WEEKS - 1)
    return [monday + timedelta(weeks=week, days=day) for week in range(WEEKS) for day in range(5)]


class Story:
    def __init__(self, root: Path, days: list[datetime], trader: Trader, progress: Progress) -> None:
        self.days, self.trader, self.progress = days, trader, progress
        self.now = days[0]
        self.fills: dict[str, list[tuple[datetime, float]]] = {SYMBOL: [], MISJUDGED: []}
        """What the bars of these symbols must pass through."""
        self.journal = Journal(root, clock=lambda: self.now)

    def tell(self) -> Demo:
        unaided, advised = self.days[: 5 * UNAIDED_WEEKS], self.days[5 * UNAIDED_WEEKS : -2]
        self.call("journal_init", currency="USD", timezone=ZONE.key, starting_equity=EQUITY)
        self.call("edit_page", path=INDEX, old="# Index\n", new=f"# Index\n\n{BANNER}\n")
        history = list(self.trader.ideas(unaided[:10]))
        self.hold_through_earnings(unaided[10], unaided[11])
        history += self.trader.ideas(unaided[12:])
        self.now = reviewed = unaided[-1].replace(hour=18)
        self.import_sheet(history)
        self.review()
        ideas = list(self.trader.ideas(advised))
        for idea in (idea for idea in (*history, *ideas) if idea.setup["symbol"] in self.fills):
            self.fills[idea.setup["symbol"]] += [
                (idea.opened, idea.setup["entry_price"]),
                (idea.closed, idea.exit_price),
            ]
        self.write_wrong_thesis()
        self.trade_as_advised(ideas)
        self.write_thesis(self.days[-2])
        opened = self.open_position(self.days[-2])
        self.file_contradiction(self.days[-1])
        self.now = self.days[-1].replace(hour=18)
        self.file_bars()
        self.call("reflect", period="week")
        return Demo(self.journal.root, opened, reviewed, ideas)

    def call(self, name: str, /, **arguments: Any) -> Reply:
        self.progress("Simulating a trader", (self.now - self.days[0]).days, WEEKS * 7)
        return self.journal.call(name, **arguments)

    def import_sheet(self, ideas: list[Idea]) -> None:
        rows, sheet = [idea.row() for idea in ideas], io.StringIO()
        csv.writer(sheet).writerows([rows[0], *(row.values() for row in rows)])
        self.call("import_content", name="simulated-trades.csv", content=sheet.getvalue())

    def review(self) -> None:
        """The trader applies the adjustment for the worst pattern, and leaves the others for the reader."""
        worst = sorted(self.call("find_patterns")["findings"], key=lambda finding: finding["effect"])[:1]
        for adjustment in self.call("reflect", period="week")["adjustments"]:
            if adjustment["where"] in [finding["where"] for finding in worst]:
                self.call("review_adjustments", id=adjustment["id"], status="applied")

    def trade_as_advised(self, ideas: list[Idea]) -> None:
        for idea in ideas:
            self.now = idea.opened
            if shares := int(idea.shares * self.call("check_trade", **idea.setup)["size_multiplier"]):
                self.now = idea.closed
                self.call("remember_trade", **idea.taken(shares))

    def hold_through_earnings(self, day: datetime, next_day: datetime) -> None:
        self.now = day.replace(hour=15, minute=30)
        entry, stop, trade_id = self.buy("Breakout", "Breaking out the day before earnings", "Too strong to wait.")
        self.now = next_day.replace(minute=31)
        gapped_to = round(entry - 4 * (entry - stop), 2)
        self.fills[SYMBOL] += [(day.replace(hour=15, minute=59), entry), (self.now, gapped_to)]
        self.call(
            "remember_trade",
            trade_id=trade_id,
            exit_price=gapped_to,
            fees=FEES,
            reflection="Held through earnings; gapped past the stop.",
        )
        self.call("edit_page", path=INDEX, section="Lessons", new="- A stop is no protection against an earnings gap.")

    def write_thesis(self, day: datetime) -> None:
        self.now = day
        text = "Order backlog rose 31% to a record. The company raises its revenue guidance for the year by 8%."
        filing = self.file("filings", "8k", "Acmex Robotics 8-K: record backlog", text)
        body = (
            f"# {SYMBOL}: the backlog outlasts the estimates\n\nAbout [[{TICKER}|{SYMBOL}]].\n\n"
            "## Claim\n\nEstimates lag the backlog, and will be raised within two quarters.\n\n"
            f"## Evidence for\n\n- {day.date()}: Backlog up 31%, guidance up 8% ([[{filing}|the 8-K]]).\n\n"
            "## Evidence against\n\n## Wrong if\n\nThe backlog shrinks in any quarter.\n\n## Contradictions\n"
        )
        stated = {"type": "thesis", "symbol": SYMBOL, "direction": "long", "status": "active", "conviction": "high"}
        self.call("write_page", path=THESIS, content=compose(stated | {"tags": ["simulated"]}, body))
        self.call("edit_page", path=TICKER, section="Facts", new=f"- {day.date()}: Record backlog ([[{filing}]]).")
        self.call("edit_page", path=TICKER, section="Theses", new=f"- [[{THESIS}]]")
        self.call("edit_page", path=INDEX, section="Theses", new=f"- [[{THESIS}|{SYMBOL}]]: estimates lag the backlog.")
        self.call(
            "edit_page", path=INDEX, section="Watchlist", new=f"- [[{TICKER}|{SYMBOL}]]: watch for cancellations."
        )
        self.call("log", kind="ingest", message=f"Filed [[{filing}]], and started [[{THESIS}]]")

    def write_wrong_thesis(self) -> None:
        """The story knows where the price will end, and the trader is made to bet on the other way."""
        fills = sorted(self.fills[MISJUDGED])
        then, last = [price for time, price in fills if time < self.now][-1], fills[-1][1]
        direction, margins, side = ("long", "widen", "below") if last < then else ("short", "shrink", "above")
        body = (
            f"# {MISJUDGED}: margins will {margins}\n\n## Claim\n\nThe new plant will {margins} margins, and the price "
            f"will follow.\n\n## Wrong if\n\nThe next report shows the opposite.\n"
        )
        stated = {
            "type": "thesis",
            "symbol": MISJUDGED,
            "direction": direction,
            "status": "active",
            "conviction": "high",
            f"wrong_{side}": round((then + last) / 2, 2),
        }
        self.call("write_page", path=WRONG_THESIS, content=compose(stated | {"tags": ["simulated"]}, body))
        self.call("edit_page", path=INDEX, section="Theses", new=f"- [[{WRONG_THESIS}|{MISJUDGED}]]: the new plant.")

    def file_bars(self) -> None:
        """The bars show that the thesis has passed the level that it named, and the trader gives the verdict."""
        self.fills[SYMBOL].append((self.now.replace(hour=15, minute=59), 0.985 * self.trader.closes[SYMBOL][-1]))
        for seed, (symbol, fills) in enumerate(self.fills.items()):
            content = market.bars(self.days, fills, seed)
            self.call("import_price_content", name=f"simulated-{symbol}.csv", content=content, symbol=symbol)
        why = " ".join(look["why"] for look in self.call("review_theses", symbol=MISJUDGED)["needs_a_look"])
        ended = {"status": "invalidated", "verdict": "wrong"}
        self.call("edit_page", path=WRONG_THESIS, section="Evidence against", new=why, properties=ended)

    def open_position(self, day: datetime) -> str:
        self.now = day.replace(hour=11)
        _, stop, trade_id = self.buy("Pullback", "First pullback after the 8-K", "The backlog is not in the price yet.")
        filed = f"raw/media/{day.date()}-acmex-chart.svg"
        self.call("write_page", path=filed, content=chart(SYMBOL, self.trader.closes[SYMBOL][-45:], stop))
        page = self.call("get_trade_reflection", trade_id=trade_id)["path"]
        self.call("edit_page", path=page, section="Chart", new=f"![[{filed}]]")
        return trade_id

    def file_contradiction(self, day: datetime) -> None:
        self.now = day
        text = "Two distributors say that a fifth of the backlog is double ordering, and expect cancellations."
        article = self.file("research", "channel-checks", "Channel checks cast doubt on the Acmex backlog", text)
        against = f"- {day.date()}: A fifth of the backlog may be double ordering ([[{article}|channel checks]])."
        self.call("edit_page", path=THESIS, section="Evidence against", new=against)
        doubt = f"The 8-K counts every order as firm, and [[{article}|the checks]] do not. Two distributors are few."
        self.call("edit_page", path=THESIS, section="Contradictions", new=doubt, properties={"conviction": "medium"})
        self.call("log", kind="ingest", message=f"Filed [[{article}]], which weakens [[{THESIS}]]")
        self.call(
            "create_trading_plan",
            trigger_type="market_condition",
            trigger_condition={"symbol": SYMBOL, "direction": "long"},
            planned_action={"type": "reduce_size", "factor": 0.5},
            reasoning="Half size until the next report shows whether the backlog is real.",
        )

    def file(self, folder: str, name: str, title: str, text: str) -> str:
        path = f"raw/{folder}/{self.now.date()}-acmex-{name}"
        stated = {"type": "source", "symbol": SYMBOL, "published": str(self.now.date()), "tags": ["simulated"]}
        self.call("write_page", path=path, content=compose(stated, f"# {title} (simulated)\n\n{text}\n"))
        return path

    def buy(self, strategy: str, context: str, reasoning: str) -> tuple[float, float, str]:
        """The entry, the stop and the trade's id."""
        entry = self.trader.closes[SYMBOL][-1]
        stop = round(entry * 0.97, 2)
        self.fills[SYMBOL].append((self.now, entry))
        reply = self.call(
            "store_trade_memory",
            symbol=SYMBOL,
            direction="long",
            strategy_name=strategy,
            entry_price=entry,
            stop_price=stop,
            lot_size=int(RISK / (entry - stop)),
            multiplier=1,
            context_regime="trending",
            market_context=context,
            reasoning=reasoning,
            tags=["simulated"],
        )
        return entry, stop, reply["memory_id"]
