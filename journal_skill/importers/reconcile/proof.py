"""Checking what was read from a file against its own results, cash amounts, balances and positions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from decimal import Decimal
from typing import Literal, NamedTuple, NotRequired, TypedDict

from ...model.consistency import CENT
from ...model.fill import ZERO
from ...model.instruments.instrument import instrument
from ...model.statement import Execution, StatedBalance, Statement
from ...model.values import figure
from . import stated_results
from .build_trades import BuiltTrade
from .file_total import realised
from .stated_results import Comparison, Difference

Subject = Literal["results", "cash", "balance", "positions"]
MOST_PARTS = 6
NAMES: dict[Subject, str] = {
    "results": "result",
    "cash": "cash from trades",
    "balance": "change in cash",
    "positions": "count of positions held",
}


class Part(TypedDict):
    amount: float | None
    """Ours less the file's. Of a position, a quantity."""
    why: str


class Check(TypedDict):
    of: Subject
    currency: str | None
    stated: float | None
    ours: float | None
    agrees: bool
    made_of: NotRequired[list[Part]]
    needs_acceptance: NotRequired[bool]
    """The file gives this figure for the very rows that were read, and no reason for the difference is known."""


class _Cash(NamedTuple):
    amount: Decimal
    rounding: Decimal


def checks(statement: Statement, built: Sequence[BuiltTrade], continued: Set[str], currency: str) -> list[Check]:
    """`built` are the trades of the file by itself, and `continued` the symbols in which other files share a trade
    with it. `currency` is that of an amount that names none."""
    found = [_check("results", each) for each in stated_results.compared(statement, built, continued, currency)]
    found += [_check("cash", each) for each in _cash(statement, currency)]
    found += [_check("balance", each) for each in _balances(statement, built, currency)]
    found += [_check("positions", each) for each in _positions(statement, built)]
    return found[:30]


def in_words(check: Check) -> str:
    parts = "; ".join(f"{_plain(part['amount'], '+')} {part['why']}" for part in check.get("made_of", []))
    stated = f"{_plain(check['stated'])} {check['currency'] or ''}".strip()
    return f"The file's {NAMES[check['of']]} is {stated}, and ours is {_plain(check['ours'])}: {parts}."


def _plain(amount: float | None, sign: str = "") -> str:
    return f"{amount or 0:{sign},.{2 if abs(amount or 0) >= 1 else 6}f}".rstrip("0").rstrip(".")


def _check(of: Subject, compared: Comparison) -> Check:
    currency, stated, ours, differences = compared
    check = Check(of=of, currency=currency, stated=figure(stated, 8), ours=figure(ours, 8), agrees=not differences)
    if differences:
        check["made_of"] = _parts(differences)
    if any(each.why is None for each in differences):
        check["needs_acceptance"] = True
    return check


def _parts(differences: Iterable[Difference]) -> list[Part]:
    """One for each reason, and the unexplained first."""
    alike: dict[str | None, list[Difference]] = defaultdict(list)
    for each in sorted(differences, key=lambda each: (each.why is not None, -abs(each.amount))):
        alike[each.why].append(each)
    parts = []
    for why, group in list(alike.items())[:MOST_PARTS]:
        names = [each.symbol[:40] for each in group if each.symbol]
        where = f"in {', '.join(names[:4])}{f' and {len(names) - 4} more' if names[4:] else ''}, " if names else ""
        total = sum((each.amount for each in group), ZERO)
        parts.append(Part(amount=figure(total, 8), why=where + (why or "for no known reason")))
    return parts


def _paid(execution: Execution) -> _Cash | None:
    """What a fill brought in, if the value of its point is known."""
    fill = execution.fill
    point = instrument(execution.symbol, execution.multiplier).point_value_at(fill.price)
    if point is None:
        return None
    step = min(CENT, Decimal(1).scaleb(int(fill.price.as_tuple().exponent)))
    value = fill.quantity * fill.price * point
    return _Cash(
        (value if fill.side == "sell" else -value) - (fill.fees or ZERO), CENT + fill.quantity * point * step / 2
    )


def _cash(statement: Statement, usual: str) -> Iterator[Comparison]:
    """By symbol, the amounts of the rows against their sizes, prices and fees."""
    stated: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for row in statement.stated.cash:
        stated[row.currency or usual][row.symbol] += row.amount
    paid: dict[tuple[str, str], list[_Cash | None]] = defaultdict(list)
    for execution in statement.executions if stated else ():
        paid[execution.currency or usual, execution.symbol].append(_paid(execution))
    for currency, amounts in stated.items():
        theirs, ours, differences = ZERO, ZERO, []
        for symbol, amount in amounts.items():
            if None not in paid[currency, symbol]:
                known = list(filter(None, paid[currency, symbol]))
                total = sum((each.amount for each in known), ZERO)
                theirs, ours = theirs + amount, ours + total
                if abs(total - amount) > sum(each.rounding for each in known):
                    differences.append(Difference(symbol, total - amount, None))
        yield Comparison(currency, theirs, ours, differences)


def _balances(statement: Statement, built: Sequence[BuiltTrade], usual: str) -> Iterator[Comparison]:
    by_currency: dict[str, list[StatedBalance]] = defaultdict(list)
    for balance in statement.stated.balances:
        by_currency[balance.currency or usual].append(balance)
    for currency, balances in by_currency.items():
        stated = sum((balance.closing - balance.opening for balance in balances), ZERO)
        amounts = [amount for unit, amount in _moved(statement, built, balances[0]) if (unit or usual) == currency]
        ours, rounding = sum(amounts, ZERO), CENT * (1 + Decimal(len(amounts)).sqrt())
        unread: dict[str, Decimal] = defaultdict(Decimal)
        for row in statement.stated.unread_cash:
            unread[row.symbol[:60]] += row.amount if (row.currency or usual) == currency else ZERO
        differences = [Difference(what, -amount, "which was skipped") for what, amount in unread.items() if amount]
        if abs(rest := ours + sum(unread.values()) - stated) > rounding:
            differences.append(Difference("", rest, "that its rows do not show, as when a balance is of another day"))
        yield Comparison(currency, stated, ours, differences if abs(ours - stated) > rounding else [])


def _moved(
    statement: Statement, built: Sequence[BuiltTrade], balance: StatedBalance
) -> Iterator[tuple[str | None, Decimal]]:
    """Each amount that was read and moves such a balance, with its currency."""
    yield from ((each.currency, each.amount) for each in statement.all_transfers())
    if balance.pays_in_full:
        yield from ((each.currency, paid.amount) for each in statement.executions if (paid := _paid(each)))
    else:
        yield from ((found.trade.currency, realised(found.trade) or ZERO) for found in built)
    yield from ((each.currency, -each.amount) for each in statement.charges if balance.pays_in_full or not each.symbol)


def _positions(statement: Statement, built: Sequence[BuiltTrade]) -> Iterator[Comparison]:
    if statement.stated.positions is None:
        return
    stated: dict[str, Decimal] = defaultdict(Decimal)
    ours: dict[str, Decimal] = defaultdict(Decimal)
    for position in statement.stated.positions:
        stated[position.symbol] += position.quantity
    for trade in (found.trade for found in built if found.trade.status == "open"):
        fills = [fill.quantity if fill.side == "buy" else -fill.quantity for fill in trade.fills]
        ours[trade.symbol] += (
            sum(fills) if fills else (trade.quantity or ZERO) * (-1 if trade.direction == "short" else 1)
        )
    counts = [Decimal(sum(map(bool, held.values()))) for held in (stated, ours)]
    differences = [
        Difference(symbol, ours[symbol] - stated[symbol], _why_not_held(stated[symbol], ours[symbol]))
        for symbol in sorted({*stated, *ours})
        if abs(ours[symbol] - stated[symbol]) > Decimal("0.001")
    ]
    yield Comparison(None, counts[0], counts[1], differences)


def _why_not_held(stated: Decimal, ours: Decimal) -> str:
    if abs(stated) > abs(ours):
        return "held with no row that opens it, as from an earlier period, or from a split that the file leaves out"
    return "open here but not at the broker, so a row that closes it is missing"
