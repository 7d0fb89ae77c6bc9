"""The one door to every operation."""

import contextlib
import copy
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import orjson

from . import operations
from .model.errors import JournalError, invalid
from .operations.bookkeeper import Bookkeeper
from .operations.context import Context, Errand, Progress
from .operations.registry import Operation, Reply
from .store.paths import default_root
from .store.store import Store, Unborn
from .store.writing.atomic_write import Overtaken

ATTEMPTS = 30
STARTED = "There was no journal in this folder, so one was started. If the user has one, it was moved: tell them."


class Journal:
    """Safe to share between threads, and to open in several processes at once.

    `clock` gives the time, with a zone. `progress(what, done, total)` hears of long work. `one_call` spares a
    journal that will be closed after one call from asking the system for notice of changes.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        progress: Progress = lambda what, done, total: None,
        one_call: bool = False,
    ) -> None:
        self._store = Store(os.fspath(default_root() if root is None else root), listens=not one_call)
        self._bookkeeper = Bookkeeper(self._store)
        self._clock, self._progress = clock, progress
        self._turn, self._process = threading.RLock(), os.getpid()
        self._started = False
        """Whether the call in hand has had to create the journal."""
        self._traders: Journal | None = None
        """Of the agent's journal: the trader's own, which it keeps open."""
        self._revision: str | None = None
        weakref.finalize(self, self._store.close)

    @property
    def root(self) -> Path:
        return Path(self._store.root)

    def call(self, name: str, /, **arguments: Any) -> Reply:
        """Run an operation. Returns a dict that is ready for JSON, or raises `JournalError`."""
        operation = operations.find(name)
        given = operation.validate(_plain(arguments))
        try:
            reply = self._attempt(lambda: self._run(operation, given), writes=operation.writes)
        except Errand as errand:
            now, fetched = errand.now, errand.work()
            reply = self._attempt(lambda: self._run(operation, given, now, fetched), writes=operation.writes)
        ready: Reply = orjson.loads(orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY))
        return ready

    def catch_up(self) -> None:
        """Take in the pages that have changed, as the next call would. For a server with time to spare."""

        def run() -> Reply:
            self._bookkeeper.catch_up()
            return {}

        self._attempt(run, writes=False)

    def for_agent(self) -> Self:
        """The same journal as an agent reaches it, which refuses to loosen a limit."""
        agents = copy.copy(self)
        agents._traders = self
        return agents

    def at_revision(self, revision: str) -> Self:
        """The same journal for one call, whose write is refused if `get_revision` would by then give another."""
        guarded = copy.copy(self)
        guarded._revision = revision
        return guarded

    def share(self, remote: str | None = None, *, push: bool = True) -> Reply:
        """Commit the edits by hand, merge what a git remote has, and push. The first address is remembered.

        It is no operation, so that no agent and no web request can send the journal anywhere.
        """
        from .store.sharing.share import share

        def run() -> Reply:
            self._refuse_other_folders()
            self._store.wrote = True  # it reads only under the lock, and must not push twice
            return dict(share(self._store, remote, push, self._clock().replace(microsecond=0)))

        return self._attempt(run, writes=False)

    def remove_source(self, path: str) -> Reply:
        """Delete a source from raw/, and say what history and the remotes still hold. It is no operation either."""
        from .store.remove_source import remove_source

        when = self._clock().replace(microsecond=0)
        return self._attempt(lambda: dict(remove_source(self._store, path, when)), writes=True)

    def close(self) -> None:
        with self._turn:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _attempt(self, run: Callable[[], Reply], *, writes: bool) -> Reply:
        with self._turn:
            try:
                if self._process != os.getpid():
                    self._process = os.getpid()
                    self._store.leave_parent()
                return self._persist(run, writes)
            except OSError as error:
                place = f" ({error.filename})" if error.filename else ""
                raise JournalError("io", f"{error.strerror or error}{place}. Mend that, then retry.") from error

    def _persist(self, run: Callable[[], Reply], writes: bool) -> Reply:
        """An operation changes nothing before its one commit, so it can simply be run again. A reader
        takes no lock unless a writer has got in its way."""
        store, rebuilt, page = self._store, False, ""
        alone, self._started = writes and store.exists, False
        for _ in range(ATTEMPTS):
            store.wrote = False
            try:
                with store.locked() if alone else contextlib.nullcontext():
                    store.begin()
                    if writes and store.exists and not alone:
                        alone = True
                        continue
                    reply = run()
                if alone or not store.disturbed():
                    return reply
                alone = True
            except JournalError:
                if alone or not store.disturbed():
                    raise
                alone = True
            except Unborn:
                self._started = store.create({}, self._clock())
            except Overtaken as error:
                page = error.args[0]
            except sqlite3.DatabaseError:
                if not store.index_on_disk:
                    raise
                store.drop_index(damaged=True)
                store.index_on_disk, rebuilt = not rebuilt, True  # failing twice, the disk is full
        raise JournalError("stale", f"Another program keeps changing {page or 'the pages'}. Retry in a moment.")

    def _run(
        self, operation: Operation, arguments: dict[str, Any], now: datetime | None = None, *fetched: Any
    ) -> Reply:
        if operation.name != "journal_init":
            self._refuse_other_folders()
        now = now or self._clock().replace(microsecond=0)
        ctx = Context(self._store, self._bookkeeper, now, self._progress, fetched, by_agent=self._traders is not None)
        ctx.revision = self._revision
        reply = {**operation.run(ctx, arguments), **ctx.left_out()}
        return reply | {"new_journal": STARTED} if self._started else reply

    def _refuse_other_folders(self) -> None:
        if self._store.holds_other_files():
            raise JournalError(
                "not_a_journal",
                f"{self._store.root} holds other files and is not a journal. "
                "Run journal_init to keep a journal there (its files stay as they are), or choose another root.",
            )


def _plain(arguments: dict[str, Any]) -> dict[str, Any]:
    """Python callers may pass times, paths and numpy values where the other interfaces pass JSON."""

    def convert(value: Any, depth: int = 0) -> Any:
        if isinstance(value, str):
            value.encode()
        elif depth > 8:
            raise invalid("An argument is nested too deeply. Flatten it.")
        elif isinstance(value, dict):
            return {convert(key): convert(item, depth + 1) for key, item in value.items()}
        elif isinstance(value, list | tuple):
            return [convert(item, depth + 1) for item in value]
        elif isinstance(value, os.PathLike):
            return convert(os.fspath(value))
        elif hasattr(value, "isoformat"):
            return value.isoformat()
        elif hasattr(value, "tolist"):
            return value.tolist()
        return value

    try:
        return dict(convert(arguments))
    except UnicodeEncodeError:
        raise invalid("An argument is not valid Unicode (it has a lone surrogate). Send it as UTF-8.") from None
