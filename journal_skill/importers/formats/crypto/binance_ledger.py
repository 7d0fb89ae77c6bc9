"""Binance's Transaction History: every change in every wallet, with no pair, price or id."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from ....model.fill import ZERO
from ....model.instruments.currencies import DOLLAR_COINS, FIAT
from ....model.statement import Statement
from ...parsing import broker
from ...parsing.source import Source
from ...parsing.table import Table
from . import _coins as coins
from . import _wallet as wallet
from . import binance
from ._wallet import Change

HEADINGS = ("Account", "Operation", "Coin", "Change", "Remark")
PRICED_IN_DOLLARS = ("EUR", "GBP", "AUD")
QUOTES = (*(name for name in FIAT if name not in PRICED_IN_DOLLARS), "BIDR", "IDRT", "USDT", "BUSD", *DOLLAR_COINS,
          *PRICED_IN_DOLLARS, "BTC", "ETH", "BNB")  # fmt: skip
"""In Binance's order: it lists USDTTRY, USDCUSDT, EURUSDT and ETHBTC."""
FEE = re.compile(r"(transaction )?fee")
TRADE = re.compile(r"buy|sell|(transaction )?fee|transaction (related|buy|spend|sold|revenue)")
CONVERSION = re.compile(r"binance convert|large otc trading|(buy|sell) crypto.*|convert fiat to .*")
TRANSFER = re.compile(r"(fiat )?(deposit|withdraw(al)?)|p2p trading|send|fiat ocbs.*")
INCOME = re.compile(r"(interest|rewards?|rebates?|kickback|cashback)$|commission")
NOT_SPOT = re.compile(r"futures|margin|option", re.IGNORECASE)
BOOKED_WITHIN = timedelta(seconds=5)
"""The two sides of a conversion may be booked a moment apart."""


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format="binance-ledger-csv", account="Binance")
    elsewhere, table = table.split("Account", NOT_SPOT.search)
    changes = sorted(_changes(table), key=lambda change: change.time)
    for kind in (TRADE, CONVERSION):
        for rows in _exchanges([change for change in changes if kind.fullmatch(change.what.lower())]):
            _book_exchange(statement, rows, source)
    for change in changes:
        _book_other(statement, change)
    _book_other_wallets(statement, elsewhere)
    statement.executions.sort(key=broker.time_of)
    statement.notes += coins.on_several_pairs(statement.executions)
    return statement


def _changes(table: Table) -> Iterator[Change]:
    columns = binance.times(table), table.texts("Operation"), broker.names(table, "Coin"), table.amounts("Change")
    for row, time, what, asset, amount in zip(table.rows, *columns, strict=True):
        change = Change(row=row.number, time=time, what=what[:60], asset=asset, amount=amount)
        yield replace(change, amount=ZERO, fee=-amount) if FEE.fullmatch(what.lower()) else change


def _exchanges(changes: Sequence[Change]) -> list[list[Change]]:
    """Only the time joins a trade's rows."""
    found: list[list[Change]] = []
    for rows in wallet.grouped(changes, lambda change: change.time):
        follows = found and rows[0].time - found[-1][-1].time <= BOOKED_WITHIN
        if follows and (len(wallet.traded(found[-1])) == 1 or not wallet.traded(rows)):
            found[-1] += rows
        else:
            found.append(rows)
    return found


def _book_exchange(statement: Statement, rows: Sequence[Change], source: Source) -> None:
    assets = wallet.traded(rows)
    if len(assets) > 2:
        raise source.error(
            rows[0].row,
            f"{', '.join(assets[:6])} were traded in one second, and Binance's Transaction History does not say which "
            "paid for which. Export Trade History, under Orders, Spot Order.",
        )
    if len(assets) == 2:
        wallet.book_trade(statement, rows, *wallet.pair(rows, QUOTES))
    else:
        wallet.skip(statement, rows, wallet.HALF_A_TRADE)


def _book_other(statement: Statement, change: Change) -> None:
    what = change.what.lower()
    if TRANSFER.fullmatch(what) or _funds_futures(change):
        wallet.book_transfer(statement, change)
    elif INCOME.search(what):
        wallet.book(statement, change, "interest")
    elif not (TRADE.fullmatch(what) or CONVERSION.fullmatch(what)):
        wallet.skip(statement, [change], f"not a trade ({change.what})")


def _funds_futures(change: Change) -> bool:
    return bool(re.match(r"transfer between .*\b[uc]m futures", change.what.lower())) and coins.is_money(change.asset)


def _book_other_wallets(statement: Statement, table: Table) -> None:
    """A result in futures names no contract, so it can make no trade."""
    for change in _changes(table):
        if _funds_futures(change):
            moved = wallet.transfer(change, change.amount)
            statement.transfers_by_account.setdefault("Binance futures", []).append(moved)
        else:
            wallet.skip(statement, [change], "a row of futures or margin, which names no contract")
    if table.rows:
        statement.notes.append("Futures and margin are in no total here. Export their Trade History, and import it.")
