"""Telling how an import stands against the file's own figures, and stopping one that contradicts them."""

from ...importers.reconcile import file_total, proof
from ...importers.reconcile.add_statement import Addition
from ...importers.reconcile.build_trades import BuiltTrade, match
from ...importers.reconcile.corrections import uneven_orders
from ...model.errors import JournalError
from ...model.imports.imported import ImportLog, time_of
from ...model.statement import Execution, Stated, Statement
from ..context import Context
from .import_reply import Imported


def add(
    ctx: Context, reply: Imported, statement: Statement, addition: Addition, built: list[BuiltTrade], *, refuse: bool
) -> None:
    """`built` are the file's trades as they stand with all that was imported before."""
    if statement.stated_net is None and statement.stated == Stated():
        return
    own_keys = {entry.key for entry in addition.alone}
    by_itself = (
        built if own_keys == addition.keys and _within(built, own_keys) else match(addition.alone, ctx.zone).trades
    )
    continued = {found.trade.symbol for found in built if not addition.keys.issuperset(found.keys)}
    if statement.stated_net is not None:
        reply["file_total"] = file_total.checked(statement.stated_net, [found.trade for found in by_itself])
    checks = proof.checks(statement, by_itself, continued, statement.currency or ctx.settings.base_currency)
    disputed = [proof.in_words(check) for check in checks if check.get("needs_acceptance")]
    advice = (
        "Import any earlier period first, and check that the file is as it was downloaded. To save it with our "
        "figures, if the user agrees, import it with accept_difference=true."
    )
    if disputed and refuse:
        raise JournalError(
            "contradiction", f"Nothing was saved. {' '.join(disputed)} {advice}", {"accept_difference": None}
        )
    reply["proof"] = checks
    reply["notes"][:0] = [proof.in_words(check) for check in checks if not check["agrees"]]


def refuse_uneven_orders(log: ImportLog, addition: Addition, built: list[BuiltTrade]) -> None:
    """Paired from the middle of a position, every later trade in its symbol would be wrong."""
    if not addition.alone or addition.alone[0].origin.format not in uneven_orders.ORDER_LISTS:
        return
    if not any(uneven_orders.in_doubt(built, _traded_earlier(log, addition))):
        return
    log.load_all()
    earlier = _traded_earlier(log, addition)
    if left := [f"{trade.direction} {trade.symbol[:40]}" for trade in uneven_orders.in_doubt(built, earlier)]:
        raise JournalError(
            "ambiguous",
            f"Nothing was saved. These orders leave you {', '.join(left[:5])}, and do not say which of them open a "
            "position. If you were flat when the file begins, import it with accept_difference=true. If not, its "
            "results would be wrong: export from a day that you began flat, or remove the rows up to where you were.",
            {"accept_difference": None},
        )


def _traded_earlier(log: ImportLog, addition: Addition) -> set[str]:
    """The symbols of which older fills are loaded."""
    start, accounts = min(time_of(entry.item) for entry in addition.alone), {o.folded_account for o in addition.origins}
    return {
        entry.item.symbol
        for entry in log.entries.values()
        if isinstance(entry.item, Execution)
        and entry.origin.folded_account in accounts
        and entry.item.fill.time <= start
    }


def _within(built: list[BuiltTrade], keys: set[str]) -> bool:
    return all(keys.issuperset(found.keys) for found in built)
