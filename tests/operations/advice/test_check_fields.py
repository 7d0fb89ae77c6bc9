import pytest


def lacking(j, **asked):
    return [(each["account"], each["currency"]) for each in j.call("get_check_fields", **asked)["lacks_balance"]]


def test_the_facts_that_rules_test_are_asked_for_with_their_known_values(j):
    j.call("import_content", name="a.csv", content="Symbol,Closed,PnL,Mood,Gap\nAMD,2026-03-02,5,calm,2\n")
    rule = "type: adjustment\nstatus: applied\nkind: disable\nwhere: [mood = frustrated, hour > 20]"
    j.call("write_page", path="journal/adjustments/a.md", content=f"---\n{rule}\n---\n")
    book = "type: playbook\nstrategy: Gaps\nrules: [gap > 1, Waited for the close]"
    j.call("write_page", path="journal/playbooks/Gaps.md", content=f"---\n{book}\n---\n")
    found = j.call("get_check_fields")
    tested = [(each["name"], each["is_number"], each["known"]) for each in found["facts"] if each["is_tested"]]
    assert tested == [("mood", False, ["frustrated", "calm"]), ("gap", True, [])]
    assert found["strategies"] == ["Gaps"]


def test_a_balance_is_asked_of_each_account_in_the_currency_that_it_trades(j):
    assert lacking(j) == [(None, "USD")]
    rows = "Symbol,Closed,PnL,Account,Currency\nSAP,2026-03-02,5,Euro,EUR\nBTCUSDT,2026-03-03,9,Coins,USDT\n"
    j.call("import_content", name="a.csv", content=rows)
    assert lacking(j) == [("Euro", "EUR"), ("Coins", "USDT")]
    j.call("set_account", account="Euro", starting_equity=1000, currency="EUR")
    assert (lacking(j), lacking(j, account="Euro")) == ([("Coins", "USDT")], [])
    assert j.call("get_check_fields", account="Euro")["starting_balance"] == 1000


@pytest.mark.parametrize(
    ("symbol", "multiplier", "unit"),
    [("AMD", None, "share"), ("MNQZ5", None, "contract"), ("EURUSD", 100_000, "lot"), ("BTCUSDT", None, "unit")],
)
def test_a_size_has_its_unit(j, symbol, multiplier, unit):
    assert j.call("get_check_fields", symbol=symbol, multiplier=multiplier)["unit"] == unit
