"""Signs that a sheet's money is not in the currency that it would be taken for."""

import re
from collections import Counter
from decimal import Decimal

from ...model.instruments.currencies import DOLLAR_COINS, FIAT, counts_as
from ...model.instruments.instrument import instrument
from . import headings
from .sheet_cash import is_cash
from .sheet_columns import RESULTS, Columns, in_pounds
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
    usual = source.currency or _usual(columns)
    differs = any(_differs(columns.table.texts(at), [name or usual for name in read]) for at in found)
    if differs and not (any(read) and columns.all_at(*RESULTS)):
        _ask_which(columns, found, named=any(read))


def _usual(columns: Columns) -> str:
    """That of the account which has most rows."""
    accounts = Counter(columns.names("account"))
    return columns.table.source.usual_currency(max(accounts, key=accounts.__getitem__, default=None))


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
    """Of amounts that name no currency, and so would be in the account's or the journal's."""
    source, statement = columns.table.source, columns.statement
    if source.currency:
        _ask_if_not_of_its_prices(columns, source.currency)
    if source.currency or all(item.currency for item in statement.items()):
        return
    home = _usual(columns)
    if found := _by_sign(columns, home) or _by_market(columns, home) or _by_pair(columns, home):
        columns.ask(
            f"It names no currency, and {found[1]} suggests {found[0]}, not {home}. "
            f"Give currency {found[0]}, or whichever its money is in. If there are several, add a Currency column.",
            asks={"currency": found[0]},
        )
    statement.bare_prices = not columns.all_at(*RESULTS) and not _is_at_home(columns, home)


def ask_if_fees_are_foreign(columns: Columns) -> None:
    """They cannot be taken off a result in another currency."""
    if columns.all_at("net", "pnl") or not (trades := columns.statement.trades):
        return
    used = {in_pounds(trade.currency) for trade in trades if trade.currency and trade.fees}
    for at in columns.all_at("fees", "swap"):
        named = {in_pounds(name) for name in columns.currencies_at(at) if name}
        if named and used - named and not used | named <= {"USD", *DOLLAR_COINS} and at not in columns.said.columns:
            columns.ask(
                f"{columns.label(at)!r} is in {min(named)}, and some trades are in {min(used - named)}. Write each "
                'fee in its trade\'s currency, or map it to "property" for results before fees.',
                {columns.label(at): "property"},
            )


def _is_at_home(columns: Columns, home: str) -> bool:
    """By a sign other than the dollar's, or by the exchange. London's prices may be in pence."""
    signs = (sign for sign, currencies in SHARED_SIGNS.items() if home in currencies and "USD" not in currencies)
    places = {text for texts in _places(columns) for text in texts}
    markets = {found.lastgroup for text in places if (found := MARKET.fullmatch(text[:60]))}
    return markets == {home} != {"GBP"} or any(sign.search(_first_amounts(columns)[1]) for sign in signs)


def _first_amounts(columns: Columns) -> tuple[str, str]:
    """The heading of the first column of money, and that with some of its cells."""
    for at in columns.all_at(*RESULTS, "cash", "value", *headings.PRICES):
        return columns.label(at), " ".join([columns.label(at), *columns.sample(at)])
    return "", ""


def _places(columns: Columns) -> list[list[str]]:
    return [columns.table.texts(at) for at in columns.own if PLACE.search(columns.key(at))]


def _by_sign(columns: Columns, home: str) -> tuple[str, str] | None:
    label, texts = _first_amounts(columns)
    for sign, currencies in SHARED_SIGNS.items():
        if home not in currencies and (found := sign.search(texts)):
            return currencies[0], f"the {found[0]} in {label!r}"
    return None


def _by_market(columns: Columns, home: str) -> tuple[str, str] | None:
    """A result that is worked out is in the market's currency. One that is stated may be in the account's."""
    stated = columns.all_at(*RESULTS)
    if stated and "$" in _first_amounts(columns)[1]:
        return None
    for texts in (*_places(columns), [text for text in columns.texts("symbol") if len(text) > 4]):
        foreign = _foreign(texts, home)
        if foreign and (not stated or 2 * foreign.total() > len(columns.table.rows)):
            currency, market = foreign.most_common(1)[0][0]
            return "GBX" if currency == "GBP" and not stated else currency, market
    return None


def _foreign(texts: list[str], home: str) -> Counter[tuple[str, str]]:
    """How often each name of a market with another currency occurs, with that currency."""
    markets = ((MARKET.fullmatch(text[:60]), count) for text, count in Counter(texts).items())
    return Counter({(str(m.lastgroup), m[0]): count for m, count in markets if m and m.lastgroup != home})


def _by_pair(columns: Columns, home: str) -> tuple[str, str] | None:
    """USDJPY at a thousand a lot may make yen. At the standard size it does, which needs no question."""
    unsure = sorted(symbol for symbol, size in _priced(columns) if not instrument(symbol).currency_of(size))
    return next(((quote, symbol) for symbol in unsure if (quote := quoted_in(symbol)) and quote != home), None)


def _ask_if_not_of_its_prices(columns: Columns, given: str) -> None:
    for symbol, size in sorted(_priced(columns)):
        if (own := instrument(symbol).currency_of(size)) and not counts_as(given, own) and quoted_in(symbol):
            columns.ask(f"{symbol} at {size:f} a lot makes {own}, not {given}. Leave currency out.")


def _priced(columns: Columns) -> set[tuple[str, Decimal]]:
    """Symbols and multipliers, where results come from prices and name no currency."""
    statement, unnamed = columns.statement, (None, columns.table.source.currency)
    if columns.roles.keys() & set(RESULTS):
        return set()
    priced = {(t.symbol, t.multiplier) for t in statement.trades if t.multiplier and t.currency in unnamed}
    return priced | {(e.symbol, e.multiplier) for e in statement.executions if e.multiplier and e.currency in unnamed}
