"""Signs that a sheet's money is not in the currency that it would be taken for."""

import re
from collections import Counter
from collections.abc import Iterator

from ...model.instruments.currencies import DOLLAR_COINS, FIAT
from . import headings
from .sheet_cash import is_cash
from .sheet_columns import RESULTS, Columns
from .sheet_instruments import quoted_in

CODES = {*FIAT, *DOLLAR_COINS, "GBX", "CNY"}
SHARED_SIGNS = {
    re.compile(r"(?<![A-Z])\$"): ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "COP", "CLP", "TWD", "BRL"),
    re.compile(r"¥"): ("JPY", "CNY", "CNH"),
    re.compile(r"\bRs(?![a-z])"): ("INR", "PKR", "LKR", "NPR"),
    re.compile(r"(?<![a-z])kr\b"): ("SEK", "NOK", "DKK", "ISK"),
    re.compile(r"zł"): ("PLN",),
}
MARKETS = {
    "INR": r"NSE|BSE|NFO|BFO|MCX|IN[EF]\w{8}\d|(NSE|BSE|NFO):.+|.+\.(NS|BO)|(BANK|FIN|MIDCP)?NIFTY.*|SENSEX.*",
    "GBP": r"LSE|XLON|(LSE|LON):.+|\w+\.L",
    "EUR": r"XETRA|XETR|XETA|XPAR|XAMS|EURONEXT|\w+\.(DE|PA|AS|MI|MC)",
    "CAD": r"TSX|TSXV|XTSE|TSX:.+|\w+\.TO",
    "AUD": r"ASX|XASX|ASX:.+|\w+\.AX",
    "HKD": r"HKEX|SEHK|\d+\.HK",
    "JPY": r"XTKS|\d{4}\.T",
    "BRL": r"BOVESPA|\w+\.SA",
}
"""By currency, the exchanges, ISINs and symbols that are traded in it."""
MARKET = re.compile("|".join(f"(?P<{code}>{pattern})" for code, pattern in MARKETS.items()), re.IGNORECASE)
PLACE = re.compile(r"exch|venue|market|isin|segment")


def ask_for_unread(columns: Columns) -> None:
    """A column of currencies is no question while it only repeats the one that is read."""
    source = columns.table.source
    if "currency" in columns.said.columns.values():
        return
    found = [at for at in columns.unread if _holds_currencies(columns, at) and not _is_of_pairs(columns, at)]
    read = columns.currencies(*RESULTS, "cash", "value", priced=True) if found else []
    usual = source.currency or source.journal_currency
    differs = any(_differs(columns.table.texts(at), [name or usual for name in read]) for at in found)
    if differs and not (any(read) and columns.all_at(*RESULTS)):
        _ask_which(columns, found, named=any(read))


def _ask_which(columns: Columns, found: list[int], *, named: bool) -> None:
    """`named`: the sheet has a currency that was read."""
    label = columns.label(last := found[-1])
    if not named and not any(_differs(columns.table.texts(at), columns.table.texts(last)) for at in found):
        columns.ask(f"{label!r} was not read, and looks like the currency.", {label: "currency"})
    elif last - 1 in columns.unread and is_cash(columns, last - 1):
        cash = columns.label(last - 1)
        text = f"Its rows name several currencies. {cash!r} looks like what was paid after fees, in {label!r}."
        columns.ask(text, {cash: "cash", label: "currency"})
    else:
        names = ", ".join(repr(columns.label(at)) for at in found[:8])
        columns.ask(
            f'Its rows name several currencies, as in {names}. Map the one that the results are in to "currency", '
            'and the column of what each row paid or brought in to "cash".'
        )


def _holds_currencies(columns: Columns, at: int) -> bool:
    sample, key = columns.sample(at), columns.key(at)
    if re.search("fee|commission|tax|base|news|event", key) or not sample:
        return False
    named = re.search("currency|ccy|^curr?$|devise|valuta|divisa", key)
    return all(text.upper() in CODES or (named and re.fullmatch("[A-Z]{3,5}|[$€£₹]", text)) for text in sample)


def _is_of_pairs(columns: Columns, at: int) -> bool:
    """Whether it only repeats a part of each symbol."""
    rows = zip(columns.table.texts(at), columns.texts("symbol"), strict=True)
    return all(text.upper() in symbol.upper() for text, symbol in rows)


def _differs(texts: list[str], others: list[str]) -> bool:
    return any(text and other and text.upper() != other.upper() for text, other in zip(texts, others, strict=True))


def ask_if_foreign(columns: Columns) -> None:
    """Of amounts that name no currency, and so would be in the journal's."""
    source, statement = columns.table.source, columns.statement
    if source.currency or all(item.currency for item in statement.items()):
        return
    if not (found := next(_by_sign(columns), None) or _by_market(columns) or _by_pair(columns)):
        return
    columns.ask(
        f"It names no currency, and {found[1]} suggests {found[0]}, not the journal's {source.journal_currency}. "
        f"Give currency {found[0]}, or whichever its money is in. If there are several, add a Currency column.",
        asks={"currency": found[0]},
    )


def _by_sign(columns: Columns) -> Iterator[tuple[str, str]]:
    if not (amounts := columns.all_at(*RESULTS, "cash", "value", *headings.PRICES)):
        return
    at = amounts[0]
    texts = " ".join([columns.label(at), *columns.sample(at)])
    for sign, currencies in SHARED_SIGNS.items():
        if columns.table.source.journal_currency not in currencies and (found := sign.search(texts)):
            yield currencies[0], f"the {found[0]} in {columns.label(at)!r}"


def _by_market(columns: Columns) -> tuple[str, str] | None:
    """A result that is worked out is in the market's currency. One that is stated may be in the account's."""
    stated = columns.all_at(*RESULTS)
    if stated and "$" in "".join([columns.label(stated[0]), *columns.sample(stated[0])]):
        return None
    places = [columns.table.texts(at) for at in columns.own if PLACE.search(columns.key(at))]
    for texts in (*places, [text for text in columns.texts("symbol") if len(text) > 4]):
        foreign = _foreign(texts, columns.table.source.journal_currency)
        if foreign and (not stated or 2 * foreign.total() > len(columns.table.rows)):
            return foreign.most_common(1)[0][0]
    return None


def _foreign(texts: list[str], home: str) -> Counter[tuple[str, str]]:
    """How often each name of a market with another currency occurs, with that currency."""
    markets = ((MARKET.fullmatch(text[:60]), count) for text, count in Counter(texts).items())
    return Counter({(str(m.lastgroup), m[0]): count for m, count in markets if m and m.lastgroup != home})


def _by_pair(columns: Columns) -> tuple[str, str] | None:
    """USDJPY at a hundred thousand a lot makes yen."""
    statement, home = columns.statement, columns.table.source.journal_currency
    if columns.roles.keys() & set(RESULTS):
        return None
    priced = {each.symbol for each in statement.trades if each.multiplier and not each.currency}
    priced |= {each.symbol for each in statement.executions if each.multiplier and not each.currency}
    return next(((quote, symbol) for symbol in sorted(priced) if (quote := quoted_in(symbol)) and quote != home), None)
