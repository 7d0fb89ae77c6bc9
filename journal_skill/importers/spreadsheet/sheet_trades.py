"""A sheet with a row for each trade."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal

from ...model.consistency import CENT, USUAL_COSTS, disagreement
from ...model.errors import invalid
from ...model.fill import ZERO, Direction
from ...model.instruments.instrument import instrument
from ...model.statement import Skipped
from ...model.trade import Status, Trade, read_details
from ...model.values import is_bare_date
from . import sheet_details, sheet_instruments
from .sheet_columns import RESULTS, Columns

LOSS = re.compile(r"(?i)\b(loss|lost|lose|loser|l|sl|stop|stopped)\b")
ENDED = re.compile(r"\b(closed|win|won|be|break.?even|scratch)\b")
Rows = list[tuple[int, Trade]]


def trades(columns: Columns) -> list[Trade]:
    statement = columns.statement
    outcomes = columns.texts("outcome")
    rows = _with_costs(columns, _signed(columns, _rows(columns), outcomes))
    found, seen = [], set()
    for number, trade in rows:
        trade = _priced(trade)
        if trade.status == "closed" and trade.pnl is None and trade.pnl_r is None and trade.move is None:
            statement.skipped.append(Skipped(number, "it is closed, but has no result, or no side and prices"))
        elif (
            trade.id
            and (content := (trade.id, trade.account, trade.began, trade.closed, trade.exit_price, trade.pnl)) in seen
        ):
            statement.skipped.append(Skipped(number, f"it repeats trade {trade.id}"))
        else:
            found.append(trade)
            seen.update([content] if trade.id else [])
    if odd := [number for number, trade in rows if _contradicts(trade)]:
        statement.notes.append(f"In {_listed(odd)} the prices and the result differ in sign. The result was kept.")
    return found


def _rows(columns: Columns) -> Rows:
    zone, statuses = (
        columns.table.source.journal_zone,
        columns.texts("status" if "status" in columns.roles else "outcome"),
    )
    columns.rename("price", "exit_price" if "entry_price" in columns.roles else "entry_price")
    for role in ("price", "outcome", "effect", "fee_currency"):
        columns.demote(role)
    symbols, sides = sheet_instruments.symbols_and_sides(columns)
    quantities, multipliers, fees = (
        columns.quantities(),
        sheet_instruments.multipliers(columns, symbols),
        columns.fees(),
    )
    entries, exits, bought, sold = (columns.numbers(f"{n}_price") for n in ("entry", "exit", "buy", "sell"))
    opens, closes = _times(columns)
    buys, sales = columns.times("buy_time"), columns.times("sell_time")
    result = next((role for role in RESULTS if role in columns.roles), "pnl")
    results, currencies = columns.numbers(result), columns.currencies(result)
    ids, accounts, details = columns.names("id"), columns.names("account"), sheet_details.details(columns)
    words = columns.texts("direction")
    signed = "direction" not in columns.roles and any(size and size < 0 for size in quantities)
    rows = []
    for n, row in enumerate(columns.table.rows):
        side, size, buy, sale = sides[n], quantities[n], buys[n], sales[n]
        if side is None and size and signed:
            side = "buy" if size > 0 else "sell"
        if side is None and (bought[n] or sold[n]):
            side = "sell" if not bought[n] or (buy and sale and sale < buy) else "buy"
        step = -1 if side == "sell" else 1
        first, last = (bought[n], sold[n])[::step]
        began, ended = (buy, sale)[::step]
        entry, exit = entries[n] or first, last if exits[n] is None else exits[n]
        opened, closed, pnl = opens[n] or began, closes[n] or ended, results[n]
        if opened is None and closed is None:
            columns.statement.skipped.append(Skipped(row.number, "it has no date"))
            continue
        if (
            opened
            and closed
            and closed < opened
            and not (is_bare_date(closed, zone) and closed.date() == opened.date())
        ):
            raise columns.table.source.error(row, "it closes before it opens. Correct the date, or give date_order.")
        about = read_details(details[n], zone)
        worthless = exit == 0 and pnl is None and (multipliers[n] == 100 or instrument(symbols[n]).kind == "option")
        has_ended = bool(exit or pnl or about.pnl_r or closed or worthless) or (pnl == 0 and entry is None)
        status = _status(statuses[n] or words[n], has_ended)
        over = status == "closed"
        trade = replace(
            about.as_trade((ids[n] or "").lstrip("#"), status, symbols[n]),
            direction=None if status == "hold" else _direction(side, entry, exit, pnl),
            account=accounts[n],
            opened=opened if over else opened or closed,
            closed=closed if over else None,
            entry_price=entry,
            exit_price=exit if over else None,
            quantity=abs(size) if size else None,
            multiplier=multipliers[n] or None,
            fees=fees[n],
            pnl=pnl if over else None,
            pnl_r=about.pnl_r if over else None,
            currency=currencies[n],
        )
        rows.append((row.number, trade))
    return _without_distances(columns, rows)


def _times(columns: Columns) -> tuple[list[datetime | None], list[datetime | None]]:
    """A plain date is the entry's, unless the entry has its own. An exit earlier on the clock is the next day's."""
    if columns.has_day("opened") and not columns.has_day("closed"):
        columns.rename("time", "closed")
    columns.rename("time", "opened")
    if columns.has_day("opened") and columns.has_day("closed"):
        columns.demote("time")
    opens, closes = columns.times("opened", ("time", "closed")), columns.times("closed", ("time", "opened"))
    if not columns.has_day("closed"):
        pairs = zip(opens, closes, strict=True)
        closes = [end + timedelta(days=1) if start and end and end < start else end for start, end in pairs]
    if "time" in columns.roles:
        opens = [start or day for start, day in zip(opens, columns.times("time"), strict=True)]
    return opens, closes


def _status(word: str, ended: bool) -> Status:
    word = word.lower()
    if word == "hold":
        return "hold"
    if word in ("open", "opened", "active", "holding", "running"):
        return "open"
    return "closed" if ended or ENDED.search(word) or LOSS.search(word) else "open"


def _direction(side: str | None, entry: Decimal | None, exit: Decimal | None, pnl: Decimal | None) -> Direction | None:
    """Where no side is given, the result shows which way the prices were meant."""
    if side is None and entry and exit and pnl and entry != exit:
        return "long" if (exit > entry) == (pnl > 0) else "short"
    return None if side is None else "long" if side == "buy" else "short"


def _without_distances(columns: Columns, rows: Rows) -> Rows:
    """A stop of 20 on a price of 1.08 or 2400 is pips or money, and as a price would give a false R."""
    for name in ("stop_price", "target_price"):
        ratios = [getattr(t, name) / t.entry_price for _, t in rows if getattr(t, name) and t.entry_price]
        if 2 * sum(not Decimal("0.1") < ratio < 10 for ratio in ratios) > len(ratios):
            columns.demote(name)
            own = list(columns.own.values())[-1]
            rows = [
                (n, replace(t, extra={**t.extra, own: f"{v:f}"}, **{name: None}) if (v := getattr(t, name)) else t)  # type: ignore[arg-type]
                for n, t in rows
            ]
    return rows


def _contradicts(trade: Trade) -> bool:
    if not trade.pnl or not (move := trade.move) or not trade.entry_price:
        return False
    gross = trade.pnl + (trade.fees or ZERO)
    return move < 0 < min(gross, trade.pnl) or (gross < 0 and move > abs(trade.entry_price) * USUAL_COSTS)


def _signed(columns: Columns, rows: Rows, outcomes: Sequence[str]) -> Rows:
    """Some write every result as a positive amount, and mark the losses in another column."""
    if any((trade.pnl or trade.pnl_r or 0) < 0 for _, trade in rows):
        return rows
    lost = {row.number for row, word in zip(columns.table.rows, outcomes, strict=True) if LOSS.search(word)}
    marked = [trade for number, trade in rows if number in lost and (trade.pnl or trade.pnl_r)]
    if marked and 2 * sum((trade.move or 0) > 0 for trade in marked) <= len(marked):
        columns.statement.notes.append(
            f"No result has a minus sign, so the {len(marked)} that are marked as losses were made negative."
        )
        return [(n, replace(t, pnl=t.pnl and -t.pnl, pnl_r=t.pnl_r and -t.pnl_r) if n in lost else t) for n, t in rows]
    if losing := [number for number, trade in rows if _contradicts(trade)]:
        raise invalid(
            f"{columns.table.source.name}: no result has a minus sign, but by their prices {_listed(losing)} lost. "
            "Give losses their sign, correct the prices, or name the column that marks losses, with columns "
            '{"Its heading": "outcome"}.'
        )
    return rows


def _with_costs(columns: Columns, rows: Rows) -> Rows:
    """A column that does not say whether it is net is judged by the prices."""
    roles, notes = columns.roles, columns.statement.notes
    result = next((role for role in RESULTS if role in roles), None)
    costed = any(trade.fees for _, trade in rows)
    if result == "net" and (before := next((role for role in RESULTS[:0:-1] if role in roles), None)):
        gross = dict(zip((row.number for row in columns.table.rows), columns.numbers(before), strict=True))
        rows = [(n, t if t.pnl is None or (g := gross[n]) is None else replace(t, fees=g - t.pnl)) for n, t in rows]
    elif result == "pnl" and costed:
        votes = sum(_fits(t, t.pnl) - _fits(t, t.pnl + t.fees) for _, t in rows if t.fees and t.pnl is not None)
        if votes > 0 or (votes == 0 and "swap" in roles and columns.heading("pnl").lower() == "profit"):
            result = "gross"
            columns.rename("pnl", "gross")
            notes.append(f"{columns.heading('gross')} is gross, so the fees were taken off it.")
        elif votes == 0 and columns.heading("pnl") != "pnl":
            notes.append(
                f'{columns.heading("pnl")} was taken as net of the fees. If it is not, map it to "gross" with columns.'
            )
    elif result != "net" and not roles.keys() & {"fees", "swap"}:
        notes.append("The sheet has no fees, so results are before fees unless its own figures include them.")
    if result == "gross":
        return [(n, t if t.pnl is None else replace(t, pnl=t.pnl - (t.fees or ZERO))) for n, t in rows]
    columns.net_column = columns.at(result or "")
    return rows


def _fits(trade: Trade, gross: Decimal) -> bool:
    """Whether the prices give this, at the stated value of a point or at any round one."""
    if not trade.move or not trade.quantity:
        return False
    points = trade.move * trade.quantity
    value = trade.multiplier or Decimal(f"{gross / points:.1e}")
    return value > 0 and abs(points * value - gross) < CENT


def _priced(trade: Trade) -> Trade:
    """With the multiplier that the symbol implies, unless the sheet's own result says otherwise."""
    if trade.multiplier is None and trade.quantity and (usual := trade.usual_multiplier):
        currency = trade.currency or (trade.instrument.currency if trade.pnl is None else None)
        priced = replace(trade, multiplier=usual, currency=currency)
        trade = trade if disagreement(priced) else priced
    return replace(trade, pnl=trade.priced_pnl) if trade.status == "closed" and trade.pnl is None else trade


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 8} more" if len(numbers) > 8 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:8]))}{more}"
