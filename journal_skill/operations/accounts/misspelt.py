"""A trade or a deposit under a misspelt account would leave the real one with the wrong equity and room."""

from collections.abc import Iterable

from ...model.account import is_backtest, is_misspelling
from ...model.errors import JournalError
from ...model.trade import Trade
from ..context import Context


def refuse_misspelt_account(ctx: Context, trade: Trade, old: Trade | None) -> None:
    """A trade is asked about only for the sake of an account with rules."""
    if not (name := trade.account) or is_backtest(name) or (old and old.account == name):
        return
    if not (finances := ctx.bookkeeper.finances()).account(name):
        refuse_new_name_like(ctx, name, (account.name for account in finances.ruled))


def refuse_new_name_like(ctx: Context, name: str, accounts: Iterable[str]) -> None:
    """Of an account that has no page. One that has trades is not new."""
    meant = [account for account in accounts if is_misspelling(name, account)]
    if meant and not ctx.everything().account.matches(name).any():
        raise JournalError(
            "ambiguous",
            f"There is no account {name}. Is it {' or '.join(meant[:5])}? If not, first make it with set_account.",
        )
