"""The text of PDFs and saved articles, for reading and for search. They are read with no lock held."""

from ...store.documents import document_index
from ...store.documents.document import Document, Source
from ...store.index import text_index
from ...store.index.page_queries import Scope
from ..context import Context

NOT_YET = "It has not been read yet. Search again to go on."


def document_of(ctx: Context, source: Source) -> Document:
    from ...store.documents import extraction

    index, digest = ctx.store.index, source.digest
    document = document_index.known(index, digest)
    if document is None or (document.timed_out_after or extraction.SECONDS_TO_READ) < extraction.SECONDS_TO_READ:
        fetched = ctx.errand(lambda: {digest: extraction.for_reading(source)})
        document_index.keep(index, fetched)
        document = fetched.get(digest) or Document([], "It changed while it was being read. Retry.")
    return document


def make_searchable(ctx: Context, scope: Scope) -> dict[str, str]:
    """Read the files in scope that are new. Gives, by path, why the words of others cannot be found."""
    index, root = ctx.store.index, ctx.store.root
    text_index.catch_up(index)
    if waiting := document_index.catch_up(index, scope):
        from ...store.documents import extraction

        document_index.keep(index, ctx.errand(lambda: extraction.for_search(document_index.on_disk(root, waiting))))
        waiting = document_index.catch_up(index, scope)
    return dict.fromkeys(waiting, NOT_YET) | document_index.not_searched(index, scope)
