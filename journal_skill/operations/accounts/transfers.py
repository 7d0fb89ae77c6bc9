"""Deposits, withdrawals and income that someone tells of."""

import re
from dataclasses import replace
from datetime import date, timedelta
from typing import Annotated, NotRequired

from ...model.account import Account, Transfer, TransferKind
from ...model.errors import invalid
from ...model.instruments.currencies import currency_code
from ...model.names import fold
from ...model.trade_edits.repeats.retries import RETRY
from ...model.values import exact, is_bare_date, money
from ...store.pages import account_page
from ...store.writing.writer import Committed
from ..arguments import Name, Number
from ..context import Context
from ..registry import operation
from ..trades.arguments import is_future
from .misspelt import refuse_new_name_like

REFUND = re.compile(r"\b(refund(ed)?|rebate|reimburse(d|ment))\b", re.IGNORECASE)
WITHDRAWAL = re.compile(r"\b(withdr[ae]w\w*|payout|(cash(ed)?|transfer(red)?|took|taken) out)\b", re.IGNORECASE)
DEPOSIT = re.compile(r"\b(deposit(s|ed)?|top(ped)?[- ]?up|(paid|transfer(red)?) in(?! \w))\b", re.IGNORECASE)
REVERSAL = re.compile(r"\b(refund|revers|return|cancel|reject|fail|bounce|correct|undo)", re.IGNORECASE)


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
    if text is None:
        _require_account(ctx, known.name, kind, amount)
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
    if is_bare_date(time, ctx.zone):
        _require_order_in_day(ctx, known, kind, time.date())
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
    if kind == "transfer" and note:
        _refuse_opposite(amount, note)
    return amount


def _refuse_opposite(amount: float, note: str) -> None:
    said, unsaid = (WITHDRAWAL, DEPOSIT) if amount > 0 else (DEPOSIT, WITHDRAWAL)
    if (word := said.search(note)) and not unsaid.search(note) and not REVERSAL.search(note):
        booked, meant = ("deposit", "withdrawal") if amount > 0 else ("withdrawal", "deposit")
        raise invalid(
            f"This would be a {booked}, but the note says {word[0]!r}. For a {meant}, give amount {-exact(amount):f}. "
            f"If it is a {booked}, say so in the note."
        )


def _require_order_in_day(ctx: Context, account: Account, kind: TransferKind, day: date) -> None:
    if kind == "reset":
        _require_place_among_trades(ctx, account.name, day)
    elif kind != "evaluation_fee":
        _refuse_day_of_reset(ctx, account, day)


def _require_place_among_trades(ctx: Context, name: str, day: date) -> None:
    from ...analytics.accounts.resets import needs_the_time  # other transfers need no arithmetic

    if needs_the_time(ctx.record(name), day.toordinal()):
        raise invalid(
            f"{name} traded on {day}. Was the reset before those trades or after? Give its time, as in {day}T16:30, or "
            "none if it was just now. If it came after them all, the next day's date will do."
        )


def _refuse_day_of_reset(ctx: Context, account: Account, day: date) -> None:
    """A reset wipes out what came before it."""
    if any(old.kind == "reset" and old.time.astimezone(ctx.zone).date() == day for old in account.transfers):
        raise invalid(f"{account.name} was reset on {day}. Was this before or after? Give its time, as in {day}T16:30.")


def _require_account(ctx: Context, name: str, kind: TransferKind, amount: float) -> None:
    """A deposit or an evaluation's fee may open one."""
    if kind == "transfer" and amount > 0:
        refuse_new_name_like(ctx, name, _account_names(ctx))
    elif kind != "evaluation_fee":
        _refuse_unknown(ctx, name)


def _refuse_unknown(ctx: Context, name: str) -> None:
    """Money out of a misspelt account would leave the real one with equity and room that it does not have."""
    names, traded = _account_names(ctx), ctx.everything().account
    is_unnamed = fold(name) == account_page.UNNAMED and not traded.known.all()
    if names and not is_unnamed and not traded.matches(name).any():
        raise invalid(
            f"There is no account {name}. Give one of {', '.join(names[:20])}, or first make it with set_account."
        )


def _only_account(ctx: Context) -> str | None:
    if len(names := _account_names(ctx)) > 1:
        raise invalid(f"Which account? Give one of: {', '.join(names[:20])}.")
    return next(iter(names), None)


def _account_names(ctx: Context) -> list[str]:
    names = {fold(account.name): account.name for account in ctx.accounts()}
    names |= {fold(name): name for name in ctx.everything().account.names if name}
    return sorted(names.values())
