"""What an import tells its user."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ...importers.reconcile.build_trades import BuiltTrade
from ...model.fill import ZERO
from ...model.imported import LoggedItem, Origin
from ...model.statement import Charge, Statement
from ...model.trade import Trade
from ...model.values import figure, money, time_text
from ..context import Context
from ..registry import Reply
from .import_pages import SHEET, PageChanges

MOST_SKIPPED = 30
MOST_NOTES = 12
LONGEST = 300
HALF_A_CENT = Decimal("0.00501")


def describe(
    ctx: Context,
    statement: Statement,
    file: Origin,
    outcome: PageChanges,
    matched: list[BuiltTrade],
    loose: list[LoggedItem],
) -> Reply:
    trades = [found.trade for found in matched if found.has_result]
    net: dict[str, Decimal] = defaultdict(Decimal)
    for trade in trades:
        if (result := _realised(trade)) is not None:
            net[trade.currency or ctx.settings.base_currency] += result
    skipped: list[Reply] = [{"row": row, "why": why[:LONGEST]} for row, why in sorted(statement.skipped)]
    skipped[:0] = [{"row": None, "why": _unopened(found)} for found in matched if not found.has_result]
    notes = [*statement.notes[:MOST_NOTES], *_notes(ctx, statement, file, outcome, matched, loose)]
    reply: Reply = {
        "format": statement.format,
        "account": ", ".join(sorted({trade.account for trade in trades if trade.account})[:10]) or None,
        "imported": outcome.imported,
        "updated": outcome.updated,
        "unchanged": outcome.unchanged,
        "closed": sum(trade.status == "closed" for trade in trades),
        "open": sum(trade.status == "open" for trade in trades),
        "fills": sum(not (e.removal or e.split) for e in statement.executions),
        "net": {currency: money(total) for currency, total in list(net.items())[:30]},
        "skipped": skipped[:MOST_SKIPPED],
        "notes": [note[: 2 * LONGEST] for note in notes],
    }
    if len(skipped) > MOST_SKIPPED:
        reply |= {"skipped_total": len(skipped), "skipped_also": _by_reason(skipped[MOST_SKIPPED:])}
    return reply | ({"transfers": len(statement.transfers)} if statement.transfers else {})


def checked(stated: Decimal, matched: Sequence[BuiltTrade]) -> Reply:
    """A broker's total may already hold the costs of positions that are still open."""
    trades = [found.trade for found in matched]
    ours = sum((_realised(trade) or ZERO for trade in trades), ZERO)
    booked = sum((_booked(trade) if trade.status == "open" else trade.pnl or ZERO for trade in trades), ZERO)
    check: Reply = {"stated": money(stated), "ours": money(ours), "agrees": abs(ours - stated) < HALF_A_CENT}
    if not check["agrees"] and abs(booked - stated) < HALF_A_CENT:
        check |= {"agrees": True, "costs_of_open_trades": money(ours - booked)}
    elif not check["agrees"]:
        check["difference"] = money(ours - stated)
    return {"file_total": check}


def preview(ctx: Context, statement: Statement, matched: Sequence[BuiltTrade]) -> Reply:
    first = [
        {
            "time": time_text(trade.began, ctx.zone),
            "symbol": trade.symbol,
            "direction": trade.direction,
            **{
                name: figure(getattr(trade, name), 10)
                for name in ("quantity", "entry_price", "exit_price", "fees", "pnl")
            },
        }
        for trade in sorted((found.trade for found in matched), key=lambda trade: trade.began)[:3]
    ]
    columns = {heading[:60]: name for heading, name in list(statement.columns.items())[:100]}
    return {"dry_run": True, "columns": columns, "first_trades": first}


def _realised(trade: Trade) -> Decimal | None:
    return trade.pnl if trade.status == "closed" else trade.realised_pnl


def _booked(trade: Trade) -> Decimal:
    return sum(((fill.profit or ZERO) - (fill.fees or ZERO) for fill in trade.fills), ZERO)


def _unopened(found: BuiltTrade) -> str:
    trade, sheet = found.trade, found.origin.format == SHEET
    return (
        f"{trade.quantity:f} {trade.symbol[:60]} closed by {trade.began.date()} was opened before the file, which "
        "gives no result for it. Import the earlier period, and it will be completed."
        + (" If it opened a short, write short as its side." if trade.direction == "long" and sheet else "")
    )


def _by_reason(skipped: list[Reply]) -> dict[str, int]:
    counts = Counter(row["why"][:100] if row["row"] else "opened before the file" for row in skipped)
    common = dict(counts.most_common(10))
    return common | ({"other reasons": rest} if (rest := len(skipped) - sum(common.values())) else {})


def _notes(
    ctx: Context,
    statement: Statement,
    file: Origin,
    outcome: PageChanges,
    matched: list[BuiltTrade],
    loose: list[LoggedItem],
) -> Iterator[str]:
    trades = [found.trade for found in matched if found.has_result]
    if file.zone_assumed:
        yield (
            f"The file states no time zone, so it was read in the journal's, {ctx.zone}. If its clock is another, "
            "import it again with timezone, such as Europe/Athens or UTC+2: the times will be corrected."
        )
    said = any("before fees" in note for note in statement.notes)
    if (
        not said
        and statement.executions
        and all(e.fill.fees is None and not (e.base_fee or e.other_fee) for e in statement.executions)
    ):
        yield "The file has no fees, so results are before fees."
    if assets := sorted({e.other_fee[1] for e in statement.executions if e.other_fee}):
        yield (
            f"Results are before fees paid in {_some(assets)}, for which the file has no rate. "
            f"They are on each page, as fees_{assets[0].lower()}."
        )
    if unpriced := sorted({t.symbol for t in trades if t.status == "closed" and t.pnl is None and t.quantity}):
        yield (
            f"What a point of {_some(unpriced)} is worth is not known, so those trades have no pnl and are in no "
            "total. Add a multiplier or pnl column and import again."
        )
    if earlier := sum(trade.opened is None for trade in trades if trade.fills):
        yield f"{earlier} began before the file, and have the broker's result. An earlier file will complete them."
    if splits := sorted({e.symbol for e in statement.executions if e.split}):
        yield f"{_some(splits)} split. A position held then is restated in the new shares; its stop is not."
    if outcome.joined:
        yield f"{len(outcome.joined)} had been recorded already, and were matched: {_some(outcome.joined)}."
    if outcome.deleted:
        yield f"{len(outcome.deleted)} stay out, as their pages were deleted: {_some(outcome.deleted)}."
    if shorts := sorted({found.trade.symbol for found in matched if found.assumed_short}):
        yield (
            f"Sales of {_some(shorts)} beyond what was held were read as short. If they were of shares bought before "
            "the file, import the earlier fills, or mark them in an Open/Close column."
        )
    if charges := [entry.item for entry in loose if isinstance(entry.item, Charge)]:
        total = sum(charge.amount for charge in charges)
        symbols = _some(sorted({charge.symbol or "" for charge in charges}))
        yield f"{len(charges)} charges on {symbols}, {total:f} in all, fall in no known trade and are in no total."
    if general := sum(charge.symbol is None for charge in statement.charges):
        yield f"{general} charges belong to no trade. They are on the account's page, and move only its equity."


def _some(names: Sequence[str]) -> str:
    return ", ".join(name[:60] for name in names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
