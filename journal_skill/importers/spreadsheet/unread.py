"""Questions from a sheet's header: what is missing, and which unread columns may bear on the results."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial

from ...model.errors import JournalError, invalid
from ..parsing import cells
from . import headings, mapping
from .fills_or_trades import looks_like_fills
from .questions import spelled
from .sheet_columns import RESULTS, Columns

PRICE = re.compile(r"price|preis|prix|precio|prezzo|kurs|koers|^px|px$")
NO_FILL = re.compile(
    r"limit|stop|target|^(sl|tp)(price|px)?$|take|trigger|strike|high|low|best|mae|mfe|max|min|current|market|last|live|ltp|cmp|"
    r"mark|now|plan|signal|prev|spot|underlying|format|type|change|pct|liq|break|ma\d|vwap|support|resist|pivot|level|"
    r"stock|range"
)
EXIT = re.compile(r"exit|clos|sell|sold|sale|cover|out|end")
SIZE = re.compile(r"qty|quantity|shares|units|contracts|lots|size|^sz$|aantal")
SYMBOL = re.compile(r"symbol|ticker|stock|script|instrument|company|security|name|details")
RESULT = re.compile(r"pnl|profit|gain|reali[sz]ed|^pl|pl$|^prolos")
NO_RESULT = re.compile(
    r"pct|percent|cum|running|unreal|target|take|max|min|plan|expect|potential|pip|point|tick|per|factor|ratio|pl[a-z]"
)
ACCOUNT = re.compile(r"account|acct|^acc(no|name|id)?$|portfolio|konto|cuenta|compte")
NO_ACCOUNT = re.compile(
    r"balance|size|value|equity|risk|pct|growth|currency|ccy|return|after|before|weight|type|accountab"
)
FEE = re.compile(r"stamp|duty|levy|charges?$|^(stt|gst|sec|taf|nscc|orf)$|^ecn|clearing|brokerage|courtage|provision")
FEE_A_UNIT = re.compile(r"(comm|fee).*(fillrate|per(share|contract|lot|unit))")
SHOP = re.compile(r"customer|sku|discount|shipping|shipmode|invoice|salesperson|salesrep|^sales$|revenue|unitssold")
INCOME = re.compile(r"dividend|exdate|paydate|paymentdate|withh")
ANY = re.compile("")
Test = Callable[[str], object]


def refuse_other_tables(columns: Columns) -> None:
    """Prices, goods and dividends are listed by name and date too, but never with a side."""
    roles, name = columns.roles.keys(), columns.table.source.name
    if "direction" in roles or (roles >= {"entry_price", "exit_price"} and roles & {*RESULTS, "pnl_r"}):
        return
    found = [headings.bare(heading) for heading in columns.table.header.cells]
    if _is_price_history(columns, found):
        raise JournalError(
            "price_history",
            f"{name} looks like a history of prices, for import_prices. Trades have a side or a result.",
        )
    if any(role in ("symbol", *RESULTS) for role in columns.said.columns.values()) or "symbol" not in roles:
        return
    if what := "a shop's sales" if _is_shop(columns, found) else "dividends" if _is_income(columns, found) else None:
        raise invalid(
            f"{name} looks like a list of {what}, not of trades: no row has a side. Income goes in with "
            f'record_transfer. If these are trades, add a Side column, or map {columns.heading("symbol")} to "symbol".',
            {"columns": {}},
        )


def _is_price_history(columns: Columns, found: list[str]) -> bool:
    if columns.roles.keys() & {*RESULTS, "pnl_r", "stop_price", "buy_price", "sell_price"} or columns.said.columns:
        return False
    quoted = {"high", "low"} <= set(found) or bool({"close", "adjclose", "last", "price"} & set(found))
    held = "quantity" in columns.roles and headings.bare(columns.heading("quantity")) not in ("volume", "vol")
    signed = any(text.startswith("-") for text in columns.texts("quantity"))
    return quoted and not (held or signed or any("entry" in heading for heading in found))


def _is_shop(columns: Columns, found: list[str]) -> bool:
    names = columns.texts("symbol")[:200]
    worded = 2 * sum(bool(re.search("[a-z]{3}", name)) for name in names) > len(names)
    goods = headings.bare(columns.heading("symbol")) in ("item", "product") and "isin" not in found
    speaks_of_trading = "entry_price" in columns.roles or re.search("pn?l", cells.key(columns.heading("pnl")))
    return any(map(SHOP.search, found)) or (goods and worded and not speaks_of_trading)


def _is_income(columns: Columns, found: list[str]) -> bool:
    return any(map(INCOME.search, found)) and not columns.roles.keys() & {"pnl", *headings.PRICES}


def ask_for_names_and_dates(columns: Columns) -> None:
    """Without these, no row can be told from a title or a total."""
    source = columns.table.source
    if "symbol" not in columns.roles and not source.symbol:
        guess = next(_unread(columns, SYMBOL, lambda text: not _is_number(text)), None)
        _missing(columns, "symbol", guess, "symbol", " If all rows are of one, give symbol.")
    dates = columns.all_at(*headings.TIMES)
    if (
        not source.date
        and not any(map(columns.has_day, headings.TIMES))
        and (not dates or any(map(columns.sample, dates)))
    ):
        guess = next(_unread(columns, ANY, _is_date, but=re.compile("settle|expir|^sd$")), None)
        _missing(columns, "date", guess, "time", " If all rows are of one day, give date.")


def ask_for_figures(columns: Columns) -> None:
    roles = columns.roles.keys()
    if looks_like_fills(columns):
        _of_fills(columns)
    else:
        _of_trades(columns)
    if "account" not in roles:
        for at in _unread(columns, ACCOUNT, lambda text: not re.fullmatch(r".?[\d,]*[.,]\d+%?", text), but=NO_ACCOUNT):
            _ask(columns, at, "the account", "account")


def _of_fills(columns: Columns) -> None:
    roles, why = columns.roles.keys(), " Each row is a fill, so it is needed."
    if "price" not in roles:
        prices = list(_unread(columns, PRICE, _is_number, but=NO_FILL))
        _missing(columns, "price", prices[0] if len(prices) == 1 else None, "price", why)
    if "quantity" not in roles:
        guess = next(_unread(columns, SIZE, _is_number, but=re.compile("usd|eur|gbp|inr|value")), None)
        money = guess is not None and headings.is_money(columns.table.header.cell(guess))
        _missing(columns, "quantity", None if money else guess, "quantity", why)
    if "direction" not in roles and not any(text.startswith("-") for text in columns.texts("quantity")):
        sided = (at for at in columns.unread if 3 * sum(map(_is_side, columns.sample(at))) > len(columns.sample(at)))
        _missing(columns, "side", next(sided, None), "direction", " Or make the quantity of a sale negative.")
    if not roles & {"fees", "fee_per_unit"} or not any(map(any, map(columns.texts, ("fees", "fee_per_unit")))):
        for at in _unread(columns, FEE_A_UNIT, _is_number):
            _ask(columns, at, "the fee for each share or contract", "fee_per_unit")


def _of_trades(columns: Columns) -> None:
    roles, asked = columns.roles.keys(), len(columns.questions)
    entry, exit = roles & {"entry_price", "buy_price", "price"}, roles & {"exit_price", "sell_price"}
    has_result = roles & {*RESULTS, "pnl_r"}
    if not ((entry and exit) or roles >= {"entry_price", "price"}):
        _unread_prices(columns, has_entry=bool(entry), has_result=bool(has_result))
    if not roles & set(RESULTS):
        if (at := next(_unread(columns, RESULT, _is_money, but=NO_RESULT), None)) is not None:
            _ask(columns, at, "the result", "pnl")
        elif "quantity" not in roles and (at := next(_unread(columns, SIZE, _is_number), None)) is not None:
            money = headings.is_money(columns.table.header.cell(at)) or any(map(headings.is_money, columns.sample(at)))
            _ask(columns, at, *(("what the whole position cost", "value") if money else ("the quantity", "quantity")))
    if not (entry or has_result) and len(columns.questions) == asked:
        _missing(columns, "price or result", None, "pnl", "")


def _unread_prices(columns: Columns, *, has_entry: bool, has_result: bool) -> None:
    found = list(_unread(columns, PRICE, _is_number, but=NO_FILL))
    if has_entry and has_result:
        found = [at for at in found if EXIT.search(columns.key(at))]
    elif has_entry and not found:
        found = list(filter(partial(_near_entry, columns), _unread(columns, ANY, _is_number, but=NO_FILL)))
    alone = not has_entry and not columns.roles.keys() & {"exit_price", "sell_price", "closed"}
    sized = "quantity" in columns.roles or next(_unread(columns, SIZE, _is_number), None) is not None
    if alone and sized and found and not any(EXIT.search(columns.key(at)) for at in found):
        _missing(columns, "price", found[0] if len(found) == 1 else None, "price", "")
    else:
        _ask_entry_and_exit(columns, found, has_entry)


def _ask_entry_and_exit(columns: Columns, found: list[int], has_entry: bool) -> None:
    found = sorted(found, key=lambda at: bool(EXIT.search(columns.key(at))) != has_entry)
    for n, at in enumerate(found[: 1 if has_entry else 2]):
        leaves = has_entry or n or EXIT.search(columns.key(at))
        _ask(columns, at, *(("the exit price", "exit_price") if leaves else ("the entry price", "entry_price")))


def ask_for_fees(columns: Columns) -> None:
    """Where the results were worked out, and no column of cash has shown the costs."""
    for at in _unread(columns, FEE, _is_money, but=re.compile("rate|pct|total|cum|after|before")):
        if any(map(_figure, columns.sample(at))):
            _ask(columns, at, "a fee", "fees")


def _near_entry(columns: Columns, at: int) -> bool:
    entry = next(columns.texts(role) for role in ("entry_price", "buy_price", "price") if role in columns.roles)
    pairs = [(_figure(a), _figure(b)) for a, b in zip(entry[:200], columns.table.texts(at), strict=False)]
    ratios = [other / price for price, other in pairs if price and other]
    return len(ratios) > 1 and all(Decimal("0.6") < ratio < Decimal("1.6") for ratio in ratios)


def _unread(
    columns: Columns, heading: re.Pattern[str], test: Test, but: re.Pattern[str] | None = None
) -> Iterator[int]:
    """Those with such a heading, most of whose cells pass the test."""
    guessed = {label for question in columns.questions for label in question.guess}
    for at in columns.unread:
        key = columns.key(at)
        if heading.search(key) and not (but and but.search(key)) and columns.label(at) not in guessed:
            sample = columns.sample(at)
            if 2 * sum(bool(test(text)) for text in sample) > len(sample):
                yield at


def _ask(columns: Columns, at: int, what: str, role: str) -> None:
    columns.ask(f"{columns.label(at)!r} was not read, and looks like {what}.", {columns.label(at): role})


def _missing(columns: Columns, what: str, guess: int | None, role: str, advice: str) -> None:
    asks = {what: None} if what in ("symbol", "date") else None
    if guess is None:
        how = f"Name it with columns, such as {spelled({'My heading': role})}"
        columns.ask(
            f"No column holds the {what}.{advice} The sheet has: {mapping.listed(columns.table)}. {how}.", asks=asks
        )
    else:
        label = columns.label(guess)
        columns.ask(f"No column is known to hold the {what}. It may be {label!r}.{advice}", {label: role}, asks)


def _figure(text: str) -> Decimal | None:
    try:
        return cells.number(text)
    except ValueError:
        return None


def _is_number(text: str) -> bool:
    return _figure(text) is not None


def _is_money(text: str) -> bool:
    return _is_number(text) and not text.endswith(("%", "R"))


def _is_side(text: str) -> bool:
    return bool(re.search(r"(?i)\b(buy|sell|bought|sold|long|short|[bs]t[oc])\b|^[bs]$", text))


def _is_date(text: str) -> bool:
    try:
        return not _is_number(text) and bool(
            cells.moment(text, "dmy" if cells.date_orders([text]) == {"dmy"} else "mdy")
        )
    except ValueError:
        return False
