"""Which thesis each trade rested on, and how that thesis stood at the entry."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...analytics.table.labels import Ints
from ...analytics.table.trades import Trades
from ...model.instruments.instrument import instrument, names_sought
from ...model.names import fold, safe_name
from ...model.theses.thesis import Thesis
from ...store.git import history
from ...store.pages import links
from ...store.store import Store
from ...store.theses.thesis_lives import Life
from ..trades import find_thesis

NONE = -1


class Attribution:
    """As in `get_trade_reflection`: the thesis that a trade links to, or else the one that was live and about its
    symbol when it was entered. A thesis is given by its place in `lives`."""

    def __init__(self, store: Store, lives: Sequence[Life], trades: Trades) -> None:
        """`trades` are all that will be asked about."""
        self._store, self.lives, self._trades = store, lives, trades
        self._by_name = {name: n for n, life in enumerate(lives) for name in life.names[:-1]}
        self._by_name |= {life.path: n for n, life in enumerate(lives)}
        self._sole: dict[tuple[object, ...], int] = {}

    def of(self, trades: Trades) -> Ints:
        """For each trade its thesis, or NONE."""
        labels = trades.labels("thesis")
        linked = [*map(self._reached, labels.names), None]
        found = np.array([NONE if life is None else life for life in linked], np.intp)[labels.codes]
        unlinked = np.array([life is None for life in linked])[labels.codes] & ~np.isnan(trades.opened)
        for code in np.unique(trades.symbol.codes[unlinked]).tolist():
            symbol = trades.symbol.names[code]
            if candidates := sorted({n for key in _keys(symbol) for n in self._by_subject.get(key, ())}):
                for index in np.flatnonzero(unlinked & (trades.symbol.codes == code)).tolist():
                    found[index] = self._live_about(symbol, candidates, trades, index)
        return found

    def at_entry(self, life: int, trades: Trades, index: int) -> Thesis | None:
        """None where the entry time is not known, or the journal has no version from before it."""
        place = self._version_at_entry(life, trades, index)
        return None if place is None else self.lives[life].versions[place].thesis

    def _version_at_entry(self, life: int, trades: Trades, index: int) -> int | None:
        opened, versions, deleted = trades.opened[index], self.lives[life].versions, self.lives[life].deleted
        if deleted and deleted.timestamp() < opened:
            return None
        for place in reversed(range(len(versions))):
            time, commit = versions[place].time.timestamp(), versions[place].commit
            if time < opened or (time == opened and self._came_first(commit, trades.row(index).path)):
                return place
        return None

    def _live_about(self, symbol: str, candidates: list[int], trades: Trades, index: int) -> int:
        places = [self._version_at_entry(life, trades, index) for life in candidates]
        if (key := (symbol, *places)) not in self._sole:
            then = {self.lives[n].path: (n, at) for n, at in zip(candidates, places, strict=True) if at is not None}
            stated = {path: self.lives[n].versions[at].thesis.properties for path, (n, at) in then.items()}
            about = find_thesis.live_about(stated, symbol)
            self._sole[key] = then[about[0]][0] if len(about) == 1 else NONE
        return self._sole[key]

    def _reached(self, link: str) -> int | None:
        """NONE for a page that is no thesis, and None for a link that reaches nothing."""
        target = find_thesis.target_of(link)
        former = (name for name in self._by_name if links.link_name(name) == links.link_name(target))
        path = self._store.index.resolve(target) or links.resolve(target, "", former)
        return self._by_name.get(path, NONE) if path else None

    def _came_first(self, commit: str | None, trade_path: str) -> bool:
        """Within one second, only the order of the commits can tell."""
        order, recorded = self._commit_order
        return commit in order and order[commit] < recorded.get(trade_path, len(order))

    @cached_property
    def _commit_order(self) -> tuple[dict[str | None, int], dict[str, int]]:
        """The place of each commit, and that of the first of each trade that was entered as a thesis changed."""
        times = [version.time.timestamp() for life in self.lives for version in life.versions]
        tied = [row.path for row in self._trades[np.isin(self._trades.opened, times)].rows()]
        log = history.log(self._store.git, [*self._by_name, *tied])[::-1]
        recorded = {path: n for n, change in reversed(list(enumerate(log))) for path in change.files}
        return {change.commit: n for n, change in enumerate(log)}, recorded

    @cached_property
    def _by_subject(self) -> dict[str, set[int]]:
        """So that a trade is not held against every thesis."""
        found: dict[str, set[int]] = {}
        for n, life in enumerate(self.lives):
            subjects = {name for v in life.versions for name in find_thesis.subjects(life.path, v.thesis.properties)}
            for key in {key for name in subjects for key in _keys(name)}:
                found.setdefault(key, set()).add(n)
        return found


def _keys(symbol: str) -> set[str]:
    """Two symbols that have anything to do with each other share one of these."""
    return {fold(safe_name(symbol)), instrument(symbol).underlying, *names_sought(symbol)}
