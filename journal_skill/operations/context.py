"""What an operation has to work with."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Any, TypeVar

from ..model.account import Account, is_backtest
from ..model.errors import JournalError
from ..model.settings import Settings
from ..model.values import parse_end, parse_time
from ..store.pages import account_page, open_positions
from ..store.store import Changes, Store
from ..store.writing.writer import Saved
from .book import Book

if TYPE_CHECKING:
    from ..analytics.performance.equity import Equity
    from ..analytics.table.record import Record
    from ..analytics.table.trades import Trades

T = TypeVar("T")
Progress = Callable[[str, int, int], None]
MOST_NAMED = 20


class Errand(Exception):
    """Slow work that an operation needs. `Journal` does it with no lock held, then runs the operation again."""

    def __init__(self, work: Callable[[], object], now: datetime) -> None:
        self.work, self.now = work, now


@dataclass
class Context:
    store: Store
    book: Book
    now: datetime
    progress: Progress
    fetched: tuple[Any, ...] = ()
    """What the errand brought back, once it has been run."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """By path, why a page that would have counted in this answer was left out."""
    doubtful: dict[str, str] | None = None
    """By path, why the figures of a trade that did count cannot all be true. Of the first record asked for."""
    backtests: str = ""
    """What this answer did with simulated trades."""

    @property
    def settings(self) -> Settings:
        return self.store.settings

    @property
    def zone(self) -> tzinfo:
        return self.settings.zone

    def time(self, text: str, name: str) -> datetime:
        return parse_time(text, self.zone, name)

    def moment(self, as_of: str | None) -> datetime:
        """The time that an answer is given at, on the journal's clock."""
        return (parse_end(as_of, self.zone, "as_of") if as_of else self.now).astimezone(self.zone)

    def clock_text(self, seconds: float | None) -> str | None:
        """A time from a row, for a reply."""
        return None if seconds is None else datetime.fromtimestamp(seconds, self.zone).isoformat(timespec="seconds")

    def record(self, account: str | None = None, as_of: str | None = None) -> "Record":
        """The trades, without backtests unless one is named. The reply then names pages that could not be counted."""
        until = self.moment(as_of).timestamp()
        index = self.store.index
        record = self.book.record(index, account, until if as_of else math.inf)
        broken = "SELECT path, problem FROM files INDEXED BY problems WHERE problem IS NOT NULL AND type = 'trade'"
        self.unreadable |= dict(index.rows(broken))
        for id, paths in self.book.copies.items():
            self.unreadable |= dict.fromkeys(paths, f"another page has the id {id}. Delete one, or change its id.")
        if self.doubtful is None:
            doubted = record.trades.memo("doubted", lambda: _doubted(record.trades))
            self.doubtful = {row["_path"]: row["_doubt"] for row in doubted if row["_at"] <= record.until}
        if account and is_backtest(account):
            self.backtests = f"The trades of {account} are simulated."
        elif not account and (names := self.book.backtests):
            self.backtests = f"Backtests are left out. To see one, give account: {', '.join(names[-5:])}."
        return record

    def everything(self) -> "Trades":
        """Backtests too: for the names in use, and never for figures."""
        self.book.record(self.store.index, None, math.inf)
        return self.book.everything.trades

    def accounts(self) -> list[Account]:
        found = []
        for listed in self.store.index.under(account_page.FOLDER):
            page = self.store.index.page(listed.path)
            try:
                if page.problem:
                    self.unreadable[listed.path] = page.problem
                elif page.get("type") == "account":
                    found.append(account_page.read(page, listed.path, self.zone))
            except JournalError as error:
                self.unreadable[listed.path] = error.message
        return found

    def equity(self, account: str | None = None, as_of: str | None = None) -> "Equity | None":
        """None where no starting equity is known."""
        from ..analytics.performance.equity import equity, funding

        accounts = tuple(found for found in self.accounts() if account or not is_backtest(found.name))
        record, everything = self.record(account, as_of), self.book.record(self.store.index, None, math.inf)

        def compute() -> "Equity | None":
            funds = funding(everything, accounts, self.settings, account)
            return funds and equity(record, funds)

        return record.closed.memo(("equity", accounts, self.settings.starting_equity), compute)

    def find(self, name: str) -> str:
        """The file that a path or a link names."""
        target = name.strip().removeprefix("[[").removesuffix("]]").partition("|")[0].partition("#")[0]
        path = self.store.inside(name)
        if self.store.is_file(path):
            return path
        if found := self.store.index.resolve(target.replace("\\", "/")):
            return found
        raise JournalError("not_found", f"There is no page {name}. Find it with search or list_pages.")

    def errand(self, work: Callable[[], T]) -> T:
        """The result of a network call, which is made once however often the operation is run. An operation
        has at most one, and `work` must not touch the journal."""
        if not self.fetched:
            raise Errand(work, self.now)
        result: T = self.fetched[0]
        return result

    def commit(self, message: str, changes: Changes) -> Saved:
        """Write the changes, and the list of open positions if they alter it, as one commit."""
        changes = {**changes, **open_positions.refreshed(self.store, changes)}
        return self.store.commit(message, changes, self.now)

    def left_out(self) -> dict[str, Any]:
        reply: dict[str, Any] = {"backtests": self.backtests} if self.backtests else {}
        for name, pages in (("unreadable", self.unreadable), ("doubtful", self.doubtful or {})):
            if pages:
                reply[name] = [{"path": path, "why": why} for path, why in sorted(pages.items())[:MOST_NAMED]]
            if len(pages) > MOST_NAMED:
                reply[f"{name}_total"] = len(pages)
        return reply


def _doubted(trades: "Trades") -> list[dict[str, Any]]:
    return [trades.row(index) for index in (trades.number("_doubted") == 1).nonzero()[0]]
