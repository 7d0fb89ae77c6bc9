"""Equity and drawdown. Deposits and withdrawals move the first and never the second."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...model.account import Account, is_backtest
from ...model.names import fold
from ...model.settings import Settings
from ..table.columns import Floats
from ..table.record import Record


class Equity(NamedTuple):
    currency: str
    start: float
    current: float
    drawdown: float
    """The fall from the peak, as a fraction."""
    times: Floats
    balances: Floats
    drawdowns: Floats
    """These three: after each closed trade and each transfer."""
    other_currencies: list[str]
    """Results in these are left out, for want of a rate."""

    @property
    def peak(self) -> float:
        """What the equity would be without the drawdown."""
        return self.current / (1 - self.drawdown) if self.drawdown < 1 else float(self.balances.max(initial=0))


class Funding(NamedTuple):
    currency: str
    start: float
    accounts: Sequence[Account]
    """Whose transfers count."""
    from_first_trade: bool
    """The start is the user's figure for when trading began, so earlier deposits are already in it."""


def funding(everything: Record, accounts: Sequence[Account], settings: Settings, name: str | None) -> Funding | None:
    """What one account, or the whole journal, started with. None where nobody has said."""
    trades = everything.trades
    mine = [account for account in accounts if name is None or fold(account.name) == fold(name)]
    alone = name is None or (bool(trades.matches("account", name).all()) and not is_backtest(name))
    stated = [account for account in mine if account.starting_equity is not None]
    if settings.starting_equity is not None and alone and not (name and stated):
        return Funding(settings.base_currency, float(settings.starting_equity), mine, True)
    currencies = {account.currency or settings.base_currency for account in stated}
    if len(currencies) != 1:
        return None
    if name is None and not np.logical_or.reduce([trades.matches("account", a.name) for a in stated]).all():
        return None
    return Funding(currencies.pop(), float(sum(a.starting_equity or 0 for a in stated)), stated, False)


def equity(record: Record, funds: Funding) -> Equity:
    closed, currency = record.closed, funds.currency
    counted = closed.matches("currency", currency)
    times, results = closed.number("_at")[counted], np.nan_to_num(closed.number("pnl")[counted])
    if partial := record.realised[record.open.matches("currency", currency)].sum():
        latest = max(times.max(initial=0), record.open.number("_began").max())
        times, results = np.append(times, latest), np.append(results, partial)
    first = record.trades.number("_began").min(initial=np.inf) if funds.from_first_trade else -np.inf
    transfers = sorted(
        (time, float(transfer.amount))
        for account in funds.accounts
        for transfer in account.transfers
        if first < (time := transfer.time.timestamp()) <= record.until
        and (transfer.currency or account.currency or currency) == currency
    )
    flows = results
    if transfers:
        when, amounts = np.array(transfers).T
        at = np.searchsorted(times, when, side="right")
        times, flows, results = (
            np.insert(times, at, when),
            np.insert(flows, at, amounts),
            np.insert(results, at, 0),
        )
    balances = funds.start + np.cumsum(flows)
    before = balances - flows
    # The value of one unit of the account, as a fund would price it. A wiped-out account starts anew.
    growth = 1 + np.divide(results, before, out=np.zeros(len(flows)), where=before > 0)
    value = np.cumprod(np.where(growth > 0, growth, 1))
    drawdowns = 1 - value / np.maximum.accumulate(np.maximum(value, 1))
    drawdowns[(balances <= 0) & (results != 0)] = 1
    return Equity(
        currency=currency,
        start=funds.start,
        current=funds.start + float(flows.sum()),
        drawdown=float(drawdowns[-1]) if len(flows) else 0.0,
        times=times,
        balances=balances,
        drawdowns=drawdowns,
        other_currencies=[] if counted.all() else closed[~counted].groups("currency").labels,
    )
