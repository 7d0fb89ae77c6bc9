"""An account as a page: its currency, opening balance and rules, its transfers and income, and its broker's rates."""

from collections.abc import Iterable, Mapping
from datetime import tzinfo
from typing import NamedTuple, get_args

from ...model.account import ACCOUNT_COST, Account, Transfer, TransferKind
from ...model.account_rules.rules import read_rules
from ...model.errors import invalid
from ...model.names import fold, safe_name
from ...model.trading_day import parse_day_start
from ...model.values import parse_number, parse_time, time_text
from ..store import Store
from ..synced.copy_names import unmarked
from ..synced.placeholders import EMPTY, not_here
from . import markdown, rates_page
from .page import Page, compose, parse, readable, set_properties

FOLDER = "journal/accounts/"
TRANSFERS, RATES = "Transfers", "Rates"
KINDS: dict[str, TransferKind] = {kind: kind for kind in get_args(TransferKind)}
UNNAMED = "main"
"""The page for the transfers of a trader who names no account."""


class StoredAccount(NamedTuple):
    path: str
    text: str | None
    """None where it has no page yet."""
    account: Account


def path_of(name: str) -> str:
    return f"{FOLDER}{safe_name(name)}.md"


def name_in(path: str) -> str:
    return unmarked(path).rpartition("/")[2].removesuffix(".md")


def find(store: Store, name: str) -> str:
    """The account's page under any spelling of its name, or where a new one goes."""
    path = path_of(name)
    for listed in store.index.under(FOLDER):
        if fold(unmarked(listed.path)) == fold(path) or fold(str(listed.properties.get("account"))) == fold(name):
            path = listed.path
    return path


def load(store: Store, name: str | None) -> StoredAccount:
    path = find(store, name := name or UNNAMED)
    if (text := store.text(path)) is None:
        return StoredAccount(path, None, Account(name))
    if not text:
        raise not_here(path, EMPTY)
    return StoredAccount(path, text, read(readable(text, path), path, store.settings.zone))


def read(page: Page, path: str, zone: tzinfo) -> Account:
    start, currency = page.get("starting_equity"), page.get("currency").upper() or None
    if (fee := parse_number(page.get("fee_per_contract") or "0", "fee_per_contract")) < 0:
        raise invalid(f"fee_per_contract is {fee}. Write a cost as a positive number.")
    return Account(
        name=page.get("account") or name_in(path),
        currency=currency,
        starting_equity=parse_number(start, "starting_equity") if start else None,
        transfers=tuple(_transfer(row, zone) for row in rows_under(page.body, TRANSFERS)),
        rates=rates_page.parse_rows(rows_under(page.body, RATES), currency),
        day_starts=parse_day_start(day_starts, zone) if (day_starts := page.get("day_starts")) else None,
        fee_per_contract=fee or None,
        rules=read_rules(page.properties),
    )


def write(text: str | None, path: str, account: Account, zone: tzinfo) -> str:
    """A new page, or `text` brought in line with `account`."""
    text = text or compose({"type": "account", "account": account.name}, f"# {account.name}\n")
    known = {"currency": account.currency, "starting_equity": account.starting_equity}
    page = parse(set_properties(text, {k: v for k, v in known.items() if v is not None}, path))
    written, body = read(page, path, zone), page.body
    if account.transfers != written.transfers:
        body = markdown.set_table(body, TRANSFERS, _transfer_table(account.transfers, zone), page.newline)
    if set(account.rates) != set(written.rates):
        body = markdown.set_table(body, RATES, rates_page.table(account.rates), page.newline)
    return page.text[: page.body_start] + body


def rows_under(body: str, title: str) -> list[dict[str, str]]:
    return [row for s in markdown.named(body, title)[:1] for row in markdown.read_table(body[s.start : s.end])]


def _transfer(row: Mapping[str, str], zone: tzinfo) -> Transfer:
    note = row.get("note", "")
    kind = row.get("kind", "").lower() or _usual_kind(note)
    if kind not in KINDS:
        raise invalid(f"a transfer's kind is {kind[:40]!r}. Write one of: {', '.join(KINDS)}.")
    amount = parse_number(row.get("amount", ""), "a transfer's amount")
    if kind in ("payout", "reset") and amount > 0:
        raise invalid(f"a {kind} is money out. Write its amount as {-amount}.")
    return Transfer(
        time=parse_time(row.get("time", ""), zone, "a transfer's time"),
        amount=amount,
        currency=row.get("currency", "").upper() or None,
        note=note,
        id=row.get("id") or None,
        kind=KINDS[kind],
        symbol=row.get("symbol") or None,
    )


def _transfer_table(transfers: Iterable[Transfer], zone: tzinfo) -> str:
    rows = [
        (
            time_text(t.time, zone),
            f"{t.amount:f}",
            t.currency or "",
            "" if t.kind == _usual_kind(t.note) else t.kind,
            t.symbol or "",
            t.note,
            t.id or "",
        )
        for t in sorted(transfers, key=lambda transfer: transfer.time)
    ]
    return markdown.table(("Time", "Amount", "Currency", "Kind", "Symbol", "Note", "Id"), rows)


def _usual_kind(note: str) -> TransferKind:
    """Of a row with no Kind."""
    return "fee" if note == ACCOUNT_COST else "transfer"
