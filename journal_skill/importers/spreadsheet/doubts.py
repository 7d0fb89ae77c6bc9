"""Questions from a sheet's rows: cells that cannot be read, and readings that would give no result or a false one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal

from ...model.errors import JournalError
from ...model.instruments.instrument import instrument
from ...model.statement import Execution, Statement
from ..parsing import cells
from . import headings
from .headings import CLOCK_ONLY
from .mapping import NO_RESULTS
from .questions import also, spelled
from .sheet_columns import RESULTS, Columns
from .sheet_trades import NO_RESULT

NUMBERS = (*headings.PRICES, *RESULTS, "quantity", "fees", "swap", "fee_per_unit", "multiplier", "cash", "value")
WITHOUT_MONEY = re.compile("result|outcome|win|pips|points|pct")
"""How a sheet that keeps no sizes states its results."""
DAY_OR_MONTH = "and the file does not settle whether the day or the month is first. Give date_order dmy or mdy"


def ask_about_cells(columns: Columns, error: JournalError | None = None) -> None:
    """Reading stops at the first fault, which is `error`. This finds the others."""
    first = error.message.removeprefix(columns.table.source.name).lstrip(",: ") if error else ""
    found = list(_bad_cells(columns))
    if first and not any(first.startswith(f"row {number}: {label[:60]} is") for label, number in _places(found)):
        columns.ask(
            f"In {first}" if first.startswith("row") else first[0].upper() + first[1:],
            asks=error.asks if error else None,
        )
    for label, rows, why in found:
        number, text = next(iter(rows.items()))
        columns.ask(
            f"In row {number}: {label} is {text[:60]!r}, {why}.{also(list(rows))}",
            asks={"date_order": None} if why == DAY_OR_MONTH else None,
        )


def _places(found: list[tuple[str, dict[int, str], str]]) -> Iterator[tuple[str, int]]:
    return ((label, number) for label, rows, _ in found for number in rows)


def _bad_cells(columns: Columns) -> Iterator[tuple[str, dict[int, str], str]]:
    """Each column that has some, with their texts by row, and what is wrong."""
    checks: list[tuple[tuple[str, ...], Callable[[str], object], str]] = [
        (NUMBERS, _number, "which is not a number. Correct or clear it"),
        (tuple(sorted(headings.TIMES)), _moment, "which is not a date. Write it like 2026-03-02 09:30"),
        (("direction",), _side, headings.NO_SIDE),
    ]
    for roles, read, why in checks:
        for at in columns.all_at(*roles):
            texts = columns.table.texts(at)
            bad = {text for text in set(texts) if not cells.is_blank(text) and not _can(read, text)}
            if bad:
                rows = {row.number: text for row, text in zip(columns.table.rows, texts, strict=True) if text in bad}
                yield columns.label(at), rows, why
    yield from _unsettled_dates(columns)


def _unsettled_dates(columns: Columns) -> Iterator[tuple[str, dict[int, str], str]]:
    table = columns.table
    if table.source.date_order or cells.date_orders(cell for row in table.rows for cell in row.cells):
        return
    for at in sorted(columns.all_at(*headings.TIMES)):
        for row in table.rows:
            if (
                _can(_moment, row.cell(at))
                and not _can(cells.moment, row.cell(at))
                and not CLOCK_ONLY.fullmatch(row.cell(at))
            ):
                yield columns.label(at), {row.number: row.cell(at)}, DAY_OR_MONTH
                return


def _can(read: Callable[[str], object], text: str) -> bool:
    try:
        read(text)
    except ValueError:
        return False
    return True


def _number(text: str) -> None:
    for part in text.split("/"):
        cells.number(part.strip())


def _moment(text: str) -> None:
    if not CLOCK_ONLY.fullmatch(text):
        cells.moment(text, "dmy" if cells.date_orders([text]) == {"dmy"} else "mdy")


def _side(text: str) -> None:
    if not headings.is_side(text):
        raise ValueError(text)


def ask_if_nothing_is_read(columns: Columns) -> None:
    statement = columns.statement
    if statement.skipped and not statement.items():
        reasons = Counter(why for _, why in statement.skipped).most_common(3)
        columns.ask("No row is a trade: " + "; ".join(f"in {count}, {why}" for why, count in reasons) + ".")


def ask_if_most_have_no_result(columns: Columns) -> None:
    """One such trade is a note, as there is no total to be misled by."""
    statement = columns.statement
    closed, unpriced = _closed_fills(statement.executions) if statement.executions else _closed_trades(statement)
    if columns.said.results_unknown or unpriced.total() < 2 or 2 * unpriced.total() <= closed or not statement.items():
        return
    if "quantity" not in columns.roles and any(WITHOUT_MONEY.search(columns.key(at)) for at in columns.own):
        return
    symbols = [symbol[:60] for symbol, _ in unpriced.most_common() if symbol]
    if "quantity" not in columns.roles:
        why = 'no column is known to hold their result or their size. Map one to "pnl" or to "quantity" with columns'
    elif symbols:
        why = (
            f"what a point of {', '.join(symbols[:10])} is worth is not known. Add a multiplier or pnl column, or give "
            f"it for each with columns, such as {spelled({f'multiplier {symbols[0]}': '1'})} for a share or a coin"
        )
    else:
        why = "their rows lack a side, a price or a size. Fill those in, or add a pnl column"
    columns.ask(
        f"Most of its closed trades would have no result, as {why}. To import them with none, give columns "
        f"{spelled(NO_RESULTS)}.",
        asks={"columns": dict.fromkeys((*(f"multiplier {symbol}" for symbol in symbols[:10]), *NO_RESULTS), "")},
    )


def _closed_trades(statement: Statement) -> tuple[int, Counter[str]]:
    """How many closed, and how many got no result, by the symbol whose point value they lack."""
    closed = [trade for trade in statement.trades if trade.status == "closed"]
    unpriced = Counter(
        t.symbol if t.quantity else "" for t in closed if t.pnl is None and t.pnl_r is None and not t.priced_r
    )
    left_out = sum(why == NO_RESULT for _, why in statement.skipped)
    return len(closed) + left_out, unpriced + Counter({"": left_out})


def _closed_fills(executions: list[Execution]) -> tuple[int, Counter[str]]:
    """The same, roughly: each purchase that has a sale counts as a trade."""
    sides = Counter((each.symbol, each.fill.side) for each in executions)
    priced = {each.symbol for each in executions if each.multiplier or each.fill.profit or each.net_realised}
    closed = {symbol: min(sides[symbol, "buy"], sides[symbol, "sell"]) for symbol, _ in sides}
    unpriced = {s: n for s, n in closed.items() if n and s not in priced and instrument(s).point_value is None}
    return sum(closed.values()), Counter(unpriced)


def ask_if_amount_is_money(columns: Columns) -> None:
    """Amount is a size on a coin exchange, and money at a broker."""
    at = columns.at("quantity")
    if at is None or at in columns.said.columns or headings.bare(columns.label(at)) != "amount":
        return
    label, statement = columns.label(at), columns.statement
    sizes = [abs(size) for size in columns.quantities() if size]
    fractions = 2 * sum(size < 1 for size in sizes) > len(sizes)
    if columns.cash_fits or fractions or _comes_to_nothing(statement.executions):
        return
    if statement.trades and columns.roles.keys() & set(RESULTS):
        statement.notes.append(f"{label} was read as the quantity. If it is money, map it to value with columns.")
    else:
        columns.ask(
            f"{label!r} could be a size or money. If it counts shares or coins, give columns "
            f'{spelled({label: "quantity"})}. If it is money, map it to "value"'
            + (", and add a column of quantities." if statement.executions else ".")
        )


def _comes_to_nothing(executions: list[Execution]) -> bool:
    """Whether as much of something is sold as was bought, which at two prices money would not be."""
    held: dict[str, Decimal] = defaultdict(Decimal)
    for execution in executions:
        fill = execution.fill
        held[execution.symbol] += fill.quantity if fill.side == "buy" else -fill.quantity
        if abs(held[execution.symbol]) <= (execution.base_fee or 0):
            return True
    return False
