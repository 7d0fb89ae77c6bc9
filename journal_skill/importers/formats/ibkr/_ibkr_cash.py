"""Interactive Brokers' rows of cash, and its exchange rates."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime

from ....model.account import Transfer, TransferKind
from ....model.rates import Rate
from ....model.statement import Statement
from ...parsing import broker, symbols
from ...parsing.table import Table
from . import _ibkr as ibkr

KINDS: dict[str, TransferKind] = {
    **dict.fromkeys(("deposits & withdrawals", "deposits/withdrawals"), "transfer"),
    **dict.fromkeys(("dividends", "payment in lieu of dividends"), "dividend"),
    **dict.fromkeys(("withholding tax", "871(m) withholding"), "withholding"),
    **dict.fromkeys(("interest", "broker interest paid", "broker interest received"), "interest"),
    **dict.fromkeys(("bond interest paid", "bond interest received"), "interest"),
    **dict.fromkeys(("fees", "other fees", "broker fees", "advisor fees", "commission adjustments"), "fee"),
}
"""By an activity statement's section, or a Flex cash transaction's type. Accruals are not cash, and are not here."""
PAYER = re.compile(r"([A-Z0-9][A-Za-z0-9. ]{0,19}?) ?\([A-Z0-9]{9,12}\)")
"""A symbol, and its ISIN."""
RATE = "FXRateToBase"
"""What 1 of the row's currency is worth in the account's base currency, on the report's day."""


def book(table: Table, kind: TransferKind, statement: Statement) -> None:
    """Add rows of one kind. Income counts on its day: the time that a Flex report adds is that of a nightly batch."""
    if kind != "transfer":
        table = broker.keep(table, "Amount", lambda amount: amount.strip("-0.,"), "it has no amount", statement.skipped)
    times = ibkr.times(table) if kind == "transfer" else _days(table, ibkr.WHEN)
    texts = ibkr.currencies(table), table.texts("Description"), table.texts("Symbol"), table.texts(ibkr.ACCOUNT)
    for time, amount, currency, text, symbol, account in zip(times, table.amounts("Amount"), *texts, strict=True):
        payer = None if kind == "transfer" else _payer(text, symbol)
        transfer = Transfer(time, amount, currency or None, text[:200], kind=kind, symbol=payer)
        if account:
            statement.transfers_by_account.setdefault(ibkr.account_name(account), []).append(transfer)
        else:
            statement.transfers.append(transfer)


def rates(tables: Iterable[Table]) -> dict[str | None, list[Rate]]:
    """By account. Where the report does not name the base currency, it is the one whose rate is always 1."""
    quoted: dict[str, list[Rate]] = defaultdict(list)
    for table in tables:
        for account, rate in _quoted(table):
            quoted[account].append(rate)
    found: dict[str | None, list[Rate]] = {}
    for account, all_rates in quoted.items():
        at_one = {r.currency for r in all_rates} - {r.currency for r in all_rates if r.rate != 1}
        implied = at_one.pop() if len(at_one) == 1 else ""
        by_day: dict[tuple[date, str], Rate] = {
            (r.day, r.currency): Rate(r.day, r.currency, base, r.rate)
            for r in all_rates
            if (base := r.to or implied) not in ("", r.currency)
        }
        if by_day:
            found[ibkr.account_name(account) if account else None] = list(by_day.values())
    return found


def _quoted(table: Table) -> Iterator[tuple[str, Rate]]:
    """A rate that IBKR does not have is 0 or -1."""
    table = table.split(RATE, bool)[0].split(ibkr.CURRENCY, re.compile("[A-Za-z]{3}").fullmatch)[0]
    days = _days(table, ("ReportDate", *ibkr.WHEN))
    texts = table.texts(ibkr.ACCOUNT), ibkr.currencies(table), ibkr.currencies(table, ("baseCurrency",))
    for day, rate, account, currency, base in zip(days, table.numbers(RATE), *texts, strict=True):
        if rate and rate > 0:
            yield account, Rate(day.date(), currency, base if re.fullmatch("[A-Z]{3}", base) else "", rate)


def _days(table: Table, headings: tuple[str, ...]) -> list[datetime]:
    """From the first of these columns that a row has filled."""
    stamps = (next(filter(None, row), "") for row in zip(*map(table.texts, headings), strict=True))
    return table.times(headings, [re.sub(r"(?<=.{8})[;, ]+\d\d:?\d\d.*", "", stamp) for stamp in stamps])


def _payer(description: str, symbol: str) -> str | None:
    found = PAYER.match(description)
    return symbols.share(found[1] if found else symbol[:40]) or None
