"""The trader's record as it stood at one moment."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import orjson

from ...model.row import Row
from .columns import Floats, Ledger
from .trades import Trades


class Record:
    """With `until` (Unix seconds), later trades do not exist and those that closed later are still open."""

    def __init__(self, trades: Trades, until: float = np.inf) -> None:
        self.trades = trades
        """All of them, whatever `until` is. Statistics read `closed`, `open`, `holds` or `decisions`."""
        self.until = until

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Record":
        ledger = Ledger()
        ledger.update([orjson.dumps(row) for row in rows])
        return cls(Trades(ledger, ledger.order))

    def as_of(self, until: float) -> "Record":
        return Record(self.trades, until) if until < self.until else self

    def where(self, **wanted: str | None) -> "Record":
        trades = self.trades.where(**wanted)
        return self if trades is self.trades else Record(trades, self.until)

    @cached_property
    def closed(self) -> Trades:
        """In the order of their closes. Each has `_won`; `pnl` and `pnl_r` may be unknown."""
        trades = self.trades
        return trades[trades.matches("status", "closed") & (trades.number("_at") <= self.until)]

    @cached_property
    def open(self) -> Trades:
        trades = self.trades
        later = trades.matches("status", "closed") & (trades.number("_at") > self.until)
        found = trades[(trades.matches("status", "open") | later) & (trades.number("_began") <= self.until)]
        return found[np.argsort(found.number("_began"), kind="stable")].undecided()

    @cached_property
    def holds(self) -> Trades:
        """Decisions not to trade."""
        trades = self.trades
        return trades[trades.matches("status", "hold") & (trades.number("_at") <= self.until)]

    @cached_property
    def decisions(self) -> Trades:
        """Closed, open and holds together, in the order of their entries and without outcomes."""
        made = self.trades[self.trades.number("_began") <= self.until]
        return made[np.argsort(made.number("_began"), kind="stable")].undecided()

    @property
    def held(self) -> Floats:
        """For each open trade, the quantity that is still held."""
        return self._partial[0]

    @property
    def realised(self) -> Floats:
        """For each open trade, the net of its partial exits."""
        return self._partial[1]

    @cached_property
    def _partial(self) -> tuple[Floats, Floats]:
        held, realised = self.open.number("quantity").copy(), np.zeros(len(self.open))
        for index in np.flatnonzero(self.open.number("_stepped") == 1):
            for time, quantity, net in self.open.row(index)["_steps"]:
                if time <= self.until:
                    held[index], realised[index] = quantity, net
        return held, realised
