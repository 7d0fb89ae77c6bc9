"""Filing a table of bars."""

import hashlib
import re
from collections.abc import Iterator
from datetime import UTC, date
from pathlib import PurePosixPath
from typing import Annotated, Literal, TypedDict, Unpack

from ...analytics.prices.chart import Chart
from ...analytics.prices.prices import Prices
from ...analytics.prices.series import FiledBars
from ...importers.parsing import cells
from ...importers.prices.reader import Reading
from ...model.errors import invalid
from ...model.instruments.instrument import instrument
from ...model.names import fold, safe_name
from ...store import price_files
from ...store.pages import price_page
from ...store.pages.price_page import PriceFile
from ...store.private import guard
from ...store.writing.writer import Committed, Saved
from ..arguments import Name
from ..context import Context
from ..pages.attaching import from_base64, read_outside
from ..registry import operation
from ..summaries import Notes, noted
from .shelf import listed, read_file

NAMED_FOR = re.compile(r"([A-Z][A-Z0-9.!]+)(?:, \d*[SDW]?\b|-\d+[smhd]-|_(?:[MH]\d|Daily))|^([A-Z]{2,5})\.csv$")
"""The symbol in a file's name, as TradingView, Binance, MetaTrader and Yahoo put it."""


class Options(TypedDict, total=False):
    timezone: Name
    date_order: Literal["dmy", "mdy"]
    decimal_mark: Literal[".", ","]


class Described(TypedDict):
    symbol: str
    format: str
    bars: int
    bar_size: str
    first: str | None
    last: str | None
    """These two: when a bar began."""
    source: str


class PricesFiled(Described, Committed, Notes):
    pass


@operation(writes=True)
def import_prices(
    ctx: Context, path: Annotated[str, "A file on this machine"], symbol: Name, **options: Unpack[Options]
) -> PricesFiled:
    """File one symbol's price bars."""
    kept = path.startswith("raw/") and ctx.store.is_file(ctx.store.inside(path))
    file, data = (PurePosixPath(path), ctx.store.read(path) or b"") if kept else read_outside(path)
    return _import(ctx, file.name, data, symbol, options)


@operation(writes=True, mcp=False)
def import_price_content(
    ctx: Context,
    name: Annotated[Name, "The file's name"],
    content: Annotated[str, "Its text, or its bytes in base64"],
    symbol: Name,
    base64: bool = False,
    **options: Unpack[Options],
) -> PricesFiled:
    """As import_prices, for a file that is sent and not named."""
    guard.check_file(name, data := from_base64(content) if base64 else content.encode())
    return _import(ctx, name, data, symbol, options)


def _import(ctx: Context, name: str, data: bytes, symbol: str, options: Options) -> PricesFiled:
    if not (symbol := cells.symbol(symbol)):
        raise invalid("symbol is empty. Give it as your trades have it, such as NVDA or MNQZ5.")
    file = earlier = _place(ctx, name, data, symbol)
    file = file._replace(symbol=symbol, **options)
    reading = read_file(file, data, ctx.zone)
    notes, old = noted(_notes(ctx, file, earlier, reading)), ctx.store.text(file.page)
    changes: dict[str, str | bytes] = {} if ctx.store.is_file(file.source) else {file.source: data}
    if (page := price_page.written(file, old)) != old:
        changes[file.page] = page
    saved = ctx.commit(f"Import {len(reading.bars)} bars of {symbol}", changes) if changes else Saved(None)
    price_files.keep_copy(ctx.store, file, reading.bars)
    return {**_described(ctx, file, reading), **saved.reply(), **notes}


def _place(ctx: Context, name: str, data: bytes, symbol: str) -> PriceFile:
    """As it was filed before, or as it will be. Sources never change, so another of the same name gets a mark."""
    given, mark = PurePosixPath(name.replace("\\", "/")), hashlib.sha256(data).hexdigest()[:8]
    stem = safe_name(given.stem.encode()[:120].decode(errors="ignore"))
    page = f"{price_page.FOLDER}{stem}-{mark}.md"
    for known in listed(ctx.store, {}):
        same_use = known.page == page or instrument(known.symbol).name == instrument(symbol).name
        if known.page.endswith(f"-{mark}.md") and same_use:
            return known
    suffix = given.suffix.lower() if re.fullmatch(r"\.(?!md$)[a-z0-9]{1,8}", given.suffix.lower()) else ".txt"
    source = f"{price_page.SOURCES}{stem}{suffix}"
    if twin := next((other for other in ctx.store.index.namesakes(source) if fold(other) == fold(source)), None):
        source = twin if ctx.store.read(twin) == data else f"{price_page.SOURCES}{stem}-{mark}{suffix}"
    return PriceFile(page, source, symbol, imported=ctx.now.astimezone(UTC).isoformat())


def _described(ctx: Context, file: PriceFile, reading: Reading) -> Described:
    bars = reading.bars
    first, last = (
        date.fromordinal(int(bars.day[at])).isoformat() if bars.daily else ctx.clock_text(bars.start[at])
        for at in (0, -1)
    )
    return {
        "symbol": file.symbol,
        "format": reading.format,
        "bars": len(bars),
        "bar_size": bars.size_text,
        "first": first,
        "last": last,
        "source": file.source,
    }


def _notes(ctx: Context, file: PriceFile, earlier: PriceFile, reading: Reading) -> Iterator[str]:
    if earlier.symbol != file.symbol:
        yield f"This file was filed under {earlier.symbol}, and is now only of {file.symbol}."
    if other := _other_symbol_named(file):
        yield f"The file is named for {other}, and was filed under {file.symbol}. If wrong, import it again as {other}."
    if reading.zone_assumed:
        yield f"The file names no zone, so its times were read as {ctx.zone}. If wrong, import it again with timezone."
    only_these = Prices.of_file(FiledBars(instrument(file.symbol), reading.bars, None), ctx.zone)
    ctx.doubtful = {}  # the trades only help to judge the bars
    if misfit := Chart(ctx.record().pages, only_these).misfit():
        yield f"Trades that do not fit these bars: {misfit[0]}. {misfit[1].why}"
    if reading.skipped:
        yield f"Rows with a blank or an impossible price, which were left out: {reading.skipped}."


def _other_symbol_named(file: PriceFile) -> str | None:
    """A benchmark or a thesis has no fills that would show up the wrong file."""
    if not (found := NAMED_FOR.search(PurePosixPath(file.source).name)):
        return None
    named = found[1] or found[2]
    return None if instrument(named).family == instrument(file.symbol).family else named
