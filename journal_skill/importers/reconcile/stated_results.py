"""Comparing a file's own results with ours, and finding why they differ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ...model.consistency import CENT
from ...model.fill import ZERO, settle
from ...model.instruments.instrument import instrument
from ...model.statement import SHEET, StatedResult, Statement
from ...model.trade import Trade
from .build_trades import BuiltTrade
from .file_total import booked, realised

WHOLE_UNITS = frozenset({"JPY", "KRW", "HUF"})
"""Currencies whose amounts are rounded to 1."""


class Difference(NamedTuple):
    symbol: str
    amount: Decimal
    """Ours less the file's."""
    why: str | None
    """None: no reason is known."""


class Comparison(NamedTuple):
    currency: str | None
    stated: Decimal
    ours: Decimal
    differences: list[Difference]


def compared(
    statement: Statement, built: Sequence[BuiltTrade], continued: Set[str], usual: str
) -> Iterator[Comparison]:
    """Symbol by symbol where the file allows it, and else its total."""
    stated: dict[str, dict[str, list[StatedResult]]] = defaultdict(lambda: defaultdict(list))
    trades: dict[tuple[str, str], list[BuiltTrade]] = defaultdict(list)
    renamed = _later_names(statement)
    for result in statement.stated.results:
        stated[result.currency or usual][renamed.get(result.symbol, result.symbol)].append(result)
    for found in built if stated else ():
        symbol = found.trade.symbol
        trades[found.trade.currency or usual, renamed.get(symbol, symbol)].append(found)
    for currency, by_symbol in stated.items():
        each = [_of_symbol(s, rows, trades[currency, s], currency, s in continued) for s, rows in by_symbol.items()]
        differences = _not_offset([difference for one in each for difference in one.differences])
        theirs, ours = sum((one.stated for one in each), ZERO), sum((one.ours for one in each), ZERO)
        yield Comparison(currency, theirs, ours, differences)
    if statement.stated_net is not None and not stated:
        yield _of_total(statement, statement.stated_net, built, usual)


def _later_names(statement: Statement) -> dict[str, str]:
    """One name for both halves of a change of ticker, since a trade may have results under each."""
    pairs = ((each.symbol, each.exchanged_for) for each in statement.executions if each.exchanged_for)
    return {symbol: max(symbol, other) for symbol, other in pairs}


def _of_symbol(
    symbol: str, rows: list[StatedResult], built: list[BuiltTrade], currency: str, continued: bool
) -> Comparison:
    trades, stated = [found.trade for found in built], sum((row.amount for row in rows), ZERO)
    ours = sum((_gross(trade) if rows[0].before_fees else realised(trade) or ZERO for trade in trades), ZERO)
    for figure in (ours, sum((realised(trade) or ZERO for trade in trades), ZERO)):  # it may hold the fees after all
        if abs(figure - stated) <= _rounding(currency, len(rows) + sum(len(trade.fills) for trade in trades)):
            return Comparison(currency, stated, figure, [])
    why = next((row.differs_because for row in rows if row.differs_because), None) or _reason(built, ours - stated)
    why = why or ("which other files hold more of" if continued else None)
    return Comparison(currency, stated, ours, [Difference(symbol, ours - stated, why)])


def _of_total(statement: Statement, stated: Decimal, built: Sequence[BuiltTrade], usual: str) -> Comparison:
    trades = [found.trade for found in built]
    ours = sum((realised(trade) or ZERO for trade in trades), ZERO)
    currencies = {trade.currency or usual for trade in trades} or {usual}
    currency = min(currencies) if len(currencies) == 1 else None
    rounding = _rounding(currency, 1 + len(trades)) / 2
    if abs(ours - stated) <= rounding:
        return Comparison(currency, stated, ours, [])
    why = _reason(built, ours - stated)
    if abs(sum(map(booked, trades)) - stated) <= rounding:
        why = "from the costs of trades that are still open, which the file has counted"
    elif currency is None:
        why = "as the total adds up several currencies"
    elif statement.format == SHEET and any("total" not in row.why for row in statement.skipped):
        why = why or "as the total may hold rows that were skipped"
    return Comparison(currency, stated, ours, [Difference("", ours - stated, why)])


def _reason(built: Sequence[BuiltTrade], difference: Decimal) -> str | None:
    trades = [found.trade for found in built]
    fees = sum((trade.fees or ZERO for trade in trades), ZERO)
    if fees and abs(difference + fees) <= CENT:
        return "from fees, which the file's figure leaves out"
    if any(trade.status == "closed" and trade.pnl is None for trade in trades):
        return "from trades that have no result here"
    if any(trade.status == "open" and trade.realised_pnl is not None and _chooses_lots(trade) for trade in trades):
        return "partly sold, where the broker may count other lots than the oldest"
    return None


def _chooses_lots(trade: Trade) -> bool:
    """A partial exit for which the broker gave no profit."""
    return any(fill.profit is None for fill in trade.exits)


def _gross(trade: Trade) -> Decimal:
    if trade.status == "closed":
        return ZERO if trade.pnl is None else trade.pnl + (trade.fees or ZERO)
    fills = [replace(fill, fees=None) for fill in trade.fills]
    return (settle(fills, trade.multiplier).steps[-1].realised or ZERO) if fills else ZERO


def _rounding(currency: str | None, rows: int) -> Decimal:
    """Each row may be out by half of the smallest coin."""
    return (1 if currency in WHOLE_UNITS else CENT) * Decimal(max(rows, 2)) / 2


def _not_offset(differences: list[Difference]) -> list[Difference]:
    """A broker may count an assigned option's premium with its shares."""
    by_underlying: dict[str, list[Difference]] = defaultdict(list)
    for each in differences:
        by_underlying[instrument(each.symbol).underlying].append(each)
    kept = (
        group for group in by_underlying.values() if abs(sum((each.amount for each in group), ZERO)) > CENT * len(group)
    )
    return [each for group in kept for each in group]
