"""Kraken's exports of trades and of the ledger."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from ....model.fill import ZERO, Fill
from ....model.instruments.currencies import FIAT
from ....model.statement import StatedBalance, StatedCash, Statement
from ...parsing import broker, symbols
from ...parsing.source import Source
from ...parsing.table import Table
from . import _coins as coins
from . import _wallet as wallet
from ._wallet import Change

TRADES = ("txid", "ordertxid", "pair", "time", "type", "price", "fee", "vol")
LEDGER = ("txid", "refid", "time", "type", "asset", "amount", "fee")
QUOTES = ("JPY", "CHF", "CAD", "USD", "AUD", "GBP", "EUR", *FIAT, "USDT", "USDC", "DAI", "PYUSD", "RLUSD", "BTC", "ETH")
"""In Kraken's order: it lists USD/JPY, EUR/USD, USDT/EUR and ETH/BTC."""
OLD_CODE = rf"X(?:ETC|ETH|LTC|MLN|REP|XBT|XDG|XLM|XMR|XRP|ZEC)|Z(?:{'|'.join(FIAT)})"
OWN_NAMES = {"XBT": "BTC", "XDG": "DOGE", "ETH2": "ETH"}
BETWEEN_WALLETS = re.compile(r"staking|allocat|migration")


def identify(source: Source) -> bool:
    return bool(source.table(*TRADES) or source.table(*LEDGER))


def extract(source: Source) -> Statement:
    trades = source.table(*TRADES)
    table = trades or source.table(*LEDGER)
    assert table
    statement = Statement(format=f"kraken-{'trades' if trades else 'ledger'}-csv", account="Kraken")
    (_read_trades if trades else _read_ledger)(table, statement)
    statement.notes += coins.on_several_pairs(statement.executions)
    return statement


def _asset(code: str) -> str:
    """XXBT is BTC, and so is the staked XBT.M. DOT28.S is DOT that is bonded for 28 days."""
    name = re.sub(r"(?:03|04|07|14|21|28)?\.[A-Z]+$", "", code.upper())
    name = name[1:] if re.fullmatch(OLD_CODE, name) else name
    return OWN_NAMES.get(name, name)


def _pair(name: str) -> tuple[str, str] | None:
    """Older files have no slash: XXBTZUSD, XTZUSD."""
    old = re.fullmatch(rf"({OLD_CODE}|USDT)({OLD_CODE})", name.upper())
    found = (old[1], old[2]) if old else symbols.pair(name.upper(), sorted((*QUOTES, "XBT"), key=len, reverse=True))
    return found and (_asset(found[0]), _asset(found[1]))


def _times(table: Table) -> list[datetime]:
    return coins.times(table, "time", table.texts("time"), table.source.timezone or UTC)


def _read_trades(table: Table, statement: Statement) -> None:
    """The fee is given in the pair's currency, whichever asset paid it."""
    table = broker.keep(table, "pair", _pair, "the currency of {} is not known", statement.skipped)
    figures = broker.sizes(table, "vol"), table.amounts("price"), table.numbers("fee")
    rows = zip(_times(table), broker.sides(table, "type"), *figures, strict=True)
    fills = [Fill(*values, id=id) for values, id in zip(rows, broker.ids(table, "txid"), strict=True)]
    columns = table.texts("pair"), table.numbers("cost"), table.numbers("margin"), table.texts("misc")
    executions = []
    for fill, name, cost, margin, remarks in zip(fills, *columns, strict=True):
        execution = coins.spot(*_pair(name) or ("", ""), fill)
        if margin or "closing" in remarks:
            execution = replace(execution, spot=False, position="margin")
            execution = replace(execution, effect="close") if "closing" in remarks else execution
        if cost is not None:
            cash = (cost if fill.side == "sell" else -cost) - (fill.fees or ZERO)
            statement.stated.cash.append(StatedCash(symbol=execution.symbol, amount=cash, currency=execution.currency))
        executions.append(execution)
    statement.executions = sorted(executions, key=broker.time_of)
    if not all(execution.spot for execution in executions):
        statement.notes.append("Margin trades are before rollover fees. Import the ledger too, which has them.")


def _read_ledger(table: Table, statement: Statement) -> None:
    table = broker.keep(table, "txid", bool, "a request, which has another row once it is done", statement.skipped)
    changes = _changes(table)
    trades = [change for change in changes if change.what.partition(" ")[0] in ("trade", "spend", "receive")]
    for rows in wallet.grouped(trades, lambda change: change.id):
        if len(wallet.traded(rows)) == 2:
            wallet.book_trade(statement, rows, *wallet.pair(rows, QUOTES))
        else:
            several = len(wallet.traded(rows)) > 2
            wallet.skip(statement, rows, "small balances that were swept into one" if several else wallet.HALF_A_TRADE)
    in_trades = {change.row for change in trades}
    for change in changes:
        if change.row not in in_trades:
            _book_other(statement, change)
    statement.executions.sort(key=broker.time_of)
    statement.stated.balances = _balances(table, changes, statement)
    if any(change.what == "margin" for change in changes):
        statement.notes.append("The ledger does not say what was traded on margin. Export Trades too, and import it.")


def _changes(table: Table) -> list[Change]:
    words = [
        f"{kind} {detail}".strip().lower() for kind, detail in zip(*map(table.texts, ("type", "subtype")), strict=True)
    ]
    assets = map(_asset, broker.names(table, "asset"))
    columns = _times(table), words, assets, table.amounts("amount"), table.numbers("fee"), table.texts("refid")
    return [
        Change(row=row.number, time=time, what=what, asset=asset, amount=amount, fee=fee or ZERO, id=id or None)
        for row, time, what, asset, amount, fee, id in zip(table.rows, *columns, strict=True)
    ]


def _book_other(statement: Statement, change: Change) -> None:
    kind, _, detail = change.what.partition(" ")
    if kind in ("deposit", "withdrawal") or "futures" in detail:
        wallet.book_transfer(statement, change)
    elif BETWEEN_WALLETS.search(detail) or (kind == "earn" and not detail and not change.fee):
        wallet.skip(statement, [change], "a move between your own wallets")
    elif kind in ("staking", "earn", "reward", "dividend") and detail in ("", "reward"):
        wallet.book(statement, change, "dividend" if kind == "dividend" else "interest")
    elif kind == "rollover":
        wallet.book(statement, change, "fee")
    else:
        wallet.skip(statement, [change], f"not a spot trade ({change.what[:60]})")


def _balances(table: Table, changes: Sequence[Change], statement: Statement) -> list[StatedBalance]:
    """Of each currency that only pays for trades. The balance after a row is that of its own wallet."""
    wallets = zip(table.texts("asset"), table.texts("wallet"), strict=True)
    rows = list(zip(wallets, changes, table.numbers("balance"), strict=True))
    if rows and rows[0][1].time > rows[-1][1].time:
        rows.reverse()
    bought = {execution.symbol.removesuffix(execution.currency or "") for execution in statement.executions}
    found: dict[tuple[str, str], StatedBalance] = {}
    for name, change, after in rows:
        if after is not None and change.asset in FIAT and change.asset not in bought:
            opening = found[name].opening if name in found else after - change.net
            found[name] = StatedBalance(opening=opening, closing=after, currency=change.asset)
    return list(found.values())
