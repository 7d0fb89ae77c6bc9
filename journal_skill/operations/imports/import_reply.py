"""What an import tells its user."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NotRequired, TypedDict

from ...importers.reconcile.build_trades import BuiltTrade
from ...importers.reconcile.file_total import FileTotal, realised
from ...importers.reconcile.merge_with_account import as_transfer
from ...importers.reconcile.proof import Check
from ...model.account import INCOME
from ...model.errors import Asks
from ...model.statement import SHEET, Statement
from ...model.trade import Trade
from ...model.values import figure, money, time_text
from ...store.writing.writer import Committed
from ..accounts.fees import after_fees
from ..context import Context
from .import_notes import NO_FEES
from .import_pages import PageChanges

MOST_SKIPPED = 30
LONGEST = 300
BY_CONTRACT = "The file has no fees, so net and every report take off fee_per_contract, where the account has one."
ByCurrency = dict[str, float | None]


class SkippedRow(TypedDict):
    row: int | None
    why: str


class TradePreview(TypedDict):
    time: str
    symbol: str
    direction: str | None
    quantity: float | None
    entry_price: float | None
    exit_price: float | None
    fees: float | None
    pnl: float | None


class Imported(Committed):
    format: str
    account: str | None
    imported: int
    updated: int
    unchanged: int
    closed: int
    open: int
    fills: int
    net: ByCurrency
    skipped: list[SkippedRow]
    notes: list[str]
    removed: NotRequired[int]
    skipped_total: NotRequired[int]
    skipped_also: NotRequired[dict[str, int]]
    transfers: NotRequired[int]
    income: NotRequired[ByCurrency]
    account_fees: NotRequired[ByCurrency]
    file_total: NotRequired[FileTotal]
    proof: NotRequired[list[Check]]
    source: NotRequired[str]
    dry_run: NotRequired[bool]
    columns: NotRequired[dict[str, str]]
    asks: NotRequired[Asks]
    first_trades: NotRequired[list[TradePreview]]


def describe(
    ctx: Context, statement: Statement, outcome: PageChanges, built: list[BuiltTrade], notes: Iterable[str]
) -> Imported:
    """Before anything is committed."""
    trades, home = [found.trade for found in built if found.has_result], ctx.settings.base_currency
    skipped, as_filed, trades = _skipped(statement, built), trades, [after_fees(ctx, trade) for trade in trades]
    if any(trade is not filed for trade, filed in zip(trades, as_filed, strict=True)):
        notes = [*(note for note in notes if note != NO_FEES), BY_CONTRACT]
    accounts = _accounts(trades)
    reply = Imported(
        format=statement.format,
        account=", ".join(accounts[:10]) or None,
        imported=outcome.imported,
        updated=outcome.updated,
        unchanged=outcome.unchanged,
        closed=sum(trade.status == "closed" for trade in trades),
        open=sum(trade.status == "open" for trade in trades),
        fills=sum(not e.is_event for e in statement.executions),
        net=_summed(((trade.currency, realised(trade)) for trade in trades), home),
        skipped=skipped[:MOST_SKIPPED],
        notes=[note[: 2 * LONGEST] for note in (*notes, *_outside_the_rules(ctx, accounts))],
        committed=False,
        commit=None,
    )
    if outcome.removed:
        reply["removed"] = outcome.removed
    if len(skipped) > MOST_SKIPPED:
        reply["skipped_total"], reply["skipped_also"] = len(skipped), _by_reason(skipped[MOST_SKIPPED:])
    _add_cash(reply, statement, statement.currency or home)
    return reply


def _accounts(trades: list[Trade]) -> list[str]:
    return sorted({trade.account for trade in trades if trade.account})


def _outside_the_rules(ctx: Context, accounts: list[str]) -> Iterator[str]:
    if accounts and any(account.rules for account in ctx.accounts()):
        from ...analytics.accounts.strays import is_stray, uncounted  # other imports need no numpy

        if any(is_stray(ctx.finances(), name) for name in accounts):
            yield from uncounted(ctx.finances(), list(dict.fromkeys((*accounts, *ctx.everything().account.names))))


def previewed(ctx: Context, reply: Imported, statement: Statement, built: Sequence[BuiltTrade]) -> Imported:
    first = sorted((found.trade for found in built), key=lambda trade: trade.began)[:3]
    columns = {heading[:60]: name for heading, name in list(statement.columns.items())[:100]}
    return {**reply, "dry_run": True, "columns": columns, "first_trades": [_preview(ctx, trade) for trade in first]}


def add_asks(reply: Imported, **asked: object) -> None:
    """Of a preview: the options that its notes ask about."""
    asked["accept_difference"] = any(check.get("needs_acceptance") for check in reply.get("proof", ()))
    if names := [name for name, is_asked in asked.items() if is_asked]:
        reply["asks"] = dict.fromkeys(names)


def _preview(ctx: Context, trade: Trade) -> TradePreview:
    return TradePreview(
        time=time_text(trade.began, ctx.zone),
        symbol=trade.symbol,
        direction=trade.direction,
        quantity=figure(trade.quantity, 10),
        entry_price=figure(trade.entry_price, 10),
        exit_price=figure(trade.exit_price, 10),
        fees=figure(trade.fees, 10),
        pnl=figure(trade.pnl, 10),
    )


def _add_cash(reply: Imported, statement: Statement, usual_currency: str) -> None:
    cash = [*statement.all_transfers(), *filter(None, map(as_transfer, statement.charges))]
    if count := sum(each.kind == "transfer" for each in cash):
        reply["transfers"] = count
    if income := _summed(((each.currency, each.amount) for each in cash if each.kind in INCOME), usual_currency):
        reply["income"] = income
    if fees := _summed(((each.currency, -each.amount) for each in cash if each.kind == "fee"), usual_currency):
        reply["account_fees"] = fees


def _summed(amounts: Iterable[tuple[str | None, Decimal | None]], usual_currency: str) -> ByCurrency:
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for currency, amount in amounts:
        if amount is not None:
            totals[currency or usual_currency] += amount
    return {currency: money(total) for currency, total in list(totals.items())[:30]}


def _skipped(statement: Statement, built: list[BuiltTrade]) -> list[SkippedRow]:
    unopened = [SkippedRow(row=None, why=_unopened(found)) for found in built if not found.has_result]
    return unopened + [SkippedRow(row=row, why=why[:LONGEST]) for row, why in sorted(statement.skipped)]


def _unopened(found: BuiltTrade) -> str:
    trade, sheet = found.trade, found.origin.format == SHEET
    if found.split_in_doubt:
        return (
            f"{trade.quantity:f} {trade.symbol[:60]} sold by {trade.began.date()} has no result. It seems to have "
            "split while held, by a ratio that the file does not give. If some was bought earlier, import that period. "
            "Otherwise record the trade with remember_trade."
        )
    return (
        f"{trade.quantity:f} {trade.symbol[:60]} closed by {trade.began.date()} was opened before the file, which "
        "gives no result for it. Import the earlier period, and it will be completed."
        + (" If it opened a short, write short as its side." if trade.direction == "long" and sheet else "")
    )


def _by_reason(skipped: list[SkippedRow]) -> dict[str, int]:
    counts = Counter(row["why"][:100] if row["row"] else "opened before the file" for row in skipped)
    common = dict(counts.most_common(10))
    return common | ({"other reasons": rest} if (rest := len(skipped) - sum(common.values())) else {})
