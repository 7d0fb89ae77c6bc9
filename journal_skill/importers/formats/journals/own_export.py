"""What `export_trades` wrote."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ....model.errors import JournalError
from ....model.fill import ZERO, Fill, entry_side, exit_side
from ....model.statement import Statement
from ....model.trade import PROPERTIES, Trade, read_details
from ....model.values import Value, parse_time
from ... import exported
from ...exported import Exit
from ...parsing import cells
from ...parsing.broker import keep
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table

HEADINGS = "id", "symbol", "closed", "pnl", "journal_pnl", "journal_currency", "exits"
NOT_PROPERTIES = {
    "opened", "closed", "trading_day", "journal_pnl", "journal_currency", "journal_rate", "part", "exits", "",
}  # fmt: skip


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format=exported.FORMAT)
    table = keep(table, "symbol", bool, "it has no symbol", statement.skipped)
    columns = dict(_properties(table))
    rows = zip(table.rows, table.moments("opened"), table.times("closed"), table.texts("part"), strict=True)
    for n, (row, opened, closed, part) in enumerate(rows):
        try:
            details = read_details(
                {name: value for name in columns if (value := columns[name][n])}, source.journal_zone
            )
        except JournalError as error:
            raise source.error(row, error.message) from None
        trade = details.as_trade(details.id or "", "closed", details.symbol or table.named(row, "symbol"))
        exits = _exits(table, row)
        trade = _with_exits(replace(trade, opened=opened, closed=closed), exits)
        first_exit = exits[0].time if exits else closed
        statement.trades.append(replace(trade, id=exported.part_id(trade.id, first_exit)) if part else trade)
    return statement


def _properties(table: Table) -> Iterator[tuple[str, Sequence[Value]]]:
    """Each column as a page spells it. A spreadsheet program may have spelled the numbers otherwise."""
    for at, heading in enumerate(map(exported.unguarded, table.header.cells)):
        if heading.lower() in NOT_PROPERTIES:
            continue
        name = heading.lower() if heading.lower() in exported.COLUMNS else heading.removeprefix(exported.OWN)
        texts = [exported.unguarded(text) if table.source.kind == "csv" else str(text) for text in table.texts(at)]
        if PROPERTIES.get(name) is Decimal:
            yield name, ["" if number is None else f"{number:f}" for number in table.numbers(at)]
        elif name == "currency":
            yield name, list(map(cells.symbol, texts))
        else:
            yield name, [text.split(", ") if text else "" for text in texts] if name == "tags" else texts


def _exits(table: Table, row: Row) -> list[Exit]:
    exits = []
    for text in filter(None, row.cell(table.position("exits")).split(";")):
        if not (found := exported.EXIT.fullmatch(text.strip())) or Decimal(found[2]) <= 0:
            raise table.error(row, "exits", text, "which is not as it was exported. Export it again, or clear it")
        time = parse_time(found[1], table.source.journal_zone, "exits")
        quantity, price, pnl = map(Decimal, found.group(2, 3, 4))
        exits.append(Exit(time, quantity, price, pnl, Decimal(found[5]) if found[5] else None))
    return exits


def _with_exits(trade: Trade, exits: list[Exit]) -> Trade:
    """As fills, so that each counts on its own day. The entries are one, at their average price."""
    if not exits or trade.direction is None:
        return trade
    side = exit_side(trade.direction)
    fills = [Fill(e.time, side, e.quantity, e.price, e.fees, e.pnl + (e.fees or ZERO)) for e in exits]
    if trade.opened and trade.entry_price is not None:
        held = sum((exit.quantity for exit in exits), ZERO)
        fills.insert(0, Fill(trade.opened, entry_side(trade.direction), held, trade.entry_price))
    return replace(trade, fills=tuple(fills))
