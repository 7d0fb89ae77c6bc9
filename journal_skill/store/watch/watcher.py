"""Which files have changed.

The system's notices say where to look, at a cost that does not grow with the journal. Whenever they leave a doubt,
the signatures are compared: those of one folder, or of all.
"""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator

from .choice import notices_for
from .files import UNSURE, Files, Listing, folder_of, listed_as

BURST = 50
"""When others have changed more files than this, the system may be too busy to tell of them in order."""
LEAST_PATIENCE, MOST_PATIENCE = 0.001, 0.1
"""Between these seconds, a proof is awaited for as long as comparing took."""


class Watcher:
    def __init__(self, root: str, salt: int, *, listens: bool) -> None:
        """`salt` stands for whatever besides a file's bytes decides how it is read."""
        self._files = Files(root, salt)
        self._notices = notices_for(root) if listens else None
        self._files.every_edit_is_told = bool(self._notices and self._notices.exact)
        self._known: dict[str, Listing] = {}
        """By folder."""
        self._in_step = False
        self._written: set[str] = set()
        self._patience = MOST_PATIENCE

    def close(self) -> None:
        notices, self._notices, self._files.every_edit_is_told = self._notices, None, False
        if notices:
            notices.close()

    def signature(self, path: str) -> int | None:
        """None for what is gone."""
        found = self._files.signature(path)
        return found if found is None or self._is_known(path) or self._files.is_spelled_so(path) else None

    def changed(self, indexed: Callable[[], dict[str, int]]) -> set[str]:
        """Paths that may differ since the last call, or from what `indexed` says the index has."""
        in_step, self._in_step = self._in_step, False  # a failure half way loses notices
        named = self._notices.take(self._patience) if self._notices else None
        found: set[str] = set()
        if named is None or not in_step or not self._follow(named, found):
            found |= self._compare(indexed()) | set(filter(self._is_known, named or ()))
        self._in_step, self._written = True, set()
        return found

    @contextlib.contextmanager
    def own_write(self, paths: Iterable[str]) -> Iterator[None]:
        """What this process writes needs no notice, and raises no doubt."""
        written = {path for path in paths if listed_as(path) == path} if self._notices else set()
        self._written |= written
        touched = self._known.keys() & map(folder_of, written)
        calm = touched - self._restless(touched) if self._doubts_order else set()
        yield
        for folder in calm:
            self._known[folder].stamp = self._files.stamp(folder)

    @property
    def _doubts_order(self) -> bool:
        return bool(self._notices and not self._notices.in_order)

    def _follow(self, named: set[str], found: set[str]) -> bool:
        """Add to `found` what the notices lead to. False where only comparing everything can tell."""
        if any(not path or f"{path}/" in self._known for path in named):  # a folder has moved, or gone
            return False
        if self._doubts_order and len(named - self._written) > BURST:
            return False
        unexplained: set[str] = set()
        for path in named | self._written:
            (found if self._take_by_name(path) else unexplained).add(path)
        doubted = set(map(self._nearest_folder, unexplained))
        if self._doubts_order:  # a late notice cannot hide that a file was made, replaced or deleted
            doubted |= self._restless(self._known)
        listed = all(self._list_again(folder, found) for folder in doubted)
        return listed and all(folder_of(path) in self._known for path in unexplained)

    def _take_by_name(self, path: str) -> bool:
        """False unless it is, or was, a plain file that its folder lists under this very name."""
        listing = self._known.get(folder_of(path))
        if listing is None or f"{path}/" in listing.signatures:
            return False
        if not (path in listing.signatures or path in self._written or self._files.every_edit_is_told):
            return False
        if (signature := self._files.signature(path)) is not None:
            listing.signatures[path] = signature
        elif self._files.exists(path):
            return False
        else:
            listing.signatures.pop(path, None)
        return True

    def _list_again(self, folder: str, found: set[str]) -> bool:
        """False if it has lost a folder."""
        before = self._known[folder]
        now = self._known[folder] = self._listing(folder)
        found |= _differing(before.signatures, now.signatures) | _unsure(now.signatures)
        added = self._scan(now.folders - before.folders)
        self._known |= added
        found.update(_signatures(added))
        return before.folders <= now.folders

    def _compare(self, indexed: dict[str, int]) -> set[str]:
        """Another process may have indexed a change that this one has yet to hear of, so both are compared with."""
        start, before = time.monotonic(), [indexed, _signatures(self._known)] if self._known else [indexed]
        self._known = self._scan([""])
        now = _signatures(self._known)
        self._patience = min(max(time.monotonic() - start, LEAST_PATIENCE), MOST_PATIENCE)
        return _unsure(now).union(*(_differing(old, now) for old in before))

    def _scan(self, tops: Iterable[str]) -> dict[str, Listing]:
        found, waiting = {}, list(tops)
        while waiting:
            folder = waiting.pop()
            found[folder] = self._listing(folder)
            waiting += found[folder].folders
        return found

    def _listing(self, folder: str) -> Listing:
        try:
            if self._notices:
                self._notices.add_folder(folder)
        except OSError:  # no watches are left
            self.close()
        return self._files.listing(folder)

    def _restless(self, folders: Iterable[str]) -> set[str]:
        """Those in which a name has come or gone since they were listed."""
        return {folder for folder in folders if self._files.stamp(folder) != self._known[folder].stamp}

    def _nearest_folder(self, path: str) -> str:
        folder = folder_of(path)
        return folder if folder in self._known else self._nearest_folder(folder)

    def _is_known(self, path: str) -> bool:
        return (listing := self._known.get(folder_of(path))) is not None and path in listing.signatures


def _signatures(listings: dict[str, Listing]) -> dict[str, int]:
    found: dict[str, int] = {}
    for listing in listings.values():
        found |= listing.signatures
    return found


def _differing(old: dict[str, int], new: dict[str, int]) -> set[str]:
    return set() if old == new else {path for path, _ in old.items() ^ new.items()}


def _unsure(signatures: dict[str, int]) -> set[str]:
    return {path for path, signature in signatures.items() if signature == UNSURE}
