"""An exchange's ledger, where a row is a change in one asset and a trade is several rows."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from ....model.account import Transfer, TransferKind
from ....model.fill import ZERO, Fill, Side
from ....model.statement import Execution, Skipped, StatedCash, Statement
from . import _coins as coins

HALF_A_TRADE = "one side of a trade, whose other side is not in the file"


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    row: int
    time: datetime
    what: str
    """The exchange's word for it."""
    asset: str
    amount: Decimal
    """Before the fee. What comes in is positive."""
    fee: Decimal = ZERO
    """In `asset`. A cost is positive."""
    id: str | None = None

    @property
    def net(self) -> Decimal:
        return self.amount - self.fee


def grouped(changes: Iterable[Change], key: Callable[[Change], Hashable]) -> list[list[Change]]:
    groups: dict[Hashable, list[Change]] = defaultdict(list)
    for change in changes:
        groups[key(change)].append(change)
    return list(groups.values())


def traded(changes: Iterable[Change]) -> list[str]:
    """The assets that changed hands. One that only paid a fee is not among them."""
    return list(dict.fromkeys(change.asset for change in changes if change.amount))


def pair(changes: Sequence[Change], quotes: Sequence[str]) -> tuple[str, str]:
    """Of two assets, the price is in the one that comes first in `quotes`, or else in the one that was given."""
    given = {change.asset for change in changes if change.amount < 0}
    quote, base = sorted(
        traded(changes), key=lambda asset: (quotes.index(asset) if asset in quotes else len(quotes), asset not in given)
    )
    return base, quote


def book_trade(statement: Statement, changes: Sequence[Change], base: str, quote: str) -> None:
    """The rows of one trade, or of all in one pair at one time, which may hold both a purchase and a sale."""
    for side, rows in _by_side(changes, base, quote):
        quantity, value = (abs(sum((c.amount for c in rows if c.asset == asset), ZERO)) for asset in (base, quote))
        if not (quantity and value):
            skip(statement, rows, HALF_A_TRADE)
            continue
        fill = Fill(rows[0].time, side, quantity, coins.price(value, quantity), id=rows[0].id)
        statement.executions.append(_with_fees(coins.spot(base, quote, fill), rows, base))
        cash = sum((change.net for change in rows if change.asset == quote), ZERO)
        statement.stated.cash.append(StatedCash(symbol=base + quote, amount=cash, currency=quote))


def _by_side(changes: Sequence[Change], base: str, quote: str) -> Iterator[tuple[Side, list[Change]]]:
    """A fee on a row of its own was taken from what was received."""
    sides: dict[Side, list[Change]] = defaultdict(list)
    for change in changes:
        if change.amount:
            sides["buy" if (change.asset == base) == (change.amount > 0) else "sell"].append(change)
    for fee in (change for change in changes if not change.amount and sides):
        usual: Side = "sell" if fee.asset == quote else "buy"
        sides[usual if usual in sides else next(iter(sides))].append(fee)
    yield from sides.items()


def _with_fees(execution: Execution, rows: Sequence[Change], base: str) -> Execution:
    fees = {same[0].asset: sum((c.fee for c in same), ZERO) for same in grouped(rows, lambda change: change.asset)}
    fill = replace(execution.fill, fees=fees.pop(execution.currency or ""))
    base_fee = fees.pop(base)
    other = next(((fee, asset) for asset, fee in fees.items() if fee), None)
    return replace(execution, fill=fill, base_fee=base_fee, other_fee=other)


def book_transfer(statement: Statement, change: Change) -> None:
    """Money moves equity. A coin that is sent or received has no cost and no proceeds in the file."""
    if not coins.is_money(change.asset):
        return skip(statement, [change], coins.COIN_MOVED)
    if change.amount:
        statement.transfers.append(transfer(change, change.amount))
    if change.fee:
        statement.transfers.append(transfer(change, -change.fee, "fee"))
    return None


def book(statement: Statement, change: Change, kind: TransferKind) -> None:
    """Income, or a cost of the account, in the asset in which it was paid."""
    if change.net:
        statement.transfers.append(transfer(change, change.net, kind))


def transfer(change: Change, amount: Decimal, kind: TransferKind = "transfer") -> Transfer:
    return Transfer(change.time, amount, change.asset, change.what, change.id, kind)


def skip(statement: Statement, changes: Iterable[Change], why: str) -> None:
    for change in changes:
        statement.skipped.append(Skipped(change.row, why))
        if coins.is_money(change.asset):
            statement.stated.unread_cash.append(StatedCash(symbol=why, amount=change.net, currency=change.asset))
