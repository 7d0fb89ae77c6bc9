"""Changing several files, whole or not at all.

New contents are first written and synced in a scratch folder, where a full disk harms no page, and each
old file gets a second name there. An intent file then stands for as long as the pages are being replaced.
Whoever finds one after a kill puts the old files back.
"""

import hashlib
import os
import shutil
import uuid
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ..disk import first_bytes, make_folder, patiently, remove, sync, write_file
from ..git.command import MANY

INTENT, GENERATION = "intent", "generation"
TEMPORARY = ("new-", "old-", "incoming-")

Content = bytes | Path | None
"""A `Path` is a file in the scratch folder, to be moved into place. None deletes."""


class Overtaken(Exception):
    """Another program has changed this page since the operation read it."""


class Step(NamedTuple):
    path: str
    before: str | None
    after: str | None
    """Digests. None stands for no file."""
    name: str
    """Of its new and its old file in the scratch folder."""


def digest(content: Content) -> str | None:
    if not isinstance(content, Path):
        return None if content is None else hashlib.sha256(content).hexdigest()
    try:
        with content.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return None


def generation(scratch: str) -> bytes:
    """It changes after an intent is written, and before the first of its pages is."""
    return first_bytes(f"{scratch}/{GENERATION}", 32)


class Swap:
    """Every method needs the journal's lock."""

    def __init__(self, root: str, scratch: str) -> None:
        self._root, self._scratch = root, scratch
        self._intent = os.path.join(scratch, INTENT)

    def now(self, path: str) -> str | None:
        return digest(Path(f"{self._root}/{path}"))

    def apply(
        self, changes: Mapping[str, Content], before: Mapping[str, str | None], note: Mapping[str, Any], receipt: str
    ) -> None:
        """Once the pages are in place, the file `receipt` holds `note` and the steps."""
        token = uuid.uuid4().hex
        steps = [Step(path, before[path], digest(new), f"{token}-{n}") for n, (path, new) in enumerate(changes.items())]
        record = orjson.dumps({**note, "steps": list(map(tuple, steps))})
        steps = [step for step in steps if step.before != step.after]
        several = len(steps) > 1
        try:
            _each(lambda step: self._prepare(step, changes[step.path]), steps)
            write_file(self._intent if several else receipt, record, synced=several)  # one rename is whole by itself
            if several:
                sync(self._scratch)
                with open(os.open(f"{self._scratch}/{GENERATION}", os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
                    file.write(token.encode())
            self._replace(steps)
            if several:
                patiently(os.replace, self._intent, receipt)
                sync(self._scratch)
        except BaseException:
            self._restore(steps)
            remove(receipt)
            raise
        for step in steps:
            if step.before:
                remove(self._file("old", step))

    def recover(self) -> None:
        """Take back what a killed process had half done, and clear its files away."""
        if os.path.exists(self._intent):
            self._restore([step for step in read_record(self._intent)["steps"] if step.before != step.after])
        for name in os.listdir(self._scratch):
            if name.startswith(TEMPORARY):
                file = os.path.join(self._scratch, name)
                shutil.rmtree(file, ignore_errors=True) if os.path.isdir(file) else remove(file)

    def _prepare(self, step: Step, content: Content) -> None:
        page, new, old = self._page(step), self._file("new", step), self._file("old", step)
        if isinstance(content, Path):
            os.replace(content, new)
            sync(new)
        elif content is not None:
            write_file(new, content, synced=True)
        if step.before is None:
            make_folder(os.path.dirname(page))
            return
        try:
            os.link(page, old)
        except FileNotFoundError:
            raise Overtaken(step.path) from None
        except OSError:  # FAT and some network drives have no hard links
            shutil.copy2(page, old)
            sync(old)
        if isinstance(content, bytes):
            shutil.copymode(old, new)

    def _replace(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if self.now(step.path) != step.before:
                raise Overtaken(step.path)
            self._put(self._file("new", step) if step.after else None, step)
        self._sync_folders(steps)
        for step in steps:  # an editor that had the page open has written to the old file
            if step.before and digest(Path(self._file("old", step))) != step.before:
                raise Overtaken(step.path)

    def _restore(self, steps: Sequence[Step]) -> None:
        """A page that holds anything but what this change wrote is someone else's work, and stays."""
        for step in reversed(steps):
            old = self._file("old", step)
            if self.now(step.path) == step.after and (step.before is None or os.path.exists(old)):
                self._put(old if step.before else None, step)
        self._sync_folders(steps)
        if os.path.exists(self._intent):
            patiently(os.remove, self._intent)
            sync(self._scratch)
        for step in steps:
            remove(self._file("old", step))
            remove(self._file("new", step))

    def _put(self, file: str | None, step: Step) -> None:
        page = self._page(step)
        try:
            patiently(os.replace, file, page) if file else patiently(os.remove, page)
        except OSError as error:
            raise OSError(error.errno, error.strerror, page) from error

    def _sync_folders(self, steps: Sequence[Step]) -> None:
        for folder in {os.path.dirname(self._page(step)) for step in steps}:
            if os.path.isdir(folder):
                sync(folder)

    def _page(self, step: Step) -> str:
        return os.path.join(self._root, step.path)

    def _file(self, kind: str, step: Step) -> str:
        return os.path.join(self._scratch, f"{kind}-{step.name}")


def read_record(file: str) -> dict[str, Any]:
    """An intent or a receipt. One that was cut short was written before any page changed."""
    try:
        record: dict[str, Any] = orjson.loads(Path(file).read_bytes())
    except orjson.JSONDecodeError:
        return {"steps": []}
    return record | {"steps": [Step(*step) for step in record["steps"]]}


def _each(do: Callable[[Step], None], steps: Sequence[Step]) -> None:
    """Syncs that wait together share the disk's flushes."""
    if len(steps) <= MANY:
        list(map(do, steps))
    else:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: list(map(do, steps[n::8])), range(8)))
