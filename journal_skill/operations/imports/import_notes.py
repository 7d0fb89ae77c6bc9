"""What the reader of an import's result must know: what was assumed, and what is in no total."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from ...importers.reconcile.build_trades import BuiltTrade
from ...importers.reconcile.corrections.draft import Findings, in_words
from ...model.imports.imported import LoggedItem, Origin, file_name
from ...model.statement import Charge, Statement
from .import_accounts import AccountChanges
from .import_pages import PageChanges

MOST_FROM_THE_READER = 12
NO_FEES = "The file has no fees, so results are before fees."
OUTDATED = (
    "{} row(s) were not taken, such as {}: a file that seems newer has corrected or removed them. If this file is "
    'the right one, import it again with treat_as="correction".'
)
CUT = (
    "This sheet lacks {} row(s) that it had at its start or end, such as {}. They still count, since it may be an "
    "older or a shorter copy. Ask the trader: if they were deleted as mistakes, undo the import that had them, and "
    "import this one again."
)
ABSENT = (
    "This file lacks {} row(s) that an earlier one has in its period, such as {}. They still count. If the earlier "
    "file was wrong, undo its import and import this one again."
)


def on_file(statement: Statement, file: Origin, zone: tzinfo) -> Iterator[str]:
    yield from statement.notes[:MOST_FROM_THE_READER]
    if file.zone_assumed:
        yield (
            f"The file states no time zone, so it was read in the journal's, {zone}. If its clock is another, "
            "import it again with timezone, such as Europe/Athens or UTC+2: the times will be corrected."
        )
    if _has_no_fees(statement) and not any("before fees" in note for note in statement.notes):
        yield NO_FEES
    if assets := sorted({e.other_fee[1] for e in statement.executions if e.other_fee}):
        yield (
            f"Results are before fees paid in {_some(assets)}, for which the file has no rate. "
            f"They are on each page, as fees_{assets[0].lower()}."
        )
    if splits := sorted({e.symbol for e in statement.executions if e.split}):
        yield (
            f"{_some(splits)} split. A position held then is restated in the new shares; its stop is not. If some of "
            "it was bought before the file, import that period too: the ratio is taken from the shares that are known."
        )
    if exchanged := sorted({e.symbol for e in statement.executions if e.exchanged_for}):
        yield f"{_some(exchanged)} changed ticker or split. A position held then goes on in the new shares."
    if moved := sorted({e.symbol for e in statement.executions if e.in_kind}):
        yield f"{_some(moved)} moved in or out with no trade. What left has no result, and what came has no known cost."


def on_trades(built: list[BuiltTrade]) -> Iterator[str]:
    trades = [found.trade for found in built if found.has_result]
    if unpriced := sorted({t.symbol for t in trades if t.status == "closed" and t.pnl is None and t.quantity}):
        yield (
            f"What a point of {_some(unpriced)} is worth is not known, so those trades have no pnl and are in no "
            "total. Add a multiplier or pnl column and import again."
        )
    if earlier := sum(trade.opened is None for trade in trades if trade.fills):
        yield f"Trades that began before the file have the broker's result ({earlier}). An earlier file completes them."
    if shorts := sorted({found.trade.symbol for found in built if found.assumed_short}):
        yield (
            f"Sales of {_some(shorts)} beyond what was held were read as short. If they were of shares bought before "
            "the file, import the earlier fills, or mark them in an Open/Close column."
        )


def on_pages(outcome: PageChanges) -> Iterator[str]:
    if outcome.joined:
        yield f"Matched to what had been recorded already ({len(outcome.joined)}): {_some(outcome.joined)}."
    if outcome.deleted:
        yield f"Trades whose pages were deleted stay out ({len(outcome.deleted)}): {_some(outcome.deleted)}."
    if outcome.kept:
        yield (
            f"{len(outcome.kept)} page(s) that people wrote on have lost their trade. They stay as notes, in no total, "
            f"and are trades again if a file brings them back: {', '.join(outcome.kept[:5])}."
        )
    if outcome.revived:
        yield f"Pages that had been kept as notes are trades again ({len(outcome.revived)}): {_some(outcome.revived)}."


def on_earlier_files(found: Findings) -> Iterator[str]:
    for account in dict.fromkeys(account for _, account in found.moved):
        files = _some([file_name(file) for file, to in found.moved if to == account])
        yield f"The trades of {files} have moved to {f'account {account}' if account else 'no account'}."
    if found.reclocked:
        files, model = _some([file_name(file) for file, _ in found.reclocked]), found.reclocked[0][1]
        yield (
            f"{files} is now read on the clock of {file_name(model)}, {model.zone or 'its own'}, as they show the same "
            "fills at the same times. If that is wrong, import either again with timezone."
        )
    for rows, words in (
        (found.corrected, "{} row(s) correct what an earlier file said, such as {}."),
        (found.cancelled, "{} fill(s) of earlier files were cancelled, such as {}."),
        (found.removed, "{} row(s) of an earlier version were taken out, such as {}."),
        (found.void, "{} fill(s) stay out, as the broker has cancelled them since, such as {}."),
        (found.outdated, OUTDATED),
        (found.absent, ABSENT),
        (found.cut, CUT),
    ):
        if rows:
            yield words.format(len(rows), in_words(rows[0]))


def on_charges(statement: Statement, loose: list[LoggedItem]) -> Iterator[str]:
    if charges := [entry.item for entry in loose if isinstance(entry.item, Charge)]:
        total = sum(charge.amount for charge in charges)
        symbols = _some(sorted({charge.symbol or "" for charge in charges}))
        yield f"Charges on {symbols} ({len(charges)}), {total:f} in all, fall in no known trade and are in no total."
    if general := sum(charge.symbol is None for charge in statement.charges):
        yield f"Charges that belong to no trade ({general}) are on the account's page, and move only its equity."


def on_fresh_reading(outcome: PageChanges, accounts: AccountChanges) -> Iterator[str]:
    """Of changes that were not made."""
    counts = {
        "add {} trade(s)": outcome.imported,
        "correct {} trade(s)": outcome.updated,
        "add or correct {} row(s) of dividends, interest, tax or fees": accounts.transfers,
        "add {} exchange rate(s)": accounts.rates,
    }
    if changes := [words.format(count) for words, count in counts.items() if count]:
        yield (
            f"An earlier version imported this, and nothing was changed now. A fresh reading, which the figures here "
            f"are of, would {' and '.join(changes)}. To apply it, import the file again with reread=true."
        )


def _has_no_fees(statement: Statement) -> bool:
    fills = statement.executions
    return bool(fills) and all(e.fill.fees is None and not (e.base_fee or e.other_fee) for e in fills)


def _some(names: Sequence[str]) -> str:
    return ", ".join(name[:60] for name in names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
