"""Telling at once of a trade that broke its account's rules."""

from collections.abc import Container, Iterable

from ..context import Context

MOST_TOLD = 3


def rules_broken(ctx: Context, accounts: Iterable[str | None], saved: Container[str]) -> list[str]:
    """After a commit: the latest that were broken by the trades at the `saved` paths, with floors before the rest."""
    if not (ruled := [name for name in dict.fromkeys(accounts) if name and ctx.bookkeeper.finances().rules_of(name)]):
        return []
    from ...analytics.accounts.breaches import breaches  # other writes need no numpy

    books, path_of = ctx.bookkeeper.books(), ctx.store.index.trade_path
    every = (breach for name in ruled for breach in breaches(books.record(name)))
    found = [breach for breach in every if breach.trade_id and path_of(breach.trade_id) in saved]
    found.sort(key=lambda breach: (breach.rule != "max_drawdown", -breach.time))
    more = [f"Rules were broken {len(found)} times in all."] if len(found) > MOST_TOLD else []
    return [*(breach.sentence for breach in found[:MOST_TOLD]), *more]
