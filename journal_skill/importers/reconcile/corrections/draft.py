"""The log of imports while one more is being added to it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from ....model.errors import JournalError
from ....model.imports.imported import Import, ImportLog, LoggedItem, Origin, Part, symbol_of, time_of
from ....model.statement import Execution, Item
from ....model.trade import Trade


@dataclass
class Findings:
    """What the trader should hear of."""

    moved: list[tuple[Origin, str | None]] = field(default_factory=list)
    """Files, as they were, with the account that they are now in."""
    reclocked: list[tuple[Origin, Origin]] = field(default_factory=list)
    """Files, each with the one whose clock it is now read on."""
    corrected: list[Item] = field(default_factory=list)
    cancelled: list[Item] = field(default_factory=list)
    removed: list[Item] = field(default_factory=list)
    outdated: list[Item] = field(default_factory=list)
    """The file's rows that a newer file has corrected or taken out."""
    void: list[Item] = field(default_factory=list)
    """The file's fills that another has cancelled."""
    absent: list[Item] = field(default_factory=list)
    """Rows that the file might have had, and that stay."""
    cut: list[Item] = field(default_factory=list)
    """Rows at the start or the end of an earlier version of the sheet. They stay too."""


class Draft:
    def __init__(self, log: ImportLog, importing: Import, *, asks: bool) -> None:
        self.log, self.treat_as, self.synced, self.asks = log, importing.treat_as, importing.synced, asks
        self.origins, self.said = dict(log.origins), dict(log.said)
        self.findings = Findings()
        self.spoken_of: set[str] = set()
        """The keys that this import has accounted for."""
        self._change = ImportLog()

    def change(self) -> ImportLog:
        log = self.log
        return replace(
            self._change,
            origins={part: origin for part, origin in self.origins.items() if origin != log.origins.get(part)},
            said={part: keys for part, keys in self.said.items() if keys != log.said.get(part)},
            retired=log.origins.keys() - self.origins.keys(),
        )

    def known(self) -> list[LoggedItem]:
        """The entries that are loaded, and not yet accounted for."""
        gone = self._change.dropped | self.spoken_of
        entries = {entry.key: entry for entry in self.log.in_order(self.log.entries)} | self._change.entries
        return [entry for key, entry in entries.items() if key not in gone] if gone else list(entries.values())

    def in_account(self, origin: Origin) -> list[LoggedItem]:
        """With the rows that this very file had before, wherever they are now."""
        account, its_own = origin.folded_account, set(self._keys_of(origin))
        return [
            entry
            for entry in self.known()
            if entry.origin.account == origin.account or entry.origin.folded_account == account or entry.key in its_own
        ]

    def get(self, keys: Iterable[str]) -> list[LoggedItem]:
        keys = list(keys)
        self.log.load(keys)
        found = (self._change.entries.get(key) or self.log.entries.get(key) for key in keys)
        return [entry for entry in found if entry and entry.key not in self._change.dropped]

    def loaded(self, keys: Iterable[str]) -> Iterable[str]:
        return filter({*self.log.entries, *self._change.entries}.__contains__, keys)

    def rows_of(self, origins: Iterable[Origin]) -> list[LoggedItem]:
        return self.get(dict.fromkeys(key for origin in origins for key in self._keys_of(origin)))

    def _keys_of(self, origin: Origin) -> Sequence[str]:
        """The log still has what a file said under an account that it has since been moved from."""
        return self.said.get(origin.part, ()) if origin.part in self.origins else ()

    def put(self, entry: LoggedItem) -> None:
        self._change.entries[entry.key] = entry

    def drop(self, key: str) -> None:
        self._change.entries.pop(key, None)
        self._change.dropped.add(key)

    def files_with(self, keys: set[str]) -> list[Origin]:
        """Those that have any of these rows, in the order in which they came."""
        return [o for part, o in self.origins.items() if keys and not keys.isdisjoint(self.said.get(part, ()))]

    def overlapping(self, files: Iterable[Origin], follows: Callable[[Origin], bool]) -> list[Origin]:
        """These files, and all that are joined to them by rows in common."""
        found: dict[Part, Origin] = {}
        while files := [file for file in files if file.part not in found]:
            found |= {file.part: file for file in files}
            keys = {key for file in files for key in self.said.get(file.part, ())}
            files = filter(follows, self.files_with(keys))
        return list(found.values())

    def span(self, file: Origin) -> tuple[datetime, datetime] | None:
        """Earlier versions did not log where a file ends."""
        if file.start and file.end:
            return file.start, file.end
        times = [time_of(entry.item) for entry in self.rows_of([file])]
        return (min(times), max(times)) if times else None

    def answer(self, question: str, *, likely: bool = False) -> bool:
        """Whether it is a correction. `likely` decides for a sync, which cannot be asked."""
        if self.treat_as:
            return self.treat_as == "correction"
        if self.asks and not self.synced:
            raise JournalError("ambiguous", f"{question} Nothing was changed.", {"treat_as": None, "account": None})
        return likely and self.synced


def in_words(item: Item) -> str:
    """Enough to find the row by."""
    symbol, when = (symbol_of(item) or "")[:40], f"{time_of(item):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if isinstance(item, Execution):
        return f"{item.fill.side} {item.fill.quantity:f} {symbol} at {item.fill.price:f} on {when}"
    if isinstance(item, Trade):
        prices = " to ".join(f"{price:f}" for price in (item.entry_price, item.exit_price) if price is not None)
        return " ".join(filter(None, (symbol, item.direction, prices, "on", when)))
    return " ".join(filter(None, (f"{item.amount:f}", symbol, "on", when)))
