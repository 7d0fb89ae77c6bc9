"""Sierra Chart's Trade Activity Log: its Trades tab, and its fills."""

import re
from datetime import UTC
from decimal import Decimal

from ....model.fill import ZERO, Fill
from ....model.instruments.instrument import instrument
from ....model.statement import Execution, Statement
from ....model.values import tidy
from ...parsing import broker, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ._futures import PairedRow, add_paired, effect_by_position, prices

TRADES = ("Symbol", "Trade Type", "Entry DateTime", "Exit DateTime", "Trade Quantity")
FILLS = ("ActivityType", "Symbol", "BuySell", "FillPrice")
NO_FILLS = ("orders", "positions", "account balance")
RESULT = "Profit/Loss (C)"
WANTED = "the log's Trades tab, with profit and loss as a currency value"
DECORATION = re.compile(r"^\[SIM\] ?| \(.*|(_FUT_|[-.])(CME|CBOT|NYMEX|COMEX|EUREX|CFE)\b")
LARGEST_CONTRACT, LARGEST_MICRO = 1_500_000, 150_000
"""In dollars. File, Export leaves prices as the exchange sends them, which may be 100 times too high."""


def identify(source: Source) -> bool:
    return bool(source.table(*TRADES) or source.table(*FILLS))


def extract(source: Source) -> Statement:
    statement = Statement(format="sierra-chart-trades", account="Sierra Chart", currency=source.currency or "USD")
    if table := source.table(*TRADES):
        if not table.has(RESULT):
            raise platforms.other_report(source, "Sierra Chart's list of trades in points or ticks", WANTED)
        _add_trades(statement, table)
        return statement
    table = source.table(*FILLS)
    assert table
    statement.format = "sierra-chart-fills"
    table, _ = table.split("ActivityType", lambda kind: kind.lower() not in NO_FILLS)
    fills = broker.keep(
        table, "ActivityType", lambda kind: kind.lower() == "fills", "{}, not a fill", statement.skipped
    )
    statement.executions = sorted(_fills(fills), key=broker.time_of)
    if any(map(_is_unadjusted, statement.executions)):
        raise platforms.other_report(source, "Sierra Chart's fills with prices that lack their decimal point", WANTED)
    return statement


def _add_trades(statement: Statement, table: Table) -> None:
    """The result is net of commission, and in the currency of the contract. A time may end in BP or EP, where a
    position begins or ends."""
    table, totals = table.split("Trade Type", bool)
    table = broker.keep(table, "Exit DateTime", lambda time: time[:1].isdigit(), "it is still open", statement.skipped)
    opened, closed = (
        table.times(column, [re.sub(r" *[BE]P$", "", text) for text in table.texts(column)])
        for column in ("Entry DateTime", "Exit DateTime")
    )
    columns = (
        platforms.accounts(table, "Account"),
        _symbols(table),
        broker.sides(table, "Trade Type"),
        broker.sizes(table, "Trade Quantity"),
        opened,
        closed,
        prices(table, "Entry Price"),
        prices(table, "Exit Price"),
        table.amounts(RESULT),
        table.numbers("Commission (C)"),
    )
    rows = [PairedRow(*values) for values in zip(*columns, strict=True)]
    currencies = {instrument(row.symbol).currency for row in rows} - {None}
    if len(currencies) > 1:
        raise platforms.other_report(table.source, "a list in several currencies", "each one's symbols by themselves")
    statement.currency = table.source.currency or next(iter(currencies), "USD")
    add_paired(statement, rows)
    totals, _ = totals.split(RESULT, lambda text: text.startswith("Total:"))
    if len(totals.rows) == 1 and not statement.skipped:
        statement.stated_net = totals.amounts(RESULT, [totals.texts(RESULT)[0].removeprefix("Total:").strip()])[0]
        statement.stated.results.clear()  # the total also shows whether a row is missing


def _fills(table: Table) -> list[Execution]:
    """Quantity is the fill's, and FilledQuantity the order's so far. File, Export writes times in UTC."""
    source = table.source
    zone = source.timezone or (UTC if "TradeActivityLogExport" in source.name else None)
    traded, logged = table.texts("TransDateTime"), table.texts("DateTime")
    times = [one if ":" not in one[:3] and one else other for one, other in zip(traded, logged, strict=True)]
    columns = (
        platforms.accounts(table, "TradeAccount"),
        _symbols(table),
        table.times("DateTime", times, zone=zone),
        broker.sides(table, "BuySell"),
        broker.sizes(table, "Quantity"),
        prices(table, "FillPrice"),
        broker.ids(table, "FillExecutionServiceID"),
        table.numbers("PositionQuantity"),
    )
    executions = []
    for account, symbol, time, side, size, price, id, held in zip(*columns, strict=True):
        fill = Fill(time, side, size, _without_noise(price), id=id)
        effect = effect_by_position(fill, held or ZERO) if table.has("PositionQuantity") else None
        currency = instrument(symbol).currency
        executions.append(Execution(symbol=symbol, fill=fill, effect=effect, account=account, currency=currency))
    return executions


def _symbols(table: Table) -> list[str]:
    """MNQH26 of `MNQH26_FUT_CME (Sim1)`."""
    return [DECORATION.sub("", name) or name for name in broker.names(table, "Symbol")]


def _without_noise(price: Decimal) -> Decimal:
    """59.28 is written as 59.2799987."""
    rounded = Decimal(f"{price:.7g}")
    return tidy(rounded if abs(rounded - price) < abs(price) * Decimal("4e-8") else price)


def _is_unadjusted(execution: Execution) -> bool:
    traded = instrument(execution.symbol)
    if not (traded.future and traded.point_value and traded.currency == "USD"):
        return False
    largest = LARGEST_MICRO if traded.underlying.startswith("M") else LARGEST_CONTRACT
    return execution.fill.price * traded.point_value > largest
