"""Interactive Brokers' activity statement: many tables in one CSV, each row led by its section's name."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ....model.errors import invalid
from ....model.statement import Skipped, StatedBalance, Statement
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table
from . import _ibkr as ibkr
from . import _ibkr_cash as cash
from . import _ibkr_events as events
from . import _ibkr_stated as stated


def identify(source: Source) -> bool:
    starts = (["statement", "header"], ["trades", "header"])
    return any(",".join(sheet[at].cells[:2]).lower().split(",")[:2] in starts for sheet, at in source.tops())


def extract(source: Source) -> Statement:
    if wrapped := next((row for row in source.rows if row.cell(0).startswith("Trades,")), None):
        raise source.error(
            wrapped, "a spreadsheet program has saved it as one cell. Import the file as it was downloaded."
        )
    sections = _sections(source)
    about = {row.cell(2): row.cell(3) for table in sections["account information"] for row in table.rows}
    if not (about or sections["trades"]):
        raise invalid(f"{source.name} has no Trades section. Export an Activity statement, in English.")
    statement = Statement(
        format="ibkr-activity-csv",
        account=ibkr.account_name(about["Account"]) if "Account" in about else None,
        currency=about.get("Base Currency"),
    )
    listed, read = _listings(sections["financial instrument information"]), []
    for table in map(_data, sections["trades"]):
        read += ibkr.trades(_orders(table), listed, statement.skipped)
    for table in map(_data, sections["corporate actions"]):
        read += events.corporate_actions(table, statement)
    for table in map(_data, sections["transfers"]):
        read += events.transfers(table, statement.skipped)
    for name, kind in cash.KINDS.items():
        for table in map(_data, sections[name]):
            cash.book(table, kind, statement)
    statement.skipped += _stray(source)
    read = ibkr.finish(statement, events.with_premiums(read))
    stated.add_results(statement, read)
    stated.add_cash(statement, read)
    if sections["open positions"] or sections["mark-to-market performance summary"]:
        stated.add_positions(statement, map(_data, sections["open positions"]), listed)
    _add_balance(statement, sections)
    statement.stated_net = _total(sections["trades"], {execution.currency for execution in statement.executions})
    return statement


def _listings(tables: list[Table]) -> dict[str, ibkr.Listing]:
    """By each name that a trade may give the instrument."""
    listed: dict[str, ibkr.Listing] = {}
    for table in map(_data, tables):
        columns = table.texts("Symbol"), table.texts("Description"), table.numbers("Multiplier")
        for name, description, multiplier in zip(*columns, strict=True):
            listing = ibkr.Listing(ibkr.symbol(name, description), multiplier)
            listed |= dict.fromkeys((name.upper(), description.upper()), listing)
    return listed


def _add_balance(statement: Statement, sections: dict[str, list[Table]]) -> None:
    """Where its cash is all in one currency, and no future or CFD is settled day by day."""
    kinds = {kind.lower() for table in sections["trades"] for kind in _data(table).texts(ibkr.ASSET)}
    foreign = {item.currency for item in statement.items()} - {None, statement.currency}
    if foreign or any(word in kind for kind in kinds for word in ("futur", "cfd", "forex")):
        return
    for table in sections["cash report"]:
        table = table.split("Currency", "Base Currency Summary".__eq__)[0]
        cash = dict(zip(table.texts("Currency Summary"), table.numbers("Total"), strict=True))
        if (opening := cash.get("Starting Cash")) is not None and (closing := cash.get("Ending Cash")) is not None:
            statement.stated.balances.append(StatedBalance(opening=opening, closing=closing))


def _stray(source: Source) -> Iterator[Skipped]:
    stray = (row for row in source.rows if row.cell(2).lower() == "order" and not _is_trade(row))
    yield from (Skipped(row.number, "an order that does not begin with Trades,Data") for row in stray)


def _is_trade(row: Row) -> bool:
    return (row.cell(0).lower(), row.cell(1).lower()) == ("trades", "data")


def _sections(source: Source) -> dict[str, list[Table]]:
    """A section has a new header wherever its columns change."""
    sections: dict[str, list[Table]] = defaultdict(list)
    for row in source.rows:
        tables = sections[row.cell(0).lower()]
        if row.cell(1).lower() == "header":
            tables.append(Table(source, row, []))
        elif tables:
            tables[-1].rows.append(row)
    return sections


def _data(table: Table) -> Table:
    return table.split(1, lambda kind: kind.lower() == "data")[0].split(2, lambda text: text[:5].lower() != "total")[0]


def _orders(table: Table) -> Table:
    """Under an order may stand its fills and the lots that it closed, which repeat it."""
    ordered = "order" in map(str.lower, table.texts("DataDiscriminator"))
    details = {"closedlot", "washsale", *(["trade"] if ordered else [])}
    return table.split("DataDiscriminator", lambda kind: kind.lower() not in details)[0]


def _total(tables: list[Table], currencies: set[str | None]) -> Decimal | None:
    """Each asset class has its total in each currency, and again in the account's."""
    totals = []
    for table in tables:
        table = table.split(1, lambda kind: kind.lower() == "total")[0].split("Currency", currencies.__contains__)[0]
        totals += [
            total for total in table.split(ibkr.ASSET, "Forex".__ne__)[0].numbers(ibkr.REALISED) if total is not None
        ]
    return sum(totals, Decimal(0)) if totals and len(currencies) == 1 else None
