"""The currency that the journal had when a trade's page was written, for a page that names none."""

import os
import sqlite3
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from ...model.names import safe_name
from ...model.settings import Settings
from ...model.trade import Trade
from ..git import history
from ..git.command import Git
from ..git.history import Change
from ..pages.page import parse
from ..paths import SETTINGS

WHILE_BLANK = Settings().base_currency


class _Era(NamedTuple):
    """A time in which settings.md had a currency that it has no longer."""

    currency: str
    """Empty while the setting was blank."""
    ended: datetime


class FormerCurrency:
    """Changing the setting must not turn dollars into yen. Filling in a blank one says what the trades were in all
    along, unless a contract's own prices gave the result."""

    def __init__(self, git: Git, db: sqlite3.Connection, settings: Settings) -> None:
        self._git, self._db, self._present = git, db, settings.base_currency
        self._arrivals: dict[str, Change] = {}
        self._arrivals_by: str | None = None

    def of(self, trade: Trade, path: str) -> str | None:
        """None where the page has its own currency, or follows the setting."""
        if trade.currency or not trade.has_money or not self._eras:
            return None
        in_dollars = trade.multiplier is not None and trade.instrument.currency == WHILE_BLANK
        if not (in_dollars or any(era.currency for era in self._eras)):
            return None
        stated = self._setting_when_written(trade, path)
        if stated == "":
            stated = WHILE_BLANK if in_dollars else next((era.currency for era in self._eras if era.currency), None)
        return None if stated == self._present else stated

    def _setting_when_written(self, trade: Trade, path: str) -> str | None:
        """An edit of the setting may have been committed long after it was made."""
        if (arrival := self._arrival(f"{safe_name(trade.id)}.md") or self._arrival(os.path.basename(path))) is None:
            written = history.modified(self._git, path)
            return next((era.currency for era in self._eras if written < era.ended), None)
        stated = self._stated_at(arrival.commit)
        ended = [era.ended for era in self._eras if era.currency == stated]
        if stated == self._present or not ended or arrival.time <= ended[-1]:
            return stated
        return next((era.currency for era in self._eras if arrival.time <= era.ended), None)

    def _arrival(self, name: str) -> Change | None:
        """The first commit of a page with this file name, in whichever folder."""
        if name not in self._arrivals and (head := self._git.read("HEAD")) and head[0] != self._arrivals_by:
            span = f"{self._arrivals_by}..HEAD" if self._arrivals_by else "HEAD"
            for change in reversed(history.log(self._git, ["journal"], span)):
                for file in change.files:
                    self._arrivals.setdefault(os.path.basename(file), change)
            self._arrivals_by = head[0]
        return self._arrivals.get(name)

    @cached_property
    def _eras(self) -> list[_Era]:
        """Oldest first. Most journals have none, and the index remembers that, so that git is asked once."""
        if not os.path.isfile(os.path.join(self._git.root, SETTINGS)):
            return []
        state = f"{self._present} {history.modified(self._git, SETTINGS)}"
        if self._db.execute("SELECT 1 FROM one_currency WHERE settings = ?", (state,)).fetchone():
            return []
        eras = list(self._read_eras())
        if all((era.currency or WHILE_BLANK) == self._present for era in eras):
            self._db.execute("REPLACE INTO one_currency(rowid, settings) VALUES (1, ?)", (state,))
            return []
        return eras

    def _read_eras(self) -> Iterator[_Era]:
        before = None
        for change in reversed(history.log(self._git, [SETTINGS])):
            stated = self._stated_at(change.commit)
            if before is not None and stated != before:
                yield _Era(before, change.time)
            before = stated
        if before is not None and before != self._present:
            yield _Era(before, history.edited_at(self._git, [SETTINGS], history.END_OF_TIME))

    def _stated_at(self, commit: str) -> str:
        content = history.content_at(self._git, commit, SETTINGS) or b""
        return parse(content.decode(errors="replace")).get("currency").upper()
