"""What each row of a sheet trades, on which side, and what a point of it is worth."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ...model.fill import Side
from ...model.instruments.currencies import FIAT
from ...model.instruments.futures import FUTURES
from ...model.instruments.instrument import TICKER, instrument
from ...model.instruments.options import option_symbol
from ..parsing import cells
from . import headings
from .sheet_columns import RESULTS, Columns, Numbers

SIDE_AND_SYMBOL = re.compile(r"(?i)(b|s|buy|sell|long|short)\s+(\S+)")
KIND = re.compile(r"(?i)type|class|segment|kind|asset|instrument|right|call|option|^[cp]/[cp]$")
RIGHT = re.compile(r"(?i)calls?|puts?|c|p")
OPTION_WORD, FUTURE_WORD = re.compile(r"(?i)calls?|puts?|opt|options?"), re.compile(r"(?i)fut|futures?")
SHARE_WORD = re.compile(r"(?i)stk|stocks?|shares?|eq|equity|equities|etf")
PAIR = re.compile(rf"\w{{3,}}[-_]?({'|'.join(FIAT)})")
UNSIZED = (
    "contracts of {} may be options or shares. Add a column that says call or put, a multiplier or a pnl. If they "
    'are shares, map Contracts to "quantity" with columns.'
)
NEEDS_CONTRACT = (
    'it has a strike, but no expiry, or no call or put. Add them, or map the strike to "option_strike" with columns '
    "and give each trade's pnl."
)


def symbols_and_sides(columns: Columns) -> tuple[list[str], list[Side | None]]:
    """Pasted from a broker's page, a cell may hold both."""
    symbols, words = [name or "" for name in columns.names("symbol")], columns.texts("direction")
    if "direction" not in columns.roles and all(both := [SIDE_AND_SYMBOL.fullmatch(name) for name in symbols]):
        words, symbols = ([found[n] for found in both if found] for n in (1, 2))
    unknown = {word for word in set(words) if not headings.is_side(word)}
    for row, word in zip(columns.table.rows, words, strict=True):
        if word in unknown:
            raise columns.table.error(row, columns.at("direction"), word, headings.NO_SIDE)
    spelled = {symbol: cells.symbol(symbol) or symbol for symbol in set(symbols)}
    symbols = [spelled[symbol] for symbol in symbols]
    return _contracts(columns, symbols), [headings.side(word) for word in words]


def multipliers(columns: Columns, symbols: Sequence[str]) -> Numbers:
    """As stated, else by a column that calls AAPL an option, or CL a share."""
    said = columns.said.multipliers
    found = [stated or said.get(symbol) for stated, symbol in zip(columns.numbers("multiplier"), symbols, strict=True)]
    for n, _ in _marked(columns, OPTION_WORD):
        found[n] = found[n] or (Decimal(100) if TICKER.fullmatch(symbols[n]) else None)
    for n, _ in _marked(columns, SHARE_WORD):
        found[n] = found[n] or (Decimal(1) if _may_be_share(symbols[n]) else None)
    counts_contracts = cells.key(columns.heading("quantity")) == "contracts"
    confirmed = "quantity" in columns.said.columns.values()
    if counts_contracts and not columns.roles.keys() & set(RESULTS) and not confirmed:
        for row, symbol, known in zip(columns.table.rows, symbols, found, strict=True):
            if not known and is_share(symbol):
                raise columns.table.source.error(row, UNSIZED.format(symbol))
    return found


def is_share(symbol: str, multiplier: Decimal | None = None) -> bool:
    return instrument(symbol).kind == "share" or (multiplier == 1 and _may_be_share(symbol))


def quoted_in(symbol: str) -> str | None:
    """The currency of a pair's prices."""
    found = PAIR.fullmatch(instrument(symbol).underlying)
    return found[1] if found else None


def _may_be_share(symbol: str) -> bool:
    """Though its name does not say so: CL, or RELIANCE."""
    return symbol in FUTURES or instrument(symbol).kind == "unknown"


def _contracts(columns: Columns, symbols: list[str]) -> list[str]:
    """Each option has a symbol of its own, so that two on one share are not one position. A root that
    the sheet calls a future gets the slash that says so."""
    rights, strikes = dict(_marked(columns, RIGHT)), columns.numbers("strike")
    expiries = columns.table.moments(columns.at("expiry")) if any(strikes) else []
    for n, strike in enumerate(strikes):
        if strike and TICKER.fullmatch(symbols[n]):
            if n not in rights or not (expiry := expiries[n]):
                raise columns.table.source.error(columns.table.rows[n], NEEDS_CONTRACT)
            symbols[n] = option_symbol(symbols[n], expiry.date(), rights[n], strike)
    for n, _ in _marked(columns, FUTURE_WORD):
        symbols[n] = f"/{symbols[n]}" if TICKER.fullmatch(symbols[n]) else symbols[n]
    return symbols


def _marked(columns: Columns, words: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The rows whose kind of instrument is one of these words, in a column of its own or as in `Long call`."""
    for n, text in enumerate(columns.texts("direction")):
        if " " in text:
            yield from ((n, word) for word in text.split()[1:] if words.fullmatch(word))
    for at in columns.own:
        if KIND.search(columns.table.header.cell(at)):
            yield from ((n, text) for n, text in enumerate(columns.table.texts(at)) if words.fullmatch(text))
