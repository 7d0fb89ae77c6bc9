"""Interactive Brokers' Flex reports: XML, CSV with the columns that their owner chose, and what sync saves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, get_args

from ....model.account import TransferKind
from ....model.errors import invalid
from ....model.statement import Skipped, Statement
from ...parsing import broker, cells, records
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table
from . import _ibkr as ibkr
from . import _ibkr_cash as cash
from . import _ibkr_events as events
from . import _ibkr_stated as stated

OWN_HEADINGS = {"tradeprice", "ibcommission", "fifopnlrealized", "clientaccountid", "currencyprimary", "ibexecid"}
ELEMENTS = ("Trade", "TradeConfirm", "Order", "CorporateAction", "CashTransaction", "Transfer")
SECTIONS = (*ELEMENTS, "OpenPosition")
SYNCED = "as IBKR may have sold lots from before the first sync"
MARKERS = {"BOF", "BOA", "BOS", "EOS", "EOA", "EOF"}
"""The rows that frame a file, an account and a section, where the query asks for them."""

Sections = dict[str, list[Table]]


def identify(source: Source) -> bool:
    if source.kind == "xml":
        return "<FlexQueryResponse" in source.head
    headers = (set(map(cells.key, sheet[at].cells)) for sheet, at in source.tops())
    return records.is_synced(source, "ibkr") or any(len(keys & OWN_HEADINGS) > 1 for keys in headers)


def extract(source: Source) -> Statement:
    statement = Statement(format=f"ibkr-flex-{source.kind if source.kind in ('xml', 'json') else 'csv'}")
    if source.kind == "json":
        sections = _by_element(source, enumerate(records.synced(source)[1], 1))
    else:
        sections = _xml(source, statement) if source.kind == "xml" else _csv(source, statement)
    read = []
    trades = [_finest(table) for table in sections["Trade"] or sections["TradeConfirm"] or sections["Order"]]
    for table in trades:
        read += ibkr.trades(table, {}, statement.skipped)
    for table in map(_details, sections["CorporateAction"]):
        read += events.corporate_actions(table, statement)
    for table in map(_details, sections["Transfer"]):
        read += events.transfers(table, statement.skipped)
    payments = [_details(table) for table in sections["CashTransaction"]]
    for table in payments:
        _book(table, statement)
    statement.rates = cash.rates([*trades, *payments])
    named = {name for table in sections["CashTransaction"] for name in table.texts(ibkr.ACCOUNT)}
    statement.account = ibkr.account_name(min(named)) if any(named) else None
    _add_stated(source, statement, ibkr.finish(statement, events.with_premiums(read)), sections)
    return statement


def _add_stated(source: Source, statement: Statement, read: list[ibkr.TradeRow], sections: Sections) -> None:
    stated.add_results(statement, read, SYNCED if source.kind == "json" else None)
    if source.kind != "json":  # a sync has nobody to ask about a difference
        stated.add_cash(statement, read)
    if sections["OpenPosition"] and source.kind == "xml":
        stated.add_positions(statement, map(_latest, sections["OpenPosition"]), {})


def _latest(table: Table) -> Table:
    """A report that is broken out by day lists each day's positions."""
    return table.split("reportDate", max(table.texts("reportDate")).__eq__)[0]


def _book(table: Table, statement: Statement) -> None:
    table = broker.keep(table, "Type", _kind, "not a trade ({})", statement.skipped)
    for kind in get_args(TransferKind):
        cash.book(table.split("Type", lambda text: _kind(text) == kind)[0], kind, statement)  # noqa: B023


def _kind(text: str) -> TransferKind | None:
    return "transfer" if "deposit" in text.lower() else cash.KINDS.get(text.lower())


def _xml(source: Source, statement: Statement) -> Sections:
    from lxml import etree

    try:
        root = etree.fromstring(
            source.text.lstrip().encode(), etree.XMLParser(resolve_entities=False, encoding="utf-8")
        )
    except etree.XMLSyntaxError as error:
        raise invalid(f"{source.name} is not whole XML ({error.msg}). Download it again.") from None
    statement.currency = next((about.get("currency") for about in root.iter("AccountInformation")), None)
    numbered: list[tuple[int, Mapping[str, Any]]] = []
    for report in root.iter("FlexStatement"):
        base = next((about.get("currency") for about in report.iter("AccountInformation")), None)
        shared = {"accountId": report.get("accountId"), "baseCurrency": base}
        statement.written = _generated(report.get("whenGenerated", ""))
        numbered += [(row.sourceline, {"element": row.tag, **shared, **row.attrib}) for row in report.iterfind("*/*")]
    return _by_element(source, numbered)


def _generated(text: str) -> datetime | None:
    """Only a layout that begins with the year leaves no doubt."""
    try:
        return datetime.fromisoformat(text.replace(";", "T")).replace(tzinfo=broker.EASTERN)
    except ValueError:
        return None


def _by_element(source: Source, numbered: Iterable[tuple[int, Mapping[str, Any]]]) -> Sections:
    rows = [(number, record) for number, record in numbered if record.get("element") in SECTIONS]
    sections: Sections = defaultdict(list)
    for element in SECTIONS:
        if found := [(number, record) for number, record in rows if record["element"] == element]:
            sections[element].append(records.table(source, [r for _, r in found], [n for n, _ in found]))
    return sections


def _csv(source: Source, statement: Statement) -> Sections:
    """Each section begins with its own header, and only its headings tell what it is."""
    tables: list[Table] = []
    for row in source.rows:
        if _is_header(row):
            tables.append(Table(source, row, []))
        elif tables and row.cell(0) not in MARKERS:
            tables[-1].rows.append(row)
    sections: Sections = defaultdict(list)
    for table in tables:
        if table.has("Symbol", "Quantity", ibkr.PRICE) and not table.has("Direction") and not _is_exercises(table):
            sections["Trade"].append(table)
        elif table.has("Description", "Quantity", "Proceeds", "Type"):
            sections["CorporateAction"].append(table)
        elif table.has("Type", "Amount"):
            sections["CashTransaction"].append(table)
        elif table.rows:
            why = f"this row and the {len(table.rows) - 1} after it are of a section that has no trades"
            statement.skipped.append(Skipped(table.rows[0].number, why))
    if not sections["Trade"]:
        raise invalid(f"{source.name} has no trades with Symbol, Quantity and TradePrice. Add them to the Flex Query.")
    return sections


def _is_header(row: Row) -> bool:
    keys = {cell.lower() for cell in row.cells}
    return row.cell(0) == "HEADER" or bool(keys & {"symbol", "clientaccountid", "currencyprimary", "fromcurrency"})


def _is_exercises(table: Table) -> bool:
    """That section repeats trades."""
    return table.has("MarkPrice")


def _finest(table: Table) -> Table:
    """A query may list the same trades as fills, as orders, as closed lots and as sums."""
    levels = set(map(str.upper, table.texts("LevelOfDetail")))
    level = next((level for level in ("EXECUTION", "ORDER") if level in levels), None)
    if level is None and levels - {""}:
        raise invalid(f"{table.source.name} lists no executions. Select Executions in the Flex Query's Trades section.")
    return table.split("LevelOfDetail", lambda text: text.upper() in (level, ""))[0]


def _details(table: Table) -> Table:
    return table.split("LevelOfDetail", lambda level: level.upper() != "SUMMARY")[0]
