"""Accounts as a form lists and edits them."""

import pytest

from journal_skill import JournalError

EVAL = {"account": "Eval", "starting_equity": 50000, "max_drawdown": 2000, "drawdown_type": "static"}


def only(j, name):
    [account] = j.call("list_accounts", account=name)["accounts"]
    return account


def test_accounts_with_a_page_or_a_trade_are_listed_and_agree_with_the_state(j):
    j.call("set_account", **EVAL, profit_target=3000)
    rows = "Symbol,Closed,PnL,Account\nMNQ,2026-03-02,-300,Eval\nAMD,2026-03-02,5,Cash\nAMD,2026-03-03,9,Backtest a\n"
    j.call("import_content", name="a.csv", content=rows)
    j.call("record_transfer", account="Eval", amount=100, kind="payout")
    assert j.call("list_accounts")["names"] == ["Eval", "Cash"]
    listed, state = only(j, "eval"), j.call("get_agent_state", account="Eval")
    assert (listed["current_equity"], listed["limits"]["max_drawdown"]["left"]) == (49600, 1600)
    assert (listed["floor"], listed["profit_target"]) == (state["floor"], state["profit_target"])
    assert (listed["terms"]["max_drawdown"], listed["transfers"][0]["amount"]) == ("2000", -100)
    assert (only(j, "Cash")["current_equity"], only(j, "Cash")["trades"]) == (None, 1)
    first = j.call("list_accounts", limit=1)
    assert (len(first["accounts"]), first["next_offset"], first["total"]) == (1, 1, 2)


def test_the_trader_removes_a_limit_and_renames_in_one_commit_and_an_agent_cannot(j):
    j.call("edit_account", **EVAL, max_daily_loss=500, risk_per_trade_pct=0.5, new=True)
    with pytest.raises(JournalError, match="never loosen"):
        j.for_agent().call("edit_account", account="Eval", clear=["max_daily_loss"])
    with pytest.raises(JournalError, match="already"):
        j.call("edit_account", account="eval", max_daily_loss=900, new=True)
    reply = j.call("edit_account", account="Eval", rename="Funded", clear=["max_daily_loss"])
    terms = only(j, "Funded")["terms"]
    assert "max_daily_loss" not in terms and terms["risk_per_trade_pct"] == "0.5"
    j.call("undo", commit=reply["commit"])
    assert only(j, "Eval")["terms"]["max_daily_loss"] == "500"


def test_a_deposit_to_a_journal_with_no_accounts_makes_none(j):
    j.call("journal_init", starting_equity=1000)
    j.call("import_content", name="a.csv", content="Symbol,Closed,PnL\nAMD,2026-01-02,5\n")
    j.call("record_transfer", amount=200)
    found = j.call("list_accounts")
    assert (found["names"], found["journal"]["current_equity"]) == ([], 1205)
    assert [each["amount"] for each in found["journal"]["transfers"]] == [200]
