"""Finding trades as a person does."""

import pytest
from support import trade


def found(j, **wanted):
    return [each["memory_id"] for each in j.call("browse_trades", **wanted)["trades"]]


@pytest.mark.parametrize("words", ["pullback", "tired", "slippage", "Pullback tired"])
def test_words_are_found_anywhere_on_a_page_and_recall_reads_no_more_than_before(j, words):
    trade(j, 50, trade_id="other")
    made = trade(j, 70, 2, trade_id="sought", strategy_name="Pullback", properties={"mood": "tired"})
    j.call("edit_page", path=made["path"], section="Execution", new="Some slippage.")
    assert found(j, words=words) == ["sought"]
    assert j.call("browse_trades", words=words)["totals"] == {"USD": 70}
    assert j.call("list_trades", words=words)["total"] == 0


def test_a_word_on_one_leg_finds_its_position_and_an_open_trade_is_found_too(j):
    for id, symbol in (("a", "KO"), ("b", "PEP")):
        trade(j, 10, trade_id=id, symbol=symbol, properties={"position": "pair"})
    j.call("edit_page", path="b", section="Execution", new="Some slippage.")
    j.call("store_trade_memory", symbol="AMD", direction="long", entry_price=9, trade_id="c", reasoning="slippage")
    assert j.call("browse_trades", words="slippage")["totals"] == {"USD": 20}
    assert j.call("browse_trades", words="slippage", status="open", ids=True)["ids"] == ["c"]
    assert found(j, words="?!") == []


def test_ids_are_of_all_that_match_and_a_backtest_is_apart(j):
    for n in range(4):
        trade(j, 10 - 7 * n, n + 1, trade_id=f"t{n}")
    trade(j, 5, trade_id="simulated", account="backtest-a")
    reply = j.call("browse_trades", outcome="lost", limit=1, ids=True)
    assert sorted(reply["ids"]) == ["t2", "t3"]
    assert found(j, account="backtest-a") == ["simulated"]


def test_a_grade_is_sought_with_its_sign(j):
    for pnl, grade in enumerate(("A+", "A", "A-"), 1):
        trade(j, pnl, properties={"grade": grade}, reflection="Took a gap.")
    assert [j.call("browse_trades", words=grade)["totals"] for grade in ("a+", "A-")] == [{"USD": 1}, {"USD": 3}]
