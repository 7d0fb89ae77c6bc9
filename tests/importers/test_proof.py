"""An import is checked against the figures that its file states."""

from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from import_support import load, pages, totals

from journal_skill import JournalError
from journal_skill.importers import registry
from journal_skill.model.account import Transfer
from journal_skill.model.fill import Fill
from journal_skill.model.statement import (
    Execution,
    Stated,
    StatedBalance,
    StatedCash,
    StatedPosition,
    StatedResult,
    Statement,
)

SHEET = "date,symbol,pnl", "2026-03-02,ACME,50", "2026-03-03,BOLT,-20"


def fill(day, side, quantity, price, **more):
    time = datetime(2026, 3, day, 15, tzinfo=UTC)
    return Execution(symbol="ACME", fill=Fill(time, side, Decimal(quantity), Decimal(price), Decimal(1)), **more)


ROUND_TRIP = [fill(2, "buy", 10, 50), fill(3, "sell", 10, 55)]
PARTLY_SOLD = [fill(2, "buy", 10, 50), fill(3, "buy", 10, 60), fill(4, "sell", 10, 58)]


@pytest.fixture
def read(j, monkeypatch):
    def read(executions, transfers=(), accept_difference=False, **stated):
        statement = Statement(format="acme", currency="USD", executions=executions, transfers=list(transfers))
        monkeypatch.setattr(registry, "read", lambda *_: replace(statement, stated=Stated(**stated)))
        return load(j, repr(statement), accept_difference=accept_difference)

    return read


def result(amount, **more):
    return [StatedResult(symbol="ACME", amount=Decimal(amount), **more)]


def test_a_total_that_differs_for_no_known_reason_waits_for_the_user(j):
    with pytest.raises(JournalError, match=r"is 130 USD, and ours is 30: -100 for no known.*accept_difference=true"):
        load(j, *SHEET, "Total,,130")
    assert pages(j) == [] and not (j.root / "raw/statements/trades.csv").exists()
    assert load(j, *SHEET, "Total,,130", dry_run=True)["proof"][0]["needs_acceptance"]
    assert "-100 for no known reason" in load(j, *SHEET, "Total,,130", accept_difference=True)["notes"][0]
    assert totals(j) == {"USD": 30}
    assert not load(j, *SHEET, "Total,,130")["committed"]


@pytest.mark.parametrize("stated", [result(48), result("48.01"), result(50, before_fees=True)])
def test_a_result_agrees_within_rounding(read, stated):
    assert [check["agrees"] for check in read(ROUND_TRIP, results=stated)["proof"]] == [True]


@pytest.mark.parametrize(
    ("executions", "stated", "amount", "why"),
    [
        (ROUND_TRIP, result(50), -2, "fees"),
        (ROUND_TRIP, result(0, differs_because="as it is a wash sale"), 48, "wash sale"),
        (PARTLY_SOLD, result(28), 50, "other lots"),
        ([fill(3, "sell", 10, 55, effect="close")], result(70), -70, "no result here"),
    ],
)
def test_a_difference_with_a_known_reason_is_a_note(read, executions, stated, amount, why):
    reply = read(executions, results=stated)
    (part,) = reply["proof"][0]["made_of"]
    assert reply["committed"] and part["amount"] == amount and why in part["why"] and why in reply["notes"][0]


def test_a_result_or_an_amount_of_the_very_rows_must_agree(read, j):
    with pytest.raises(JournalError, match="in ACME, for no known reason"):
        read(ROUND_TRIP, results=result(480))
    with pytest.raises(JournalError, match="cash from trades is 4,998 USD, and ours is 48"):
        read(ROUND_TRIP, cash=[StatedCash(symbol="ACME", amount=Decimal(4998))])
    assert pages(j) == []


def test_a_result_that_rests_on_an_earlier_file_is_not_disputed(read):
    read([fill(1, "buy", 10, 40)])
    assert "other files" in read(ROUND_TRIP, results=result(148))["notes"][0]


def test_a_balance_and_positions_say_what_their_difference_is_made_of(read):
    reply = read(
        PARTLY_SOLD,
        [Transfer(datetime(2026, 3, 1, tzinfo=UTC), Decimal(1000))],
        balances=[StatedBalance(opening=Decimal(100), closing=Decimal(612))],
        unread_cash=[StatedCash(symbol="Bonus", amount=Decimal(5))],
        positions=[StatedPosition(symbol="ACME", quantity=Decimal(25))],
    )
    balance, positions = reply["proof"]
    assert reply["committed"] and (balance["stated"], balance["ours"]) == (512, 477)
    assert [part["amount"] for part in balance["made_of"]] == [-30, -5] and "Bonus" in balance["made_of"][1]["why"]
    assert positions["made_of"][0]["amount"] == -15
