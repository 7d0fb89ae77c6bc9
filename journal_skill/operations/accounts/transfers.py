"""Deposits, withdrawals and income that someone tells of."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Annotated, NotRequired

from ...model.account import Transfer, TransferKind
from ...model.errors import invalid
from ...model.instruments.currencies import currency_code
from ...model.names import fold
from ...model.trade_edits.retries import RETRY
from ...model.values import exact, money
from ...store.pages import account_page
from ...store.writing.writer import Committed
from ..arguments import Name, Number
from ..context import Context
from ..registry import operation
from ..trades.arguments import is_future

REFUND = re.compile(r"\b(refund(ed)?|rebate|reimburse(d|ment))\b", re.IGNORECASE)


class TransferRecorded(Committed):
    path: str
    account: str
    amount: float | None
    currency: str
    kind: TransferKind
    note: NotRequired[str]


@operation(writes=True)
def record_transfer(
    ctx: Context,
    amount: Annotated[Number, "Money out is negative"],
    timestamp: Annotated[str | None, "ISO time; default now"] = None,
    account: Name | None = None,
    currency: Name | None = None,
    note: Name | None = None,
    kind: TransferKind = "transfer",
    symbol: Annotated[Name | None, "That paid the dividend"] = None,
) -> TransferRecorded:
    """Record money that is in no trade: a deposit, withdrawal, payout, dividend, interest, tax or fee."""
    amount = _signed(amount, kind, note)
    path, text, known = account_page.load(ctx.store, account or _only_account(ctx))
    if kind == "reset" and not known.starting_equity:
        raise invalid(
            f"A reset puts {known.name} back to its starting balance. First give set_account starting_equity."
        )
    if kind == "payout" and text is None:
        _refuse_unknown(ctx, known.name)
    time = ctx.time(timestamp, "timestamp") if timestamp else ctx.now
    if is_future(ctx, time):
        raise invalid(f"{time.date()} is in the future. Correct the date, or record it once the money has moved.")
    currency = currency_code(currency or known.currency or ctx.settings.base_currency)
    new = Transfer(time, exact(amount), currency, note or "", kind=kind, symbol=symbol and symbol.upper())
    reply = TransferRecorded(
        path=path, account=known.name, amount=money(amount), currency=currency, kind=kind, committed=False, commit=None
    )
    retry = timedelta() if timestamp else RETRY
    if any(replace(old, time=time) == new and abs(old.time - time) <= retry for old in known.transfers):
        return {**reply, "note": "Already recorded. If this is another just like it, give its own timestamp or note."}
    text = account_page.write(text, path, replace(known, transfers=(*known.transfers, new)), ctx.zone)
    verb = f"Record {kind}" if kind != "transfer" else "Deposit" if amount > 0 else "Withdraw"
    return {**reply, **ctx.commit(f"{verb} {abs(new.amount):f} {currency}: {known.name}", {path: text}).reply()}


def _signed(amount: float, kind: TransferKind, note: str | None) -> float:
    """A payout and a price can only be money out, whichever way they are told. A reset may be free."""
    is_refund = bool(REFUND.search(note or ""))
    if kind in ("payout", "reset") or (kind == "evaluation_fee" and not is_refund):
        amount = -abs(amount) + 0.0
    if not amount and kind != "reset":
        raise invalid("amount is 0. Give a deposit as a positive amount, and a withdrawal as a negative one.")
    if kind in ("fee", "withholding") and amount > 0 and not note:
        raise invalid(f"A {kind} is money out: give {-amount:g}. If this is a refund, say so in note.")
    return amount


def _refuse_unknown(ctx: Context, name: str) -> None:
    """A payout from a misspelt account would leave the real one with room that it does not have."""
    if (ruled := ctx.finances().ruled) and not ctx.everything().account.matches(name).any():
        names = ", ".join(account.name for account in ruled[:20])
        raise invalid(f"There is no account {name}. Give one of {names}, or first make it with set_account.")


def _only_account(ctx: Context) -> str | None:
    names = {fold(account.name): account.name for account in ctx.accounts()}
    names |= {fold(name): name for name in ctx.everything().account.names if name}
    if len(names) > 1:
        raise invalid(f"Which account? Give one of: {', '.join(sorted(names.values())[:20])}.")
    return next(iter(names.values()), None)
