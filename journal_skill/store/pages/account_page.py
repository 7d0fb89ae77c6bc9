"""An account as a page: its currency, its opening balance, and a table of deposits and withdrawals."""

from datetime import tzinfo

from ...model.account import Account, Transfer
from ...model.names import safe_name
from ...model.trading_day import parse_day_start
from ...model.values import parse_number, parse_time, time_text
from . import markdown
from .page import Page, compose, parse, set_properties

FOLDER = "journal/accounts/"
SECTION = "Transfers"


def path_of(name: str) -> str:
    return f"{FOLDER}{safe_name(name)}.md"


def read(page: Page, path: str, zone: tzinfo) -> Account:
    body, start = page.body, page.get("starting_equity")
    rows = [r for s in markdown.named(body, SECTION)[:1] for r in markdown.read_table(body[s.start : s.end])]
    transfers = [
        Transfer(
            time=parse_time(row.get("time", ""), zone, "a transfer's time"),
            amount=parse_number(row.get("amount", ""), "a transfer's amount"),
            currency=row.get("currency", "").upper() or None,
            note=row.get("note", ""),
            id=row.get("id") or None,
        )
        for row in rows
    ]
    return Account(
        name=page.get("account") or path.rpartition("/")[2].removesuffix(".md"),
        currency=page.get("currency").upper() or None,
        starting_equity=parse_number(start, "starting_equity") if start else None,
        transfers=tuple(transfers),
        day_starts=parse_day_start(day_starts, zone) if (day_starts := page.get("day_starts")) else None,
    )


def write(text: str | None, path: str, account: Account, zone: tzinfo) -> str:
    """A new page, or `text` brought in line with `account`."""
    text = text or compose({"type": "account", "account": account.name}, f"# {account.name}\n")
    known = {"currency": account.currency, "starting_equity": account.starting_equity}
    page = parse(set_properties(text, {k: v for k, v in known.items() if v is not None}, path))
    if account.transfers == read(page, path, zone).transfers:
        return page.text
    rows = [
        (time_text(t.time, zone), f"{t.amount:f}", t.currency or "", t.note, t.id or "")
        for t in sorted(account.transfers, key=lambda transfer: transfer.time)
    ]
    table = markdown.table(("Time", "Amount", "Currency", "Note", "Id"), rows)
    return page.text[: page.body_start] + markdown.set_table(page.body, SECTION, table, page.newline)
