"""Hyperliquid's trade history, of perpetuals and spot, and its funding history. Both are on the browser's clock."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from ....model.fill import ZERO, Fill, Side
from ....model.statement import Charge, Execution, StatedResult, Statement
from ....model.values import tidy
from ...parsing import broker
from ...parsing.source import Source
from ...parsing.table import Table
from . import _coins as coins

FILLS = ("time", "coin", "dir", "px", "sz", "fee", "closedPnl")
FUNDING = ("time", "coin", "sz", "side", "payment", "rate")
CURRENCY = "USDC"
PRICE_FIGURES = 6
"""The most that a fill's price has. A longer one is the mean of an order's fills."""
FORCED = re.compile(r"deleverag|settlement")
_Effect = Literal["open", "close"] | None


class _Action(NamedTuple):
    side: Side
    effect: _Effect
    leaves: Literal["long", "short"]
    """The side of whatever is still held."""


ACTIONS = (
    (re.compile(r"long > short"), _Action("sell", None, "short")),
    (re.compile(r"short > long"), _Action("buy", None, "long")),
    (re.compile(r"open long"), _Action("buy", "open", "long")),
    (re.compile(r"open short"), _Action("sell", "open", "short")),
    (re.compile(r"(close|liquidat).* long"), _Action("sell", "close", "long")),
    (re.compile(r"(close|liquidat).* short"), _Action("buy", "close", "short")),
)


def identify(source: Source) -> bool:
    return bool(source.table(*FILLS) or source.table(*FUNDING))


def extract(source: Source) -> Statement:
    table = source.table(*FILLS)
    if table is None:
        return _funding(source)
    averaged = any(len(price.normalize().as_tuple().digits) > PRICE_FIGURES for price in table.amounts("px"))
    statement = Statement(format=f"hyperliquid-{'orders' if averaged else 'fills'}-csv", account="Hyperliquid")
    table = _oldest_first(table)
    table = broker.keep(table, "dir", lambda text: "dust" not in text.lower(), "not a trade ({})", statement.skipped)
    spot, perpetuals = table.split("dir", lambda text: re.match(r"buy|sell", text.lower()))
    statement.executions = sorted([*_spot(spot), *_perpetuals(perpetuals)], key=broker.time_of)
    statement.stated.results = [
        StatedResult(symbol=execution.symbol, amount=execution.fill.profit, currency=CURRENCY, before_fees=True)
        for execution in statement.executions
        if execution.fill.profit
    ]
    if perpetuals.rows:
        statement.notes.append("The trade history has no funding. Import Funding History too, and it joins the fees.")
    return statement


def _times(table: Table) -> list[datetime]:
    stamps = [text.replace(" - ", " ") for text in table.texts("time")]
    return [time.replace(microsecond=0) for time in table.times("time", stamps)]


def _oldest_first(table: Table) -> Table:
    times = _times(table)
    return table.only(reversed(table.rows)) if times and times[0] > times[-1] else table


def _contracts(table: Table) -> list[str]:
    """SOL is SOLUSDC, which no share is. GOLD (xyz), on somebody's own market, is XYZ:GOLDUSDC."""
    return [re.sub(r"(.+) \((\w+)\)$", r"\2:\1", name) + CURRENCY for name in broker.names(table, "coin")]


def _fills(table: Table, sides: list[Side]) -> list[Fill]:
    columns = _times(table), sides, broker.sizes(table, "sz"), table.amounts("px"), table.numbers("fee")
    return [Fill(*values) for values in zip(*columns, strict=True)]


def _actions(table: Table, contracts: list[str]) -> list[_Action]:
    """A forced close names no side, so it takes that of the position before it."""
    held: dict[str, str] = {}
    actions = []
    for row, contract, text in zip(table.rows, contracts, table.texts("dir"), strict=True):
        words = f"close {held.get(contract)}" if FORCED.search(text.lower()) else text[:100].lower()
        action = next((action for pattern, action in ACTIONS if pattern.search(words)), None)
        if action is None:
            raise table.error(row, "dir", text, "which does not say its side. Write Close Long, Open Short or the like")
        held[contract] = action.leaves
        actions.append(action)
    return actions


def _perpetuals(table: Table) -> list[Execution]:
    """closedPnl is net of the fill's own fee, unless the openings show that it is not: they then have 0."""
    contracts = _contracts(table)
    actions = _actions(table, contracts)
    fills, results = _fills(table, [action.side for action in actions]), table.amounts("closedPnl")
    rows = list(zip(actions, fills, results, strict=True))
    before_fees = any(action.effect == "open" and fill.fees and not result for action, fill, result in rows)
    executions = []
    for contract, effect, (action, fill, result) in zip(
        contracts, _effects(contracts, actions, fills), rows, strict=True
    ):
        if action.effect != "open":
            fill = replace(fill, profit=tidy(result if before_fees else result + (fill.fees or ZERO), 10))
        executions.append(
            Execution(symbol=contract, fill=fill, currency=CURRENCY, multiplier=Decimal(1), effect=effect)
        )
    return executions


def _effects(contracts: list[str], actions: list[_Action], fills: list[Fill]) -> Iterator[_Effect]:
    """An order's fills may share a row with the first one's label, so a close can go through zero. That is told from
    a position that began before the file once the sizes have come to zero just where the side changes."""
    held: dict[str, Decimal] = defaultdict(Decimal)
    sides: dict[str, str] = {}
    complete = set()
    for contract, action, fill in zip(contracts, actions, fills, strict=True):
        if action.effect == "open" and not held[contract] and sides.get(contract, action.leaves) != action.leaves:
            complete.add(contract)
        overshoots = action.effect == "close" and fill.quantity > abs(held[contract]) > 0
        yield None if overshoots and contract in complete else action.effect
        held[contract] += fill.quantity if fill.side == "buy" else -fill.quantity
        sides[contract] = action.leaves


def _spot(table: Table) -> list[Execution]:
    """A fee is taken from what is received. A rebate is paid in what is given. The slash tells spot from perpetual."""
    sides = [broker.SIDES[text.lower()[:4].strip(" (")] for text in table.texts("dir")]
    executions = []
    for name, fill in zip(broker.names(table, "coin"), _fills(table, sides), strict=True):
        base, quote = name.split("/", 1) if "/" in name else (name, CURRENCY)
        in_base = (fill.side == "buy") == (fill.fees is None or fill.fees >= 0)
        execution = replace(coins.spot(base, quote, fill), symbol=f"{base}/{quote}", account="Hyperliquid spot")
        executions.append(coins.paying(execution, fill.fees, base if in_base else "", base))
    return executions


def _funding(source: Source) -> Statement:
    table = source.table(*FUNDING)
    assert table
    rows = zip(_times(table), _contracts(table), table.amounts("payment"), strict=True)
    charges = [Charge(time, contract, -payment, CURRENCY) for time, contract, payment in rows]
    return Statement(format="hyperliquid-funding-csv", account="Hyperliquid", charges=charges)
