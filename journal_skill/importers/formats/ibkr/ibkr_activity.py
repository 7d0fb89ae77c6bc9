"""Interactive Brokers' activity statement: many tables in one CSV, each row led by its section's name."""

from collections import defaultdict
from decimal import Decimal

from ....model.errors import invalid
from ....model.statement import Skipped, Statement
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table
from . import _ibkr as ibkr

NOT_TRADES = (
    "Fees",
    "Dividends",
    "Payment In Lieu Of Dividends",
    "Withholding Tax",
    "Interest",
    "Commission Adjustments",
    "Transfers",
)
"""The sections that move money or shares besides those read. The others sum up or describe."""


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
    listed: dict[str, ibkr.Listing] = {}
    for table in map(_data, sections["financial instrument information"]):
        columns = table.texts("Symbol"), table.texts("Description"), table.numbers("Multiplier")
        for name, description, multiplier in zip(*columns, strict=True):
            instrument = ibkr.Listing(ibkr.symbol(name, description), multiplier)
            listed |= dict.fromkeys((name.upper(), description.upper()), instrument)
    read = []
    for table in map(_data, sections["trades"]):
        read += ibkr.trades(_orders(table), listed, statement.skipped)
    for table in map(_data, sections["corporate actions"]):
        read += ibkr.corporate_actions(table, statement.skipped)
    for table in map(_data, sections["deposits & withdrawals"]):
        statement.transfers += ibkr.transfers(table)
    for name in NOT_TRADES:
        rows = [row for table in map(_data, sections[name.lower()]) for row in table.rows]
        statement.skipped += [Skipped(row.number, f"not a trade ({name})") for row in rows]
    stray = [row for row in source.rows if row.cell(2).lower() == "order" and not _is_trade(row)]
    statement.skipped += [Skipped(row.number, "an order that does not begin with Trades,Data") for row in stray]
    ibkr.finish(statement, read)
    statement.stated_net = _total(sections["trades"], {execution.currency for execution in statement.executions})
    return statement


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
