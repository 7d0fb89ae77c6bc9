"""A JSON list of an agent's decisions to buy, sell or hold, each with its indicators, reasoning and outcome."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Any

from ...model.errors import invalid
from ...model.statement import Statement
from ...model.values import tidy
from ..parsing import cells, records
from ..parsing.source import Source
from ..spreadsheet import headings, sheet

NAMES = {
    "symbol": "symbol ticker asset pair instrument",
    "side": "action decision side direction signal",
    "time": "timestamp time datetime date createdat opened entrytime entrydate",
    "price": "price entryprice priceatdecision",
    "quantity": "quantity qty shares size lotsize",
    "exit_price": "exitprice closeprice",
    "closed": "exittimestamp exittime exitdate closedat closed",
    "pnl": "pnl profitloss profit realizedpnl netpnl",
    "return_pct": "pnlpct pnlpercent returnpct returnpercent profitpct profitlosspct",
    "holding_days": "holdingdays holdingperioddays holddays daysheld",
    "rsi": "rsi rsi14",
    "bollinger_position": "bollingerposition bbposition bollingerpct",
    "id": "id decisionid memoryid tradeid",
}
OURS = {spelling: name for name, spellings in NAMES.items() for spelling in spellings.split()}
OUTCOME = ("exit_price", "pnl", "return_pct")
SYNCED = re.compile(r'\s*\{\s*"sync"')

Decision = dict[str, Any]


def identify(source: Source) -> bool:
    return source.kind == "json" and not SYNCED.match(source.head)


def extract(source: Source) -> Statement:
    """A decision with an outcome is a whole trade. Where only the sales have one, they close the buys."""
    by_symbol: dict[str, list[tuple[int, Decision]]] = defaultdict(list)
    for number, decision in enumerate(_decisions(source), 1):
        by_symbol[records.text(decision.get("symbol")).upper()].append((number, decision))
    trades, fills = [], []
    for rows in by_symbol.values():
        trades += [(number, _held(decision)) for number, decision in rows if _side(decision) is None]
        rows = [row for row in rows if _side(row[1])]
        whole = any(d.keys() & (OUTCOME if _side(d) == "buy" else {"exit_price"}) for _, d in rows)
        if whole or len({_side(decision) for _, decision in rows}) < 2:
            trades += rows
        elif all(decision.get("quantity") for _, decision in rows):
            fills += [(number, _as_fill(decision)) for number, decision in rows]
        else:
            trades += _paired(source, rows)
    statement = Statement(format="decisions-json")
    for rows in filter(None, ([(number, _as_trade(source, d)) for number, d in trades], fills)):
        numbers, decisions = zip(*sorted(rows, key=lambda row: row[0]), strict=True)
        sheet.read(records.table(source, decisions, numbers), statement)
    return statement


def _decisions(source: Source) -> Iterator[Decision]:
    """The list may be the whole file, or stand under a name such as `decisions`."""
    found = records.json(source)
    lists = [value for value in found.values() if isinstance(value, list)] if isinstance(found, dict) else [found]
    lists = [items for items in lists if items and all(isinstance(item, dict) for item in items)]
    lists = [items for items in lists if {"symbol", "side"} <= _named(items[0]).keys()]
    if len(lists) != 1:
        raise invalid(f"{source.name} must hold one list of decisions, each with a symbol, an action and a timestamp.")
    return map(_named, lists[0])


def _named(item: dict[str, Any]) -> Decision:
    decision: Decision = {}
    for name, value in records.flat(item).items():
        if value not in (None, "", []):
            ours = OURS.get(cells.key(name), name)
            decision[f"other_{name}" if ours in decision else ours] = value
    return decision


def _side(decision: Decision) -> str | None:
    return headings.side(records.text(decision.get("side")))


def _held(decision: Decision) -> Decision:
    """What the price did next is kept, but it is nobody's result."""
    return {f"later_{name}" if name in (*OUTCOME, "closed") else name: value for name, value in decision.items()}


def _as_fill(decision: Decision) -> Decision:
    """A sale's reasoning is the trade's last word."""
    closing = _side(decision) == "sell"
    return {"reflection" if closing and name == "reasoning" else name: value for name, value in decision.items()}


def _paired(source: Source, rows: list[tuple[int, Decision]]) -> Iterator[tuple[int, Decision]]:
    """With no sizes, a sale closes all the buys before it."""
    times = records.table(source, [d for _, d in rows], [number for number, _ in rows]).times("time")
    held: list[tuple[int, Decision]] = []
    for _, (number, decision) in sorted(zip(times, rows, strict=True), key=lambda pair: pair[0]):
        if _side(decision) == "buy":
            held.append((number, decision))
        elif not held:
            yield number, decision
        else:
            end = {"exit_price": decision.get("price"), "closed": decision["time"], "review": decision.get("reasoning")}
            result = {"pnl": decision.get("pnl")} if len(held) == 1 else {"pnl_of_the_sale": decision.get("pnl")}
            yield from ((n, buy | end | result) for n, buy in held)
            held = []
    yield from held


def _as_trade(source: Source, decision: Decision) -> Decision:
    """An outcome in percent gives the exit price, and one in days the time of the exit."""
    trade = {{"price": "entry_price", "time": "opened"}.get(name, name): value for name, value in decision.items()}
    try:
        price, percent, days = (
            cells.number(records.text(decision.get(n))) for n in ("price", "return_pct", "holding_days")
        )
        if price and percent is not None and "exit_price" not in trade:
            change = percent / Decimal(100 if _side(decision) == "buy" else -100)
            trade["exit_price"] = float(tidy(price * (1 + change), 10))
        if days is not None and trade.keys() & OUTCOME and "closed" not in trade:
            began = cells.moment(records.text(decision.get("time")), source.date_order)
            trade["closed"] = began and (began + timedelta(days=float(days))).isoformat()
    except (ValueError, OverflowError):
        pass  # the cell is named when its column is read, or stays on the page as it is
    return trade
