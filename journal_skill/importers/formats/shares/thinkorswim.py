"""thinkorswim's account statement: fills from Account Trade History, and from the cash sections their
fees, expiries, assignments, transfers and income."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, tzinfo
from decimal import Decimal
from itertools import takewhile
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from ....model.account import Transfer, TransferKind
from ....model.errors import invalid
from ....model.fill import ZERO, Fill
from ....model.instruments.options import option_symbol, under_index
from ....model.statement import Execution, Skipped, StatedCash, Statement
from ....model.values import tidy
from ...parsing import broker, cells, symbols
from ...parsing.cash import kind_in
from ...parsing.source import Source
from ...parsing.table import Table
from . import _thinkorswim_stated as stated

TITLE = re.compile(r"(?:Account Statement|Today.s Trade Activity) for \**(\S+)", re.IGNORECASE)
FILLS = ("Exec Time", "Pos Effect", "Symbol", "Type")
OPTION = re.compile(
    r"(?P<root>[A-Z][\w./]*) (?:100 )?(?:\(.*?\) )?(?P<day>\d\d?[ -][A-Z]{3}[ -]\d+) (?:[(\[].*?[)\]] )*"
    r"(?P<strike>[\d.]+) (?P<right>CALL|PUT)",
    re.IGNORECASE,
)
OPTION_CODE = re.compile(r"\.(?P<root>[A-Z][\w/]*?)(?P<day>\d{6})(?P<right>[CP])(?P<strike>[\d.]+)$")
REMOVED = re.compile(r"(?:EXPIRATION|ASSIGNMENT|EXERCISE|:) ([-+]?\d{1,9})(?:\.0*)? [.A-Z]", re.IGNORECASE)
DELIVERED = re.compile(r"(BOT|BOUGHT|SOLD) [-+]?(\d[\d,]*(?:\.\d+)?) ([A-Z./]+) (?:UPON|DUE TO)", re.IGNORECASE)
SPLIT = re.compile(r"SPLIT\b.*? ([-+]?\d{1,9}(?:\.\d+)?) ([A-Z][A-Z./]{0,5})$", re.IGNORECASE)
TRANSFERS = {"EFN", "FND", "WIN", "WOU", "CRC", "CDB", "ACH"}
DIVIDEND_OR_INTEREST, ADJUSTMENTS = "DOI", {"JRN", "ADJ"}
PAYER = re.compile(r"~([A-Z][A-Z./]{0,9})$")
FRACTION = re.compile(r"(\d+)'(\d{1,3})")
DAY_STARTS = {1: "America/New_York", 0: "America/Chicago", 23: "America/Denver", 22: "America/Los_Angeles"}
"""The daily balance is struck at midnight in Chicago, so its hour tells the zone of the file's clock."""
HUNDRED = Decimal(100)


class CashRow(NamedTuple):
    """A row of a cash section."""

    row: int
    time: datetime
    kind: str
    text: str
    fees: Decimal
    amount: Decimal


def identify(source: Source) -> bool:
    return any(TITLE.match(sheet[at].cell(0)) for sheet, at in source.tops()) or bool(source.table(*FILLS, "Spread"))


def extract(source: Source) -> Statement:
    account = next((f"thinkorswim {found[1][:40]}" for row in source.rows if (found := TITLE.match(row.cell(0)))), None)
    statement = Statement(format="thinkorswim-statement-csv", account=account, currency="USD")
    history = next(_sections(source, *FILLS), None)
    if history is None:
        raise invalid(f"{source.name} has no Account Trade History. Open that section in thinkorswim and export again.")
    cash = list(_sections(source, "Type", "Ref #", "Description", "Amount"))
    zone = source.timezone or _zone(cash)
    underlyings, executions = _fills(history, zone)
    entries = [entry for table in cash for entry in _entries(table, zone)]
    if cash:
        executions = _with_fees(executions, underlyings, [e for e in entries if e.kind == "TRD"], statement)
    others = [execution for entry in entries if entry.kind != "TRD" and (execution := _other(entry, statement))]
    others = _named_as_traded(others, executions)
    statement.executions = broker.net_splits(sorted(broker.oldest_first(executions) + others, key=broker.time_of))
    stated.add_positions(source, statement, max((entry.time for entry in entries), default=None))
    if cash and all(each.multiplier in (1, HUNDRED) and not each.currency for each in executions):
        stated.add_balance(cash[0], statement)
    return statement


def _named_as_traded(removals: list[Execution], fills: list[Execution]) -> list[Execution]:
    """The history may list a weekly option under its index, where the row of its expiry has its own root."""
    traded = {fill.symbol for fill in fills}
    return [
        replace(each, symbol=name)
        if each.symbol not in traded and (name := under_index(each.symbol)) in traded
        else each
        for each in removals
    ]


def _sections(source: Source, *headings: str) -> Iterator[Table]:
    """A section ends at the next title, which stands by itself in the first column."""
    wanted = set(map(cells.key, headings))
    for at, row in enumerate(source.rows):
        if "type" in map(str.lower, row.cells) and wanted <= set(map(cells.key, row.cells)):
            body = (source.rows[below] for below in range(at + 1, len(source.rows)))
            yield Table(source, row, list(takewhile(lambda row: any(row.cells[1:4]) or not row.cell(0), body)))


def _zone(cash: list[Table]) -> tzinfo | None:
    balances = cash[0].split("Type", lambda kind: kind == "BAL")[0].texts("Time") if cash else []
    hours = {int(found[1]) if (found := re.fullmatch(r"(\d\d?):00(:00)?", text)) else None for text in balances}
    return next((ZoneInfo(name) for hour, name in DAY_STARTS.items() if hours == {hour}), None)


def _fills(table: Table, zone: tzinfo | None) -> tuple[list[str], list[Execution]]:
    """Each fill, and the name that the cash sections know it by."""
    stamps = table.texts("Exec Time")
    for at in range(1, len(stamps)):
        stamps[at] = stamps[at] or stamps[at - 1]  # a spread's later legs have no time
    names, kinds = broker.names(table, "Symbol"), [kind.upper() for kind in table.texts("Type")]
    columns = (
        table.times("Exec Time", stamps, zone=zone, order="mdy"),
        broker.sides(table, "Side"),
        broker.sizes(table, "Qty"),
        table.amounts("Price", [_in_points(price) for price in table.texts("Price")]),
        table.texts("Pos Effect"),
        table.texts("Exp"),
        table.numbers("Strike"),
    )
    executions = []
    for row, name, kind, *values in zip(table.rows, names, kinds, *columns, strict=True):
        time, side, quantity, price, effect, expiry, strike = values
        multiplier: Decimal | None
        symbol, multiplier, currency = symbols.share(name), Decimal(1), None
        if name.startswith("/"):
            size = re.search(r" 1/(\d+)", name)
            symbol, multiplier = re.split("[ :]", name[1:])[0] or name, Decimal(size[1]) if size else None
            if kind in ("CALL", "PUT"):
                symbol = f"{symbol} {expiry.lstrip('/')} {tidy(strike or ZERO):f}{kind[0]}"
        elif kind in ("CALL", "PUT"):
            symbol, multiplier = _option(table, name, expiry, kind, strike), HUNDRED
            if not symbol:
                raise table.error(row, "Exp", expiry, "which with its Strike names no option. Export the file again")
        elif kind == "FOREX":
            symbol, currency = name.replace("/", ""), name[-3:]
        fill = Fill(time, side, quantity, price)
        closes: Literal["close"] | None = "close" if "CLOSE" in effect.upper() else None  # "open" may also net off
        executions.append(Execution(symbol=symbol, fill=fill, multiplier=multiplier, currency=currency, effect=closes))
    return [name.split()[0].partition(":")[0] for name in names], executions


def _option(table: Table, root: str, expiry: str, right: str, strike: Decimal | None) -> str:
    try:
        day = cells.moment(re.sub(r" *[(\[].*", "", expiry), table.source.date_order or "mdy")
    except ValueError:
        return ""
    return option_symbol(root, day.date(), right, strike) if day and strike else ""


def _in_points(price: str) -> str:
    """Grains are quoted in eighths (450'2), and bonds in 32nds and their quarters (117'055)."""
    if not (found := FRACTION.fullmatch(price)):
        return price.replace("''", " 64ths ")  # which is refused, rather than read as thousands
    part = found[2]
    eighths = Decimal("01235678".index(part[2])) if part[2:] and part[2] in "01235678" else ZERO
    fraction = Decimal(part) / 8 if len(part) == 1 else (int(part[:2]) + eighths / 8) / 32
    return cells.Typed(int(found[1]) + fraction)


def _entries(table: Table, zone: tzinfo | None) -> Iterator[CashRow]:
    table = table.split("Type", lambda kind: kind.upper() not in ("", "BAL"))[0]
    days, clocks = table.texts(("Exec Date", "Date")), table.texts(("Exec Time", "Time"))
    stamps = [f"{day} {clock}" for day, clock in zip(days, clocks, strict=True)]
    columns = (
        table.times(("Exec Date", "Date"), stamps, zone=zone, order="mdy"),
        table.texts("Type"),
        table.texts("Description"),
        table.numbers("Misc Fees"),
        table.numbers("Commissions & Fees"),
        table.numbers("Amount"),
    )
    for row, time, kind, text, misc, commission, amount in zip(table.rows, *columns, strict=True):
        kind = kind.upper() if table.has("Misc Fees") or kind.upper() == "TRD" else f"{kind} of a side account"
        yield CashRow(row.number, time, kind, text[:300], -(misc or ZERO) - (commission or ZERO), amount or ZERO)


def _with_fees(
    executions: list[Execution], underlyings: list[str], trades: list[CashRow], statement: Statement
) -> list[Execution]:
    """A row's fees go to the fills of its underlying that are nearest in time, shared by their quantity."""
    orders: dict[str, dict[datetime, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, (name, execution) in enumerate(zip(underlyings, executions, strict=True)):
        orders[name][execution.fill.time].append(at)
    times = {name: sorted(by_time) for name, by_time in orders.items()}
    charged: dict[tuple[str, datetime], Decimal] = defaultdict(Decimal)
    for entry in trades:
        words = re.split(r"[ :]", re.sub(r".*?(BOT|SOLD) ", "", entry.text.upper(), count=1))
        name = next((word for word in words if word in orders), "")
        at = bisect_left(times.get(name, []), entry.time)
        near = [time for time in times.get(name, [])[max(at - 1, 0) : at + 1] if time.date() == entry.time.date()]
        if near:
            charged[name, min(near, key=lambda time: abs(time - entry.time))] += entry.fees
        else:
            _skip(entry, "not in Account Trade History", entry.text[:60], statement)
    fees = [ZERO] * len(executions)
    for (name, time), total in charged.items():
        legs = [at for at in orders[name][time] if executions[at].multiplier != 1] or orders[name][time]
        size = sum(executions[at].fill.quantity for at in legs) or 1
        for at in legs:
            fees[at] = tidy(total * executions[at].fill.quantity / size, 4)
        fees[legs[0]] += total - sum(fees[at] for at in legs)
    return [replace(each, fill=replace(each.fill, fees=fee)) for each, fee in zip(executions, fees, strict=True)]


def _other(entry: CashRow, statement: Statement) -> Execution | None:
    """The contracts or shares that a row moves. A row that moves none is cash, or is skipped."""
    text = entry.text
    if (found := DELIVERED.search(text)) and (size := Decimal(found[2].replace(",", ""))):
        fill = Fill(entry.time, "sell" if found[1].upper() == "SOLD" else "buy", size, tidy(abs(entry.amount) / size))
        return Execution(symbol=symbols.share(found[3]), fill=replace(fill, fees=entry.fees), multiplier=Decimal(1))
    contract = symbols.from_words(OPTION_CODE, text) or symbols.from_words(OPTION, text)
    if contract and (found := REMOVED.search(text)) and (size := Decimal(found[1])):
        settled_at = tidy(abs(entry.amount / size) / HUNDRED)
        fill = Fill(entry.time, broker.side_of(size), abs(size), settled_at, entry.fees)
        return Execution(symbol=contract, fill=fill, multiplier=HUNDRED, removal=True)
    if entry.kind == "RAD" and not contract and (found := SPLIT.search(text)) and (size := Decimal(found[1])):
        fill = Fill(entry.time, broker.side_of(size), abs(size), ZERO, ZERO)
        return Execution(symbol=symbols.share(found[2]), fill=fill, multiplier=Decimal(1), split=True)
    if entry.amount and (kind := _kind_of_cash(entry)):
        payer = PAYER.search(text) if kind != "transfer" else None
        symbol = symbols.share(payer[1]) if payer else None
        statement.transfers.append(Transfer(entry.time, entry.amount, note=text, kind=kind, symbol=symbol))
    else:
        _skip(entry, "not a trade", f"{entry.kind}: {text[:60]}", statement)
    return None


def _skip(entry: CashRow, why: str, what: str, statement: Statement) -> None:
    statement.skipped.append(Skipped(entry.row, f"{why} ({what})"))
    if entry.amount and "side account" not in entry.kind:
        statement.stated.unread_cash.append(StatedCash(symbol=what, amount=entry.amount - entry.fees))


def _kind_of_cash(entry: CashRow) -> TransferKind | None:
    """A journal entry may only move money to the futures or forex side, so it counts if its words say what it is."""
    said = kind_in(entry.text.partition("~")[0])
    if entry.kind in TRANSFERS or "ELECTRONIC FUNDING" in entry.text.upper():
        return None if "position adjustment" in entry.text.lower() else "fee" if said == "fee" else "transfer"
    said = None if said == "transfer" else said
    if entry.kind == DIVIDEND_OR_INTEREST:
        return said or ("interest" if re.search(r"\bINT\b", entry.text.upper()) else "dividend")
    return said if entry.kind in ADJUSTMENTS else None
