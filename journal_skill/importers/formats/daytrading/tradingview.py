"""The order history of TradingView's paper trading."""

import re
from decimal import Decimal

from ....model.fill import Fill
from ....model.instruments.currencies import QUOTES
from ....model.instruments.instrument import instrument
from ....model.statement import Execution, Statement
from ...parsing import broker, platforms, symbols
from ...parsing.source import Source

HEADINGS = ("Symbol", "Side", "Fill Price", "Placing Time", "Closing Time")
BALANCES = ("Time", "Balance Before", "Balance After", "Action")
FUTURE = re.compile(r".+(\d!|[FGHJKMNQUVXZ]20\d\d)")
EXITS = ("take profit", "stop loss")
CURRENCIES = {
    "NSE": "INR", "BSE": "INR", "LSE": "GBX", "TSX": "CAD", "TSXV": "CAD", "ASX": "AUD", "TSE": "JPY", "HKEX": "HKD",
    "XETR": "EUR", "FWB": "EUR", "EURONEXT": "EUR", "MIL": "EUR", "BME": "EUR", "EUREX": "EUR", "SIX": "CHF",
    "BIST": "TRY", "BMFBOVESPA": "BRL", "KRX": "KRW", "OMXSTO": "SEK",
}  # fmt: skip
"""By exchange. The file names no currency, and a symbol that is no pair is otherwise taken to be in dollars."""
SHARE_EXCHANGES = {"NASDAQ", "NYSE", "AMEX", "BATS", "OTC", *CURRENCIES}


def identify(source: Source) -> bool:
    balances = source.table(*BALANCES)
    return bool(source.table(*HEADINGS) or (balances and "position for symbol" in source.head))


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    if table is None:
        raise platforms.other_report(source, "the balance history of TradingView's paper trading", "its Order History")
    statement = Statement(format="tradingview-paper-csv", account="TradingView paper", currency="USD")
    if table.has("Status"):
        table = broker.keep(
            table, "Status", lambda text: text.lower() == "filled", "not filled ({})", statement.skipped
        )
    columns = (
        broker.names(table, "Symbol"),
        table.times("Closing Time"),
        broker.sides(table, "Side"),
        broker.sizes(table, ("Qty", "Quantity")),
        table.amounts("Fill Price"),
        table.numbers("Commission"),
        broker.ids(table, "Order ID"),
        table.texts("Type"),
    )
    executions = []
    for name, time, side, quantity, price, fee, id, kind in zip(*columns, strict=True):
        exchange, _, symbol = name.rpartition(":")
        pair = None if exchange in SHARE_EXCHANGES else symbols.pair(symbol.removesuffix(".P"), QUOTES)
        future = FUTURE.fullmatch(symbol)
        currency = pair[1] if pair else (future and instrument(symbol).currency) or CURRENCIES.get(exchange, "USD")
        in_dollars = currency.startswith("USD")  # commission is charged in the account's currency
        executions.append(
            Execution(
                symbol=symbol,
                fill=Fill(time, side, quantity, price, fee if in_dollars else None, id=id),
                currency=currency,
                effect="close" if kind.lower() in EXITS else None,
                multiplier=None if future else Decimal(1),
                other_fee=(fee, "USD") if fee and not in_dollars else None,
            )
        )
    statement.executions = broker.in_sequence(executions)
    statement.notes += platforms.note_unless_flat(executions)
    return statement
