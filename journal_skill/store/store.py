"""The journal's folder: the one place that reads and writes it."""

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from ..model.errors import JournalError, invalid
from ..model.names import fold
from ..model.settings import Settings, read_settings
from . import paths, templates
from .git.command import Git
from .git.repository import exclude_derived, has_repository, make_repository
from .index import sync_queries
from .index.index import Index, discard
from .pages.page import readable, set_properties
from .synced.copy_names import standing_in
from .synced.placeholders import EMPTY, is_in_cloud, not_here
from .writing.atomic_write import INTENT, generation
from .writing.writer import Saved, Writer, scratch_of, unfinished

LARGEST_FILE = 200 * 2**20
LOCK_PATIENCE = 300

Changes = Mapping[str, str | bytes | None]
"""New content by path. None deletes."""


class Unborn(Exception):
    """There is something to write, and no journal yet to write it in."""


class Store:
    def __init__(self, root: str, *, listens: bool = True) -> None:
        self.root = os.path.realpath(os.path.expanduser(root))
        self.git = Git(self.root)
        self._listens = listens
        self.exists = False
        self.index_on_disk = True
        self._index: Index | None = None
        self._fresh = False
        self._writer: Writer | None = None
        self._settings: Settings | JournalError = Settings()
        self._settings_text: bytes | None = None
        self._seen: dict[str, bytes | None] = {}
        self._scratch, self._generation = "", b""
        self.wrote = False
        self.settings_path = paths.SETTINGS
        """Or its conflict copy, if only that is left."""
        self._was_journal = self._is_journal() and not os.path.exists(os.path.join(scratch_of(self.git), INTENT))
        """One that is half created may yet be taken back."""
        self._consulted = False
        self._written: Collection[str] = ()

    def close(self) -> None:
        self._close_git()
        self.drop_index()

    def leave_parent(self) -> None:
        """After a fork, the pipes, the watches and the lock are the parent's."""
        self.close()
        vars(self).pop("_lock", None)

    def begin(self) -> None:
        """Start an operation from the folder as it is now."""
        first, self._scratch = not self._scratch, scratch_of(self.git)
        self._generation = generation(self._scratch)
        if os.path.exists(os.path.join(self._scratch, INTENT)):
            with self.locked():
                self.writer().recover()
                self._generation = generation(self._scratch)
        elif first and unfinished(self._scratch):
            with contextlib.suppress(JournalError, OSError), self.locked(patience=0):
                self.writer().recover()
        exists = self._is_journal()
        if self._was_journal and not exists:
            raise self._gone()
        before = self._reading()
        self._load_settings(exists)
        if exists != self.exists or (self._index and self._index.replaced()):  # the whole folder may be another
            self.close()
        elif not exists or before != self._reading():
            self.drop_index()
        self.exists, self._fresh, self._seen = exists, False, {}
        self._was_journal, self._consulted, self._written = exists, False, ()

    def disturbed(self) -> bool:
        """Whether another process has started on several pages since `begin`, so that half may have been read."""
        return not self.wrote and generation(self._scratch) != self._generation

    def holds_other_files(self) -> bool:
        """Whether this is someone's folder, and no journal."""
        if os.path.isfile(self.root):
            raise invalid(f"{self.root} is a file. The journal's root must be a folder.")
        for _, folders, files in () if self.exists else os.walk(self.root):
            folders[:] = [name for name in folders if not name.startswith(".")]
            if any(not name.startswith(".") for name in files):
                return True
        return False

    @contextlib.contextmanager
    def locked(self, patience: float = LOCK_PATIENCE) -> Iterator[None]:
        from filelock import Timeout

        if self._was_journal and not os.path.isdir(self.full("journal")):  # taking the lock would make the folder
            raise self._gone()
        try:
            held = self._lock.acquire(patience, poll_interval=0.003)
        except Timeout:
            raise JournalError("busy", "Another process has held the journal for minutes. Retry later.") from None
        with held:
            yield

    @property
    def settings(self) -> Settings:
        if isinstance(self._settings, JournalError):
            raise self._settings
        return self._settings

    @property
    def settings_problem(self) -> str | None:
        return self._settings.message if isinstance(self._settings, JournalError) else None

    @property
    def index(self) -> Index:
        """Up to date with the files."""
        if self._index is None:
            on_disk = self.exists and self.index_on_disk and os.access(self.root, os.W_OK)
            if on_disk and has_repository(self.git):
                with contextlib.suppress(OSError):
                    exclude_derived(self.git)
            lock = self.locked if on_disk else None
            self._index = Index(self.git, self._reading(), lock, listens=self._listens and self.exists)
            self._fresh = False
        if not self._fresh:
            self._index.refresh()
            self._fresh = self._consulted = True
        return self._index

    def revision(self) -> str:
        """Of the files at this moment, which may be later than the operation's start."""
        self._fresh = False
        return f"{self.index.revision:x}" if self.exists else "0"

    def strays(self) -> dict[str, str]:
        """By path, the conflict copies and placeholders that bear on an operation that has looked pages up."""
        if not (self._index and self._consulted):
            return {}
        found = [stray for stray in sync_queries.strays(self._index) if stray.bears_on_answers]
        return {stray.path: stray.why for stray in found if stray.path not in self._written}

    def require_downloaded(self, *folders: str) -> None:
        """For work that would take a missing file for a deleted one. An empty page may be a new note."""
        for path, why, is_copy, _, _ in sync_queries.strays(self.index):
            if path.startswith(folders) and not is_copy and not (why == EMPTY and path.endswith(".md")):
                raise not_here(path, why)

    def drop_index(self, *, damaged: bool = False) -> None:
        index, self._index = self._index, None
        if index:
            with contextlib.suppress(sqlite3.Error):
                index.close()
        if damaged:
            with contextlib.suppress(OSError), self.locked():
                discard(self.root)

    def full(self, path: str) -> str:
        return os.path.join(self.root, path)

    def inside(self, path: str) -> str:
        """Check a path that a user gave."""
        return paths.inside(self.root, path)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.full(path))

    def read(self, path: str) -> bytes | None:
        """None if there is no such file. A later write checks that it still holds this."""
        content = self._seen[path] = self._bytes(path)
        return content

    def text(self, path: str) -> str | None:
        try:
            return None if (content := self.read(path)) is None else content.decode()
        except UnicodeDecodeError:
            raise invalid(f"{path} is not UTF-8 text. Save it as UTF-8, then retry.") from None

    def commit(self, message: str, changes: Changes, when: datetime, rests_on: Collection[str] = ()) -> Saved:
        """Write the changes and make one commit of them. History first gets the pages in `rests_on` as they now are."""
        contents = {path: new.encode() if isinstance(new, str) else new for path, new in changes.items()}
        for folder in {os.path.dirname(path) for path in contents} - {""}:
            self._check_folder(self.inside(folder))
        for path, content in contents.items():
            self._check_file(path, content, contents)
        if not self.exists:
            raise Unborn
        with self.locked():
            if not has_repository(self.git):  # the pages were copied here without their history
                self.writer().keep_everything(when)
            if rests_on:
                self.writer().keep(rests_on, when)
            return self._write(message, contents, when)

    def create(self, settings: Mapping[str, object], when: datetime) -> bool:
        """Make the folder a journal, unless another process just has. Its files stay as they are."""
        os.makedirs(self.root, exist_ok=True)
        with self.locked():
            self.begin()
            if self.exists:
                return False
            if os.path.lexists(self.full(paths.SETTINGS)):
                raise invalid(f"{self.root} has a settings.md of its own. Rename that file, then retry.")
            files = templates.starting_files()
            files[paths.SETTINGS] = set_properties(files[paths.SETTINGS], settings, paths.SETTINGS)
            for folder in {os.path.dirname(path) for path in files} - {""}:
                self.inside(folder)
            new = {path: text.encode() for path, text in files.items() if not os.path.lexists(self.full(path))}
            self._write("Create the journal", new, when)
            self.begin()
            return True

    def writer(self) -> Writer:
        """Needs the lock."""
        if not has_repository(self.git):
            self._close_git()
            make_repository(self.git)
        if self._writer is None:
            self._writer = Writer(self.git)
        return self._writer

    def _write(self, message: str, contents: Mapping[str, bytes | None], when: datetime) -> Saved:
        self._fresh = False
        with self._index.watcher.own_write(contents) if self._index else contextlib.nullcontext():
            saved = self.writer().write(contents, self._seen, message, when)
        self.wrote, self._written = True, contents
        return saved

    def _is_journal(self) -> bool:
        marked = any(self.is_file(name) or is_in_cloud(self.root, name) for name in (paths.SETTINGS, paths.SCHEMA))
        return marked and os.path.isdir(self.full("journal"))

    def _gone(self) -> JournalError:
        self.close()
        return JournalError(
            "not_a_journal",
            f"The journal is no longer at {self.root}: it was moved or deleted, or its disk is away. Nothing was "
            "saved. Put it back, or start this program again with the new folder (`journal --root FOLDER setup`).",
        )

    def _close_git(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()
        self.git.close()

    def _check_folder(self, folder: str) -> None:
        parent, _, name = folder.rpartition("/")
        if os.path.isdir(self.full(folder)):
            if not os.path.exists(self.full(folder.swapcase())):  # else the disk is blind to case, and git is not
                return
        elif os.path.lexists(self.full(folder)):
            raise invalid(f"{folder} is a file, so it cannot hold others. Choose another path.")
        names = os.listdir(self.full(parent)) if os.path.isdir(self.full(parent)) else []
        if name not in names and (twin := next((other for other in names if fold(other) == fold(name)), None)):
            raise _clash(folder, f"{parent}/{twin}".lstrip("/"))
        if parent:
            self._check_folder(parent)

    def _check_file(self, path: str, content: bytes | None, batch: Mapping[str, bytes | None]) -> None:
        full = self.full(path)
        if os.path.lexists(full):
            if paths.is_raw(path):
                raise paths.raw_immutable(path)
            if not os.path.isfile(self.full(self.inside(path))):
                raise invalid(f"{path} is a folder. Name a file in it.")
        elif content is not None:
            paths.check_new_name(path)
        if content is not None:
            for other in self.index.namesakes(path):
                if other == path and is_in_cloud(self.root, path):
                    raise not_here(path)
                if other != path and fold(other) == fold(path):
                    if batch.get(other, b"") is not None:
                        raise _clash(path, other)
                    if os.path.lexists(full):
                        raise invalid(f"This disk sees {other} and {path} as one. Move it to a third name first.")

    def _bytes(self, path: str) -> bytes | None:
        full = self.full(path)
        if not os.path.isfile(full):
            if is_in_cloud(self.root, path):
                raise not_here(path)
            return None
        if paths.linked(self.root, path.split("/")):
            raise JournalError("outside_journal", f"{path} is behind a symbolic link. Put the file itself there.")
        if os.path.getsize(full) > LARGEST_FILE:
            raise JournalError("too_large", f"{path} is over the limit of {LARGEST_FILE >> 20} MB for a file.")
        try:
            with open(full, "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None

    def _load_settings(self, exists: bool) -> None:
        known, self._settings_text = self._settings_text, None
        self.settings_path = standing_in(self.root, paths.SETTINGS) if exists else paths.SETTINGS
        try:
            if (stored := self._bytes(self.settings_path) if exists else None) == b"":
                raise JournalError("io", f"{EMPTY}.")
            if (content := stored or b"") != known:
                self._settings = settings_of(content)
            self._settings_text = content
        except JournalError as error:
            self._settings = JournalError(error.reason, f"settings.md: {error}")
        if isinstance(self._settings, JournalError) and self._settings.reason == "newer_format":
            raise self._settings

    def _reading(self) -> Settings:
        """The settings that decide how pages are read. Broken settings stop figures, but not pages."""
        known = self._settings if isinstance(self._settings, Settings) else Settings()
        return Settings(known.currency, known.timezone)

    @cached_property
    def _lock(self) -> Any:
        from filelock import FileLock

        return FileLock(self.full(".journal-lock"))


def settings_of(content: bytes) -> Settings:
    return read_settings(readable(content.decode(errors="replace"), "its frontmatter").properties)


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _clash(path: str, other: str) -> JournalError:
    return invalid(f"{path} clashes with {other}: Windows, macOS and Obsidian see one name. Use {other}.")
