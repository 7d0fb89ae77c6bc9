"""Coinbase's transaction history, which values every row in the account's currency."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal

from ....model.account import Transfer, TransferKind
from ....model.errors import invalid
from ....model.fill import ZERO, Fill, Side
from ....model.instruments.currencies import FIAT
from ....model.statement import Skipped, StatedCash, Statement
from ...parsing import broker
from ...parsing.source import Source
from ...parsing.table import Table
from . import _coins as coins

HISTORY = ("Timestamp", "Transaction Type", "Asset", "Quantity Transacted")
MONEY = ("price at", "subtotal", r"\btotal\b|amount transacted", r"^(\w{3} )?fees")
"""How each layout's headings name the price, the subtotal, the total and the fees."""
TRADE = re.compile(r"(?:advanced? trade )?(buy|sell)")
TRANSFER = re.compile(r"(\w+ )?(deposit|withdrawal)|send|receive|card spend")
INCOME = re.compile(r"income|reward|interest|coinbase earn|rebate")
COINS = r"(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?) (\w+)"
CONVERTED = re.compile(rf"Converted {COINS} to {COINS}")
PAID_WITH = re.compile(rf" for {COINS} on \w+-\w+")


@dataclass(frozen=True, slots=True)
class _Row:
    number: int
    time: datetime
    what: str
    asset: str
    quantity: Decimal
    """Only newer files give it a sign."""
    currency: str
    subtotal: Decimal | None
    total: Decimal
    fees: Decimal
    notes: str
    id: str | None

    def is_cash(self, asset: str) -> bool:
        """Coinbase gives a USDC for a dollar, and a dollar for a USDC."""
        return asset in FIAT or (asset, self.currency) == ("USDC", "USD")


def identify(source: Source) -> bool:
    return source.table(*HISTORY) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HISTORY)
    assert table
    statement = Statement(format="coinbase-csv", account="Coinbase")
    rows = list(_rows(table))
    rows = sorted(rows if rows and rows[0].time < rows[-1].time else rows[::-1], key=lambda row: row.time)
    conversions = [row for row in rows if row.what.lower() == "convert"]
    listed = {(row.notes, row.asset) for row in conversions}
    for row in rows:
        if trade := TRADE.fullmatch(row.what.lower()):
            _book_trade(statement, row, broker.SIDES[trade[1]])
        elif row.what.lower() != "convert":
            _book_other(statement, row)
        elif words := CONVERTED.match(row.notes):
            _book_conversion(statement, row, words, listed)
        else:
            _book_side_of_conversion(statement, row, conversions, source)
    return statement


def _rows(table: Table) -> Iterator[_Row]:
    texts = zip(table.rows, table.texts("Transaction Type"), table.texts("Notes"), broker.ids(table, "ID"), strict=True)
    times = coins.times(table, "Timestamp", table.texts("Timestamp"), table.source.timezone or UTC)
    held = zip(broker.names(table, "Asset"), table.amounts("Quantity Transacted"), _currencies(table), strict=True)
    money = zip(*(_money(table, heading) for heading in MONEY), strict=True)
    for (row, what, notes, id), time, (asset, quantity, currency), figures in zip(
        texts, times, held, money, strict=True
    ):
        price, subtotal, total, fees = figures
        fees = fees or ZERO
        if total is None:
            total = (subtotal or (price or ZERO) * abs(quantity)) + (-fees if "sell" in what.lower() else fees)
        yield _Row(row.number, time, what[:60], _coin(asset), quantity, currency, subtotal, total, fees, notes, id)


def _money(table: Table, heading: str) -> list[Decimal | None]:
    """Without a sign, and without the currency's mark, which may be a word: -Kč5,149.00."""
    at = next((at for at, name in enumerate(table.header.cells) if re.search(heading, name.lower())), None)
    marks = (re.match(r"-?[^\d.,(-]+(?=-?\d)", text) for text in table.texts(at))
    texts = [text[mark.end() :] if mark else text for text, mark in zip(table.texts(at), marks, strict=True)]
    return [value and abs(value) for value in table.numbers(at, texts)]


def _currencies(table: Table) -> list[str]:
    """Older files have it in the headings: EUR Spot Price at Transaction."""
    if table.has(column := ("Price Currency", "Spot Price Currency")):
        return broker.names(table, column)
    found = re.search(r"\b([A-Z]{3}) SPOT PRICE", " ".join(table.header.cells).upper())
    if currency := found[1] if found else table.source.currency:
        return [currency] * len(table.rows)
    raise invalid(
        f"{table.source.name} has lost its Price Currency column. Export it again, or give currency.",
        {"currency": None},
    )


def _coin(name: str) -> str:
    """ETH2 was Coinbase's name for staked ether."""
    return "ETH" if name == "ETH2" else name


def _add_fill(statement: Statement, row: _Row, side: Side, asset: str, quantity: Decimal, fee: Decimal = ZERO) -> None:
    """The row's total is what was paid or received. Its price leaves out the spread, so the total gives ours."""
    if row.is_cash(asset):
        return
    value = row.total - fee if side == "buy" else row.total + fee
    if not quantity or value <= 0:
        statement.skipped.append(Skipped(row.number, "too small to have a value in the file"))
        return
    fill = Fill(row.time, side, abs(quantity), coins.price(value, abs(quantity)), fee, id=row.id)
    statement.executions.append(coins.spot(asset, row.currency, fill))
    cash = -row.total if side == "buy" else row.total
    statement.stated.cash.append(StatedCash(symbol=asset + row.currency, amount=cash, currency=row.currency))


def _book_trade(statement: Statement, row: _Row, side: Side) -> None:
    """A trade on a pair such as ETH-BTC also sells, or buys, the coin that it is priced in."""
    if row.is_cash(row.asset):
        statement.skipped.append(Skipped(row.number, "an exchange of cash"))
    _add_fill(statement, row, side, row.asset, row.quantity, _fee(row, side))
    if paid := PAID_WITH.search(row.notes):
        _add_fill(statement, row, "sell" if side == "buy" else "buy", paid[2], _size(paid[1]))


def _fee(row: _Row, side: Side) -> Decimal:
    if row.subtotal is None:
        return row.fees
    return max(row.total - row.subtotal if side == "buy" else row.subtotal - row.total, ZERO)


def _size(text: str) -> Decimal:
    return Decimal(text.replace(",", ""))


def _book_conversion(statement: Statement, row: _Row, words: re.Match[str], listed: set[tuple[str, str]]) -> None:
    """A sale and a purchase, with the spread as the purchase's fee. Newer files have a row for each."""
    sold, bought = _coin(words[2]), _coin(words[4])
    if sold == bought:
        statement.skipped.append(Skipped(row.number, "a coin was staked"))
        return
    legs: tuple[tuple[Side, str, str], ...] = (("sell", sold, words[1]), ("buy", bought, words[3]))
    spread_on = "sell" if row.is_cash(bought) else "buy"
    for side, asset, size in legs:
        if asset == row.asset or (row.notes, asset) not in listed:
            spread = _fee(row, "buy") if side == spread_on else ZERO
            valued = replace(row, total=row.total - spread) if side == "sell" else row
            _add_fill(statement, valued, side, asset, row.quantity if asset == row.asset else _size(size), spread)


def _book_side_of_conversion(statement: Statement, row: _Row, conversions: Sequence[_Row], source: Source) -> None:
    """With no note to say what it became, the other side must have its own row."""
    near = (other for other in conversions if abs((other.time - row.time).total_seconds()) < 60)
    if not any(other.quantity * row.quantity < 0 for other in near):
        raise source.error(row.number, "its Notes do not say what was converted to what. Export the file again.")
    side = broker.side_of(row.quantity)
    _add_fill(statement, row, side, row.asset, row.quantity, _fee(row, side))


def _book_other(statement: Statement, row: _Row) -> None:
    """Income counts at its worth on the day. Coinbase's commission on staking is in the total, and is not yours."""

    def book(amount: Decimal, currency: str, kind: TransferKind, symbol: str | None = None) -> None:
        statement.transfers += [Transfer(row.time, amount, currency, row.what, row.id, kind, symbol)] if amount else []

    what = row.what.lower()
    rewarded = what == "receive" and re.search(r"from Coinbase (Earn|Rewards|Referral)", row.notes)
    if INCOME.search(what) or rewarded:
        book(row.total if row.subtotal is None else row.subtotal, row.currency, "interest", row.asset)
    elif what == "subscription":
        book(-row.total, row.currency, "fee")
    elif not TRANSFER.fullmatch(what):
        statement.skipped.append(Skipped(row.number, f"not a trade ({row.what})"))
    elif not coins.is_money(row.asset):
        statement.skipped.append(Skipped(row.number, coins.COIN_MOVED))
    elif " " in what and what != "card spend":
        statement.skipped.append(Skipped(row.number, "a move between your own wallets"))
    else:
        book(abs(row.quantity) if what in ("deposit", "receive") else -abs(row.quantity), row.asset, "transfer")
