"""The documents' text in the index. It is kept by the digest of a file's bytes, so each is read only once."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import orjson

from ...model.words import spaced
from ..index.index import Index
from ..index.page_queries import Scope
from .document import LARGEST, TOO_LARGE, Document, Source, kind_of

PIECE = re.compile(r"(?s).{1,4000}\Z|.{2000,4000}\n|.{1,4000}\s|.{1,4000}")
"""Text that has no pages is cut into pieces, so that a search can say where in it the words are."""
PIECES = 2**20
"""A piece's rowid is its document's id times this, plus its own number."""
IN_SCOPE = "document_files CROSS JOIN files USING (path)"


class Piece(NamedTuple):
    text: str
    page: int | None = None
    offset: int | None = None


def note_changed(index: Index, path: str) -> None:
    """Within a write. Its words wait for a search."""
    index.db.execute("INSERT OR REPLACE INTO document_files(path) VALUES (?)", (path,))


def known(index: Index, digest: str) -> Document | None:
    found = index.rows("SELECT pages, problem, timed_out_after FROM documents WHERE digest = ?", digest)
    return next((Document(orjson.loads(pages), problem, seconds) for pages, problem, seconds in found), None)


def keep(index: Index, documents: Mapping[str, Document]) -> None:
    """By digest. Only what had timed out is replaced."""
    with index.writing():
        for digest, document in documents.items():
            index.db.execute("DELETE FROM documents WHERE digest = ? AND timed_out_after IS NOT NULL", (digest,))
            index.db.execute("UPDATE document_files SET searchable = 0 WHERE digest = ?", (digest,))
            index.db.execute(
                "INSERT OR IGNORE INTO documents VALUES (NULL, ?, ?, ?, ?)",
                (digest, document.problem, document.timed_out_after, orjson.dumps(document.pages)),
            )


def catch_up(index: Index, scope: Scope) -> list[str]:
    """Make searchable the files whose text is known. Gives those that have yet to be read, the sources first."""
    condition, values = scope.as_sql()
    sql = f"SELECT path FROM {IN_SCOPE} WHERE NOT searchable AND {condition} ORDER BY path NOT GLOB 'raw/*', path"
    pending = [path for (path,) in index.rows(sql, *values)]
    waiting = [path for path in pending if not _add_words(index, path)]
    if pending or index.rows("SELECT 1 FROM document_files WHERE path NOT IN (SELECT path FROM files) LIMIT 1"):
        _forget_what_is_gone(index)
    return waiting


def on_disk(root: str, paths: list[str]) -> Iterator[Source]:
    """Those that are still there. It needs no index, and so no lock."""
    return (source for path in paths if isinstance(source := _source(root, path), Source))


def not_searched(index: Index, scope: Scope) -> dict[str, str]:
    """By path, why all or some of a file's words cannot be found."""
    condition, values = scope.as_sql()
    sql = f"SELECT path, unsearched FROM {IN_SCOPE} WHERE unsearched IS NOT NULL AND {condition} ORDER BY path"
    return dict(index.rows(sql, *values))


def best_piece(index: Index, path: str, *matches: str) -> Piece | None:
    """For the first of these FTS5 queries that some piece of the file meets."""
    numbers = index.rows("SELECT id FROM document_files JOIN documents USING (digest) WHERE path = ?", path)
    sql = (
        "SELECT body, page, start FROM pieces WHERE pieces MATCH ?1 AND rowid BETWEEN ?2 AND ?2 + ?3 - 1 "
        "ORDER BY rank, rowid LIMIT 1"
    )
    found = (row for (id,) in numbers for match in matches for row in index.rows(sql, match, id * PIECES, PIECES))
    return next(map(Piece._make, found), None)


def _source(root: str, path: str) -> Source | str:
    """Or why it cannot be read."""
    try:
        with open(os.path.join(root, path), "rb") as file:
            too_large = os.fstat(file.fileno()).st_size > LARGEST
            return TOO_LARGE if too_large else Source(kind_of(path) or "text", file.read())
    except OSError as error:
        return f"It cannot be opened ({error.strerror})."


def _add_words(index: Index, path: str) -> bool:
    """False if the file has yet to be read."""
    with index.writing():
        digest, document = _look_up(index, path)
        if document and digest and (pieces := _pieces(path, document)):
            _insert(index, path, digest, pieces)
        index.db.execute(
            "UPDATE document_files SET digest = ?, searchable = ?, unsearched = ? WHERE path = ?",
            (digest, document is not None, document and document.problem, path),
        )
    return document is not None


def _look_up(index: Index, path: str) -> tuple[str | None, Document | None]:
    for (digest,) in index.rows("SELECT digest FROM document_files WHERE path = ? AND digest IS NOT NULL", path):
        return digest, known(index, digest)
    if isinstance(source := _source(index.root, path), str):
        return None, Document([], source)
    return (digest := source.digest), known(index, digest)


def _insert(index: Index, path: str, digest: str, pieces: list[Piece]) -> None:
    [(number,)] = index.rows("SELECT id FROM documents WHERE digest = ?", digest)
    index.db.executemany(
        "INSERT OR REPLACE INTO pieces(rowid, body, page, start) VALUES (?, ?, ?, ?)",
        [(number * PIECES + place, *piece) for place, piece in enumerate(pieces)],
    )
    whole = "\n".join(piece.text for piece in pieces)
    index.db.execute("UPDATE words SET body = ? WHERE rowid = (SELECT id FROM files WHERE path = ?)", (whole, path))


def _pieces(path: str, document: Document) -> list[Piece]:
    if kind_of(path) == "pdf":
        return [Piece(spaced(text), page=number) for number, text in enumerate(document.pages, 1) if text]
    texts = [text for text in document.pages if kind_of(path) != "text" or not _is_table_of_figures(text)]
    return [Piece(spaced(piece[0]), offset=piece.start()) for text in texts for piece in PIECE.finditer(text)]


def _is_table_of_figures(text: str) -> bool:
    """Prices are often saved as .txt, and would match any number that is searched for."""
    sample = text[:: len(text) // 10_000 + 1]
    return len(text) > 10_000 and sum(map(str.isdigit, sample)) > 10 * sum(map(str.isalpha, sample))


def _forget_what_is_gone(index: Index) -> None:
    """A file that has no digest yet may be one that was only moved."""
    with index.writing():
        index.db.execute("DELETE FROM document_files WHERE path NOT IN (SELECT path FROM files)")
        if index.rows("SELECT 1 FROM document_files WHERE digest IS NULL AND NOT searchable LIMIT 1"):
            return
        used = "SELECT digest FROM document_files WHERE digest IS NOT NULL"
        for (number,) in index.rows(f"DELETE FROM documents WHERE digest NOT IN ({used}) RETURNING id"):
            index.db.execute("DELETE FROM pieces WHERE rowid BETWEEN ?1 AND ?1 + ?2 - 1", (number * PIECES, PIECES))
