"""Finding trades' pages, and making the changes that store them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ...model.errors import JournalError, invalid
from ...model.instruments.instrument import instrument
from ...model.names import digest, fold, safe_name, ticker_path, wikilink
from ...model.row import Row
from ...model.trade import Trade
from ...store.index import trade_queries
from ...store.pages import trade_page
from ...store.pages.page import compose, parse
from ...store.paths import SETTINGS, TRADES
from ..context import Context
from . import find_thesis


class Stored(NamedTuple):
    trade: Trade
    path: str
    text: str


def load(ctx: Context, trade_id: str) -> Stored | None:
    """Refuses if the trade has a page that cannot be read, so that it is not recorded a second time."""
    index = ctx.store.index
    if path := index.trade_path(trade_id):
        text = ctx.store.text(path) or ""
        return Stored(_in_its_currency(ctx, trade_page.read(parse(text), path, ctx.zone), path), path, text)
    for path in index.namesakes(safe_name(trade_id)):
        if problem := trade_queries.problem_of(index, path):
            raise invalid(f"The page of trade {trade_id}, {path}, cannot be read: {problem}")
    return None


def _in_its_currency(ctx: Context, trade: Trade, path: str) -> Trade:
    """The index shows whether a page that names none may date from another setting."""
    row = None if trade.currency else trade_queries.row_at(ctx.store.index, path)
    if row and row.currency != ctx.settings.base_currency:
        return replace(trade, currency=ctx.store.index.former_currency.of(trade, path))
    return trade


def require(ctx: Context, trade_id: str) -> Stored:
    if stored := load(ctx, trade_id):
        return stored
    raise JournalError("not_found", f"There is no trade {trade_id}. list_trades shows them.")


def as_indexed(ctx: Context, row: Row) -> Trade:
    """For reading many, and never for changing one. Only its notes and fills are read from the page."""
    page = ctx.store.index.known_page(row.path)
    if page.problem or not page.properties:
        return require(ctx, row.id).trade
    return _in_its_currency(ctx, trade_page.read(page, row.path, ctx.zone), row.path)


def staged(ctx: Context, trades: Iterable[tuple[Trade, Stored | None]]) -> tuple[dict[str, str], list[str]]:
    """The pages to write for each trade and its earlier state, and each trade's path. A symbol's first
    trade brings its ticker page."""
    changes: dict[str, str] = {}
    tickers: dict[str, str] = {}
    placed: list[str] = []
    taken: set[str] = set()
    new: list[Trade] = []
    for trade, stored in trades:
        if stored is None or trade.symbol != stored.trade.symbol:
            if trade.symbol not in tickers:
                tickers[trade.symbol] = _ticker(ctx, trade.symbol, changes)
            trade = replace(trade, ticker=tickers[trade.symbol])
        if stored is None:
            path = _free_path(ctx, trade, taken)
            changes[path] = trade_page.render(trade, ctx.zone)
            new.append(trade)
        else:
            path = stored.path
            if (text := trade_page.update(stored.text, path, trade, ctx.zone)) != stored.text:
                changes[path] = text
        placed.append(path)
    if new:
        ctx.rests_on |= {SETTINGS, *find_thesis.bearing_on(ctx.store.index, new)}
    return changes, placed


def ticker_page(name: str) -> str:
    return compose({"type": "ticker", "symbol": name}, f"# {name}\n")


def _ticker(ctx: Context, symbol: str, changes: dict[str, str]) -> str:
    """An option or a future is filed under its underlying, unless the future has a page of its own already."""
    traded = instrument(symbol)
    name = traded.underlying if traded.option or traded.future else symbol.upper()
    for path in map(ticker_path, (name,) if traded.option else dict.fromkeys((symbol, name))):
        if existing := [other for other in ctx.store.index.namesakes(path) if fold(other) == fold(path)]:
            return wikilink(existing[0])
    changes[ticker_path(name)] = ticker_page(name)
    return wikilink(ticker_path(name))


def may_have_moved(ctx: Context, trade: Trade, path: str) -> bool:
    """Not a page that is where its import put it. Looking for a rename among an import's many pages is slow."""
    return trade.source is None or path != f"{_usual_stem(ctx, trade)}.md"


def _usual_stem(ctx: Context, trade: Trade) -> str:
    return f"{TRADES}{trade.began.astimezone(ctx.zone):%Y/%m}/{safe_name(trade.id)}"


def _free_path(ctx: Context, trade: Trade, taken: set[str]) -> str:
    """Ids that differ only in case, or in characters that a name cannot have, get different pages."""
    stem = _usual_stem(ctx, trade)
    path, salt = f"{stem}.md", trade.id
    while fold(path) in taken or any(fold(other) == fold(path) for other in ctx.store.index.namesakes(path)):
        salt = digest(salt)
        path = f"{stem}-{salt}.md"
    taken.add(fold(path))
    return path
