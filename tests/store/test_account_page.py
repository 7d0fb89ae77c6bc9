from dataclasses import replace
from datetime import UTC, date
from decimal import Decimal

import pytest

from journal_skill import JournalError
from journal_skill.model.rates import Rate
from journal_skill.store.pages import account_page, rates_page
from journal_skill.store.pages.page import parse

PATH = account_page.path_of("main")
PAGE = """---
type: account
account: main
---
# main

## Transfers

| Time | Amount | Currency | Note |
| --- | --- | --- | --- |
| 2026-03-02 | 500 | USD |  |
| 2026-03-03 | -4 | USD | account fees or interest |
"""


def account(text):
    return account_page.read(parse(text), PATH, UTC)


def own_rates(*rows):
    return rates_page.read(parse("# Rates\n\n| Date | Currency | Rate | To |\n|-|-|-|-|\n" + "\n".join(rows)), "EUR")


def test_an_accounts_costs_are_fees_and_need_no_column():
    known = account(PAGE)
    assert [transfer.kind for transfer in known.transfers] == ["transfer", "fee"]
    assert "Kind" not in account_page.write(PAGE, PATH, replace(known, transfers=known.transfers * 2), UTC)


def test_income_and_rates_are_read_as_written():
    known = account(PAGE)
    dividend = replace(known.transfers[1], amount=Decimal(9), kind="dividend", symbol="KO", note="")
    rate = Rate(date(2026, 3, 2), "EUR", "USD", Decimal("1.08"))
    fuller = replace(known, transfers=(*known.transfers, dividend), rates=(rate,))
    assert account(account_page.write(PAGE, PATH, fuller, UTC)) == fuller


def test_an_unknown_kind_is_not_taken_for_a_deposit():
    with pytest.raises(JournalError, match="dividend, withholding"):
        account(PAGE.replace("Note", "Kind"))


def test_own_rates_are_in_the_journals_currency_unless_they_say():
    assert own_rates("| 2026-03-02 | usd | 0.92 | |", "| 2026-03-03 | BTC | 60000 | USD |") == (
        Rate(date(2026, 3, 2), "USD", "EUR", Decimal("0.92")),
        Rate(date(2026, 3, 3), "BTC", "USD", Decimal(60000)),
    )


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("| 2026-03-02 | USD | 0 |", "Row 2.*above zero"),
        ("| 2026-03-02 | USD | -1 |", "above zero"),
        ("| 2026-03-02 | USD | NaN |", "not a usable number"),
        ("| 2026-03-02 | USD | 0,92 |", "not a usable number"),
        ("| March | USD | 1 |", "not a date"),
        ("| 2026-03-02 | | 1 |", "not a currency"),
        ("| 2026-03-02 | EUR | 1.08 |", "in itself"),
        ("| 2026-03-01 | USD | 0.8 |", "two rates"),
    ],
)
def test_a_bad_rate_is_refused(row, said):
    with pytest.raises(JournalError, match=said):
        own_rates("| 2026-03-01 | USD | 0.9 |", row)


def test_a_dividend_can_be_told(j):
    told = {"amount": 12.5, "kind": "dividend", "symbol": "ko", "timestamp": "2026-01-05"}
    assert j.call("record_transfer", **told)["committed"]
    assert not j.call("record_transfer", **told)["committed"]
    (transfer,) = account((j.root / PATH).read_text()).transfers
    assert (transfer.kind, transfer.symbol, transfer.amount) == ("dividend", "KO", Decimal("12.5"))
    with pytest.raises(JournalError, match="give -3"):
        j.call("record_transfer", amount=3, kind="fee")
