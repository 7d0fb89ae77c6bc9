"""Which pages outlive their trade: one that people worked on stays as a note, until its trade is back."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from ...importers.reconcile import same_trade
from ...importers.reconcile.build_trades import BuiltTrade
from ...model.consistency import AS_RECORDED
from ...model.errors import JournalError
from ...model.imports.imported import ImportLog
from ...model.names import safe_name, ticker_path, wikilink
from ...model.trade import Trade
from ...store import paths
from ...store.index import text_index
from ...store.pages import trade_page
from ...store.pages.page import newline_of, parse, set_properties
from ..context import Context
from ..trades import trade_pages
from ..trades.trade_pages import Stored


def in_currency(imported: Trade, currency: str | None) -> Trade:
    """Where its file names none. The page says which was meant, so that it outlasts a change of the journal's."""
    return (
        replace(imported, currency=currency) if currency and not imported.currency and imported.has_money else imported
    )


def as_imported(ctx: Context, stored: Stored, imported: Trade) -> str:
    page = stored.trade
    text = trade_page.render(replace(imported, id=page.id, ticker=page.ticker, source=page.source), ctx.zone)
    if AS_RECORDED in text and AS_RECORDED not in stored.text:  # lacking it is no work of anyone's
        text = set_properties(text, {AS_RECORDED: None}, stored.path)
    return text.replace("\n", newline_of(stored.text))


def is_linked(ctx: Context, stored: Stored) -> bool:
    return bool(_linking_to(ctx, stored.path))


def is_untouched(ctx: Context, stored: Stored, imported: Trade) -> bool:
    return as_imported(ctx, stored, in_currency(imported, stored.trade.currency)) == stored.text


def is_worked_on(ctx: Context, stored: Stored, imported: Trade) -> bool:
    return not is_untouched(ctx, stored, imported) or is_linked(ctx, stored)


def as_note(stored: Stored, merged_into: str | None) -> str:
    note = {"type": "note", "merged_into": merged_into and wikilink(safe_name(merged_into))}
    return set_properties(stored.text, note, stored.path)


def of_trades(ctx: Context, log: ImportLog, fresh: list[BuiltTrade]) -> dict[str, Stored]:
    """By anchor, the note that was the trade's page, made a trade's again."""
    notes = ctx.store.index.of_type("note") if fresh and log.kept else []
    places = {id: note.path for note in notes if (id := str(note.properties.get("id"))) in log.kept}
    ids = {new.anchor: id for new in fresh if places and (id := log.pages.get(new.anchor, "")) in places}
    ids = {anchor: id for id, anchor in {id: anchor for anchor, id in ids.items()}.items()}
    ids |= same_trade.pairs(
        {id: log.kept[id] for id in places.keys() - ids.values()},
        {new.anchor: new.trade for new in fresh if new.anchor not in ids},
    )
    found = {}
    for anchor, id in ids.items():
        with suppress(JournalError):  # it has been rewritten, and is a note for good
            path = places[id]
            text = set_properties(ctx.store.text(path) or "", {"type": "trade", "merged_into": None}, path)
            if trade_pages.load(ctx, id) is None:
                found[anchor] = Stored(trade_page.read(parse(text), path, ctx.zone), path, text)
    return found


def unused_tickers(ctx: Context, links: Iterable[str | None], changes: Mapping[str, str | None]) -> Iterator[str]:
    """Those of these ticker pages that are as they were made, and that nothing links to after the changes."""
    for link in filter(None, links):
        path = ticker_path(name := link.strip("[]").rpartition("/")[2])
        bare = ctx.store.text(path) == trade_pages.ticker_page(name)
        if bare and _linking_to(ctx, path) <= changes.keys() and not any(link in (t or "") for t in changes.values()):
            yield path


def _linking_to(ctx: Context, path: str) -> set[str]:
    return set(text_index.backlinks(ctx.store.index, path)[0]) - {paths.INDEX}
