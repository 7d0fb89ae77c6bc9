"""Having documents read in a child process, many at a time. One that fails does not stop the rest."""

import json
import pickle
import time
from collections.abc import Iterable, Iterator

from ... import child_process
from . import text_process
from .document import LARGEST, TOO_LARGE, Document, Kind, Source

SECONDS_TO_READ, SECONDS_TO_SEARCH = 40, 10
"""For one file: when it is asked for, and when a search comes upon it."""
SEARCH_WAITS = 15
"""Seconds, after which a search starts on no further file."""
BATCH_BYTES = 32 * 2**20
START_UP = 10
SCAN = "It has no text, so it is probably a scan. File a copy that has been through OCR, or read it as an image."


def for_reading(source: Source) -> Document:
    if len(source.content) > LARGEST:
        return Document([], TOO_LARGE)
    return _read_some([source], SECONDS_TO_READ, 0)[0]


def for_search(sources: Iterable[Source]) -> dict[str, Document]:
    """By digest, as many as there is time for."""
    deadline, found = time.monotonic() + SEARCH_WAITS, dict[str, Document]()
    for batch in _batches(sources):
        while batch:
            documents = _read_some(batch, SECONDS_TO_SEARCH, deadline - time.monotonic())
            found |= {source.digest: document for source, document in zip(batch, documents, strict=False)}
            if time.monotonic() > deadline:
                return found
            batch = batch[len(documents) :]
    return found


def _batches(sources: Iterable[Source]) -> Iterator[list[Source]]:
    batch, size = [], 0
    for source in sources:
        batch.append(source)
        if (size := size + len(source.content)) > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _read_some(sources: list[Source], seconds_each: float, start_within: float) -> list[Document]:
    """The first at least, and no further than one that ends the process."""
    given = pickle.dumps(([(source.kind, source.content) for source in sources], seconds_each, start_within))
    done = child_process.run(text_process.__file__, given, max(start_within, 0) + seconds_each + START_UP)
    lines = done.output.split(b"\n")[:-1]
    documents = [_document(source.kind, *json.loads(line)) for source, line in zip(sources, lines, strict=False)]
    return [*documents, _failed(done, seconds_each)] if done.failure else documents


def _document(kind: Kind, pages: list[str], problem: str | None) -> Document:
    if any(pages) or problem or kind == "text":
        return Document(pages if any(pages) else [], problem)
    return Document([], SCAN if kind == "pdf" else "It has no text, as when a script draws the page. Print it to PDF.")


def _failed(done: child_process.Finished, seconds: float) -> Document:
    if done.failure == "time":
        longer = "read_page waits longer for it." if seconds < SECONDS_TO_READ else "File the part that matters."
        return Document([], f"It takes over {seconds:g} seconds to read. {longer}", seconds)
    why = f" ({done.last_words})" if done.last_words else ""
    limit = f"needs over {child_process.MEMORY >> 20} MB of memory to read"
    what = limit if done.failure == "memory" else f"is damaged, or {limit}{why}"
    return Document([], f"It {what}. File another copy, or the part that matters.")
