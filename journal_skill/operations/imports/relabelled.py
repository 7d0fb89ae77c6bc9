"""Imports whose pages the trader has put into another account."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from ...model.imports.imported import ImportLog, Origin, Part
from ...model.names import fold
from ...store.index import import_queries
from ..context import Context

SAMPLE = 3


def into(ctx: Context, log: ImportLog, accounts: Iterable[str | None]) -> tuple[tuple[Part, str], ...]:
    """The files of which every page now names one of these accounts. If that is so of all an account's pages, its
    files that made none go with them."""
    found: list[tuple[Part, str]] = []
    for account in filter(None, dict.fromkeys(accounts)):
        others = [file for file in log.origins.values() if file.folded_account != fold(account)]
        sample = [id for file in others for id in islice(_page_ids(log, file), SAMPLE)]
        if sample and fold(account) in _accounts(ctx, sample):
            found += [(file.part, account) for file in _moved(ctx, log, others, fold(account))]
    return tuple(found)


def _moved(ctx: Context, log: ImportLog, files: list[Origin], account: str) -> Iterator[Origin]:
    by_account: dict[str, dict[Origin, set[str]]] = defaultdict(dict)
    for file in files:
        by_account[file.folded_account][file] = _accounts(ctx, _page_ids(log, file))
    for named in by_account.values():
        wholly = set().union(*named.values()) == {account}
        yield from (file for file, names in named.items() if wholly or names == {account})


def _page_ids(log: ImportLog, file: Origin) -> Iterator[str]:
    anchors = (anchor for key in log.said.get(file.part, ()) for anchor in (key, f"{key}-"))
    return (log.pages[anchor] for anchor in anchors if anchor in log.pages)


def _accounts(ctx: Context, ids: Iterable[str]) -> set[str]:
    return {fold(name or "") for name in import_queries.accounts_of(ctx.store.index, ids)}
