"""What an operation has to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Any, TypeVar

from ..model.account import Account, is_backtest
from ..model.errors import JournalError
from ..model.settings import Settings
from ..model.trading_day import NEVER, Cutoff
from ..model.values import parse_end, parse_time
from ..store.pages import open_positions, price_page
from ..store.store import Changes, Store
from ..store.writing.writer import Saved
from .accounts.guard import refuse_loosening
from .bookkeeper import Bookkeeper

if TYPE_CHECKING:
    from ..analytics.prices.prices import Prices
    from ..analytics.table.finances import Finances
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
    bookkeeper: Bookkeeper
    now: datetime
    progress: Progress
    fetched: tuple[Any, ...] = ()
    """What the errand brought back, once it has been run."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """By path, why a page that would have counted in this answer was left out."""
    doubtful: dict[str, str] | None = None
    """By path, why the figures of a trade that did count cannot all be true. Of the first record asked for."""
    rests_on: set[str] = field(default_factory=set)
    """The settings and theses under which this call records new trades. Edits by hand to them are committed first."""
    backtests: str = ""
    """What this answer did with simulated trades."""
    by_agent: bool = False
    """Whether the caller is an agent, which may not loosen a limit."""
    revision: str | None = None
    """Of the journal that the caller was looking at, if a write is to go in only over that."""
    renamed: dict[str, str] = field(default_factory=dict)
    """By its folded name, what an account is called after this call's commit."""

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

    def cutoff(self, as_of: str | None) -> Cutoff:
        """The moment that an answer is given at. A bare date is the end of that trading day."""
        return Cutoff.at_end_of(as_of, self.zone, "as_of") if as_of else Cutoff(self.now.timestamp())

    def finances(self) -> "Finances":
        found = self.bookkeeper.finances()
        self.unreadable |= self.bookkeeper.unreadable
        return found

    def accounts(self) -> Sequence[Account]:
        return self.finances().accounts

    def record(self, account: str | None = None, as_of: str | None = None) -> "Record":
        """The trades, without backtests unless one is named. The reply then names pages that could not be counted."""
        books = self.bookkeeper.books()
        record = books.record(account, self.cutoff(as_of) if as_of else NEVER)
        self.unreadable |= self.bookkeeper.uncounted()
        if self.doubtful is None:
            doubted = record.pages.memo("doubted", lambda: record.pages[record.pages.doubt.known].rows())
            self.doubtful = {row.path: row.doubt or "" for row in doubted if row.time <= record.until.time}
        if account and is_backtest(account):
            self.backtests = f"The trades of {account} are simulated."
        elif not account and books.backtests:
            self.backtests = f"Backtests are left out. To see one, give account: {', '.join(books.backtests[-5:])}."
        return record

    @property
    def has_prices(self) -> bool:
        """Quick to ask, and it loads nothing."""
        return self.store.index.has_type(price_page.TYPE)

    def prices(self, as_of: str | None = None) -> "Prices":
        """The bars that had closed by then. The reply then names files that could not be read."""
        return self.bookkeeper.shelf.prices(self.cutoff(as_of), self.unreadable)

    def prices_if_any(self, as_of: str | None = None) -> "Prices | None":
        return self.prices(as_of) if self.has_prices else None

    def everything(self) -> "Trades":
        """Every page, backtests too: for the names in use, and never for figures."""
        return self.bookkeeper.books().everything.pages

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
        if self.revision is not None and self.revision != self.store.revision():
            raise JournalError("stale", "The journal has changed since you read it. Read it again, then retry.")
        if self.by_agent:
            refuse_loosening(self.store, self.bookkeeper, changes, self.now, self.renamed)
        changes = {**changes, **open_positions.refreshed(self.store, changes)}
        return self.store.commit(message, changes, self.now, self.rests_on)

    def left_out(self) -> dict[str, Any]:
        reply: dict[str, Any] = {"backtests": self.backtests} if self.backtests else {}
        unreadable = self.unreadable | self.store.strays()
        for name, pages in (("unreadable", unreadable), ("doubtful", self.doubtful or {})):
            if pages:
                reply[name] = [{"path": path, "why": why} for path, why in sorted(pages.items())[:MOST_NAMED]]
            if len(pages) > MOST_NAMED:
                reply[f"{name}_total"] = len(pages)
        return reply
