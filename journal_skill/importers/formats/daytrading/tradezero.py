"""TradeZero's trade history."""

from typing import Literal

from ....model.fill import Fill
from ....model.instruments.options import coded_option
from ....model.statement import Execution, StatedCash, Statement
from ....model.values import tidy
from ...parsing import broker, platforms
from ...parsing.source import Source
from ._daytrading import multiplier_in, on_days, tickers

HEADINGS = ("T/D", "Side", "Symbol", "Qty", "Price", "Exec Time", "Gross Proceeds", "Net Proceeds")
SIDES = {"B": "buy", "BC": "buy", "S": "sell", "SS": "sell"}
EFFECTS: dict[str, Literal["open", "close"]] = {"S": "close", "SS": "open", "BC": "close"}


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    """All seven kinds of fee and rebate lie between Gross Proceeds and Net Proceeds."""
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format="tradezero-trades", account="TradeZero", currency="USD")
    actions = [text.upper() for text in table.texts("Side")]
    columns = (
        platforms.accounts(table, "Account"),
        tickers(table, "Symbol"),
        on_days(table, "Exec Time", [day.date() for day in table.times("T/D", order="mdy")]),
        broker.sides(table, "Side", [SIDES.get(action, action) for action in actions]),
        broker.sizes(table, "Qty"),
        table.amounts("Price"),
        table.amounts("Gross Proceeds"),
        table.amounts("Net Proceeds"),
        [text.upper()[:5] or None for text in table.texts("Currency")],
        actions,
    )
    for account, symbol, time, side, size, price, gross, net, currency, action in zip(*columns, strict=True):
        written = action == "S" and coded_option(symbol) is not None
        statement.executions.append(
            Execution(
                symbol=symbol,
                fill=Fill(time, side, size, price, tidy(gross - net)),
                currency=currency,
                multiplier=multiplier_in(gross, size, price),
                effect=None if written else EFFECTS.get(action),
                maybe_held=written,
                account=account,
            )
        )
        statement.stated.cash.append(StatedCash(symbol=symbol, amount=net, currency=currency))
    statement.executions.sort(key=broker.time_of)
    return statement
