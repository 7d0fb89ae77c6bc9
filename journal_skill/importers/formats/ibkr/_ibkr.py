"""Interactive Brokers' rows of trades, which its activity statements and Flex reports head differently."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Literal, NamedTuple

from ....model.fill import ZERO, Fill, Side
from ....model.instruments.options import coded_option
from ....model.statement import Cancellation, Execution, Skipped, Statement
from ....model.values import tidy
from ...parsing import broker, symbols
from ...parsing.table import Table

ACCOUNT = ("ClientAccountID", "accountId", "Account")
ASSET = ("Asset Category", "AssetClass")
CURRENCY = ("CurrencyPrimary", "Currency")
PRICE = ("T. Price", "TradePrice", "Price")
WHEN = ("Date/Time", "TradeDate", "Settle Date", "ReportDate", "Date")
REALISED = ("Realized P/L", "FifoPnlRealized")
OPTION = re.compile(r"^(?P<root>.+?) (?P<day>\d\d[A-Za-z]{3}\d\d) (?P<strike>[\d.]+) (?P<right>[CP])$")
COMMISSION_IN_BASE = re.compile(r"Comm in [A-Z]{3}", re.IGNORECASE)
EFFECTS: dict[frozenset[str], Literal["open", "close"]] = {frozenset("O"): "open", frozenset("C"): "close"}


class Listing(NamedTuple):
    symbol: str
    multiplier: Decimal | None


class TradeRow(NamedTuple):
    row: int
    account: str
    execution: Execution
    cancelled: bool = False
    original_id: str | None = None
    """Of the fill that it cancels."""
    codes: Set[str] = frozenset()
    cash: Decimal | None = None
    """Its proceeds, before commission."""
    basis: Decimal | None = None
    realised: Decimal | None = None


class _TradeCells(NamedTuple):
    name: str
    description: str
    asset: str
    time: datetime
    quantity: Decimal
    price: Decimal
    multiplier: Decimal | None
    proceeds: Decimal | None
    commission: Decimal | None
    tax: Decimal | None
    realised: Decimal | None
    basis: Decimal | None
    currency: str
    fee_currency: str
    side: str
    effect: str
    notes: str
    id: str | None
    original_id: str | None


def account_name(number: str) -> str:
    """A consolidated statement adds a remark to the number."""
    return f"IBKR {number.partition(' ')[0][:40]}".strip()


def symbol(name: str, description: str = "") -> str:
    if coded := coded_option(name.upper()):
        return coded.symbol
    option = symbols.from_words(OPTION, name) or symbols.from_words(OPTION, description)
    return option or symbols.share(re.sub(r" -?[\d.]+%$", "", name))  # a bond is followed by the fill's yield


def currencies(table: Table, column: tuple[str, ...] = CURRENCY) -> list[str]:
    return [text.upper() for text in table.texts(column)]


def times(table: Table) -> list[datetime]:
    """In New York's time, unless the user says that the report was set to another."""
    days, clocks = table.texts(WHEN[1:]), table.texts("TradeTime")
    stamps = [
        re.sub(r"(?<=.{8})[;, ]+(\d\d):?(\d\d):?(\d\d)\b", r" \1:\2:\3", stamp or f"{day} {clock}".strip())
        for stamp, day, clock in zip(table.texts(WHEN[0]), days, clocks, strict=True)
    ]
    return table.times(WHEN, stamps, zone=table.source.timezone or broker.EASTERN)


def trades(table: Table, listed: Mapping[str, Listing], skipped: list[Skipped]) -> list[TradeRow]:
    table = broker.keep(
        table, ASSET, lambda kind: kind.upper() not in ("FOREX", "CASH"), "a currency conversion", skipped
    )
    table = broker.keep(table, "Quantity", lambda size: size.strip("-0.,"), "it has no quantity", skipped)
    read = []
    for row, account, cells in zip(table.rows, table.texts(ACCOUNT), _trade_cells(table), strict=True):
        codes = {*re.split(r"\W+", f"{cells.effect};{cells.notes}")}
        listing = listed.get(cells.name) or Listing(symbol(cells.name, cells.description), cells.multiplier)
        cancelled = "Ca" in codes or "(CA" in cells.side.upper()
        original_id = None if cells.original_id == "0" else cells.original_id
        stated = codes, cells.proceeds, cells.basis, cells.realised
        read.append(TradeRow(row.number, account, _execution(cells, listing, codes), cancelled, original_id, *stated))
    return read


def _trade_cells(table: Table) -> Iterator[_TradeCells]:
    """A statement may give the commission in the account's currency, as `Comm in USD`."""
    in_base = next(filter(COMMISSION_IN_BASE.fullmatch, table.header.cells), "")
    fee_currencies = currencies(table, ("IBCommissionCurrency", "CommissionCurrency"))
    if in_base and not table.has("Comm/Fee"):
        fee_currencies = [in_base[-3:].upper()] * len(table.rows)
    columns = zip(
        broker.names(table, "Symbol"),
        table.texts("Description"),
        table.texts(ASSET),
        times(table),
        table.amounts("Quantity"),
        table.amounts(PRICE),
        table.numbers("Multiplier"),
        table.numbers(("Proceeds", "Notional Value", "TradeMoney")),
        table.numbers(("Comm/Fee", "IBCommission", "Commission", in_base or "Commission")),
        table.numbers(("Taxes", "Tax")),
        table.numbers(REALISED),
        table.numbers(("Basis", "CostBasis", "Cost")),
        currencies(table),
        fee_currencies,
        table.texts("Buy/Sell"),
        table.texts("Open/CloseIndicator"),
        table.texts(("Code", "Notes/Codes", "Notes")),
        broker.ids(table, "TradeID"),
        broker.ids(table, "OrigTradeID"),
        strict=True,
    )
    return map(_TradeCells._make, columns)


def _execution(cells: _TradeCells, listing: Listing, codes: set[str]) -> Execution:
    multiplier = _multiplier(cells.asset, listing.multiplier, cells.quantity * cells.price, cells.proceeds)
    fees = None if cells.commission is None else -cells.commission - (cells.tax or ZERO)
    price = _cash_settlement(cells, fees, multiplier) if not cells.price and codes & {"A", "Ex"} else cells.price
    foreign = fees and cells.currency and cells.fee_currency not in ("", cells.currency)
    selling = cells.quantity < 0 or (cells.side.upper().startswith("SELL") and "(CA" not in cells.side.upper())
    selling = selling or cells.side.upper().startswith("BUY (CA")  # a cancellation is the opposite of its fill
    side: Side = "sell" if selling else "buy"
    return Execution(
        symbol=listing.symbol,
        fill=Fill(cells.time, side, abs(cells.quantity), price, None if foreign else fees, id=cells.id),
        currency=cells.currency or None,
        multiplier=multiplier,
        effect=_effect(codes, cells.realised),
        net_realised=cells.realised or None,
        other_fee=(fees, cells.fee_currency) if fees and foreign else None,
    )


def _effect(codes: set[str], realised: Decimal | None) -> Literal["open", "close"] | None:
    return EFFECTS.get(frozenset(codes & {"O", "C"})) or ("close" if realised and "O" not in codes else None)


def _cash_settlement(cells: _TradeCells, fees: Decimal | None, multiplier: Decimal | None) -> Decimal:
    """The price at which an index option was exercised or assigned. One that delivers shares has none."""
    implied = cells.realised - cells.basis + (fees or ZERO) if cells.realised and cells.basis else ZERO
    return tidy(abs((cells.proceeds or implied) / cells.quantity / (multiplier or 100)), 4)


def finish(statement: Statement, read: list[TradeRow]) -> list[TradeRow]:
    """Leave out each cancelled trade with its cancellation. Returns the rows that stand."""
    void: set[int] = set()
    for cancellation, original in _cancelled(read):
        void |= {id(cancellation), id(original)}
        execution = _in_account(original) if original else _as_first_reported(cancellation)
        statement.cancellations.append(Cancellation(execution, fill_in_file=original is not None))
    statement.skipped += [Skipped(each.row, "the trade was cancelled") for each in read if id(each) in void]
    statement.account = statement.account or account_name(min((each.account for each in read), default=""))
    kept = [each for each in read if id(each) not in void]
    statement.executions = broker.net_splits(sorted(map(_in_account, kept), key=broker.time_of))
    return kept


def _cancelled(read: list[TradeRow]) -> Iterator[tuple[TradeRow, TradeRow | None]]:
    """Each cancellation, with its fill if the file has that. An activity statement marks both."""
    alike: dict[object, list[TradeRow]] = defaultdict(list)
    for each in read:
        fill = each.execution.fill
        alike[each.account, each.execution.symbol, fill.quantity, fill.price].append(each)
    for rows in alike.values():
        while cancellation := next((each for each in reversed(rows) if each.cancelled), None):
            rows.remove(cancellation)
            fitting = [each for each in rows if _may_cancel(cancellation, each)]
            if original := max(fitting, key=partial(_likelihood, cancellation), default=None):
                rows.remove(original)
            yield cancellation, original


def _may_cancel(cancellation: TradeRow, row: TradeRow) -> bool:
    undoing, fill = cancellation.execution.fill, row.execution.fill
    if cancellation.original_id and fill.id:
        return cancellation.original_id == fill.id
    return fill.side != undoing.side and (row.cancelled or fill.time <= undoing.time)


def _likelihood(cancellation: TradeRow, row: TradeRow) -> tuple[bool, bool, bool, datetime]:
    """A fill that is booked again follows the cancellation."""
    fill = row.execution.fill
    return row.cancelled, fill.id == cancellation.execution.fill.id, row.row < cancellation.row, fill.time


def _in_account(row: TradeRow) -> Execution:
    return replace(row.execution, account=account_name(row.account) if row.account else None)


def _as_first_reported(cancellation: TradeRow) -> Execution:
    undoing = cancellation.execution.fill
    side: Side = "buy" if undoing.side == "sell" else "sell"
    fill = Fill(undoing.time, side, undoing.quantity, undoing.price, id=cancellation.original_id)
    return replace(_in_account(cancellation), fill=fill)


def _multiplier(kind: str, stated: Decimal | None, points: Decimal, proceeds: Decimal | None) -> Decimal | None:
    if kind.upper().startswith(("BOND", "BILL", "TREASURY")):
        return Decimal("0.01")  # priced in percent of the face value
    if stated or kind.upper().startswith(("STK", "STOCK", "CRYPTO", "FUND", "MUTUAL")):
        return stated or Decimal(1)
    return tidy(Decimal(f"{abs(proceeds / points):.4g}")) if proceeds and points else None
