import pytest
from books import performance
from import_support import load
from prop_accounts import check, evaluation, mnq, page_of, state
from support import refused

FLOOR = {"starting_equity": 50_000, "max_drawdown": 2000}


@pytest.mark.parametrize(
    ("rules", "what_to_give"),
    [
        ({"max_drawdown": 2000}, "Give starting_equity"),
        ({"drawdown_type": "trailing"}, "Give max_drawdown"),
        ({"drawdown_locks_at": 50_000}, "Give max_drawdown"),
        (FLOOR | {"drawdown_type": "static", "drawdown_locks_at": 50_000}, "Give drawdown_type end_of_day or trailing"),
        (FLOOR | {"drawdown_locks_at": 100}, "Give the balance at which the floor stops rising"),
        (FLOOR | {"max_daily_loss": 3000}, "Give a max_daily_loss of at most 2000"),
        (FLOOR | {"max_drawdown": 50_000}, "Give the most that may be lost"),
        ({"consistency_pct": 0.5}, "such as 50"),
        ({"consistency_pct": 150}, "up to 100"),
        ({"day_starts": "6pm"}, "like 18:00 America/New_York"),
        ({"max_daily_loss": -5}, "greater than 0"),
    ],
)
def test_what_contradicts_is_refused_with_what_to_give(j, rules, what_to_give):
    j.call("journal_init")
    assert what_to_give in refused(j, "set_account", account="Eval", **rules).message


def test_the_page_keeps_its_words_and_a_repeat_changes_nothing(j):
    assert evaluation(j, max_daily_loss=1000.5)["path"] == "journal/accounts/Eval.md"
    page_of(j).write_text(page_of(j).read_text() + "\nMy notes.\n")
    assert "Give drawdown_type" in j.call("set_account", account="EVAL", max_drawdown=2000)["notes"][0]
    assert not j.call("set_account", account="Eval", max_drawdown=2000)["committed"]
    assert "max_daily_loss: 1000.5\nmax_drawdown: 2000\n---\n# Eval\n\nMy notes." in page_of(j).read_text()


def statement(j, *days, name):
    rows = [
        f"2026-05-0{day} 10:0{n}:00,MNQM6,{fill},T1"
        for day in days
        for n, fill in enumerate(("buy,1,20000", "sell,1,20010"))
    ]
    return load(j, "time,symbol,side,quantity,price,account", *rows, name=name)


def test_a_rename_takes_the_trades_and_later_files_with_it(j):
    first = statement(j, 4, 5, name="a.csv")["commit"]
    j.call("set_account", account="T1", starting_equity=50_000, max_daily_loss=1000)
    mnq(j, "2026-05-01T10:00", 100, "T1")
    renamed = j.call("set_account", account="T1", rename="Eval")["commit"]
    assert not page_of(j, "T1").exists()
    assert statement(j, 5, 6, name="b.csv")["imported"] == 1
    assert (state(j)["current_equity"], j.call("get_filters")["accounts"]) == (50_160, ["Eval"])
    assert "set_account" in refused(j, "undo", commit=renamed).message
    j.call("undo", commit=first)
    assert (state(j)["current_equity"], j.call("get_filters")["accounts"]) == (50_140, ["Eval"])


def test_an_import_under_the_brokers_name_joins_the_account_that_was_set_up(j):
    agent = j.for_agent()
    evaluation(agent, max_daily_loss=1000)
    statement(agent, 4, name="a.csv")
    agent.call("set_account", account="T1", rename="Eval")
    assert performance(j, account="Eval")["totals"] == {"USD": 20}
    agent.call("set_account", account="Loose")
    assert "exists" in refused(agent, "set_account", account="Eval", rename="Loose").message
    assert refused(agent, "set_account", account="Nobody", rename="Else").reason == "not_found"


def test_an_agent_can_import_and_take_back_beside_rules(j):
    agent = j.for_agent()
    evaluation(agent, "T1", max_daily_loss=1000)
    agent.call("undo", commit=statement(agent, 4, name="a.csv")["commit"])
    assert state(j, account="T1")["limits"]["max_daily_loss"]["limit"] == 1000


def lost_900(j, account):
    rows = [f"2026-05-04 10:0{n}:00,MNQM6,{fill},{account}" for n, fill in enumerate(("buy,1,20000", "sell,1,19550"))]
    return load(j, "time,symbol,side,quantity,price,account", *rows)


@pytest.mark.parametrize(("way_out", "left"), [({"rename": "Eval"}, 100), ({"starting_equity": 10_000}, 1000)])
def test_no_size_is_given_while_the_trades_are_under_the_brokers_name(j, way_out, left):
    evaluation(j, max_daily_loss=1000)
    asked, noon = 'set_account(account="Broker Eval", rename="Eval")', "2026-05-04T12:00"
    assert asked in lost_900(j, "Broker Eval")["notes"][-1]
    assert asked in j.call("reflect", date="2026-05-04")["day"]["notes"][-1]
    assert asked in " ".join(state(j, noon)["reasons"])
    assert asked in " ".join(check(j, 20, noon, "Broker Eval")["reasons"])
    for checked in (check(j, 20, noon), check(j, 20, noon, None)):
        assert checked["verdict"] == "skip" and sum(asked in why for why in checked["reasons"]) == 1
    j.for_agent().call("set_account", account="Broker Eval", **way_out)
    checked = check(j, 20, noon)
    assert checked["quantity"] > 0 and checked["limits_left"]["max_daily_loss"] == left


def test_rules_with_no_trades_are_named_beside_trades_with_no_rules(j):
    evaluation(j, max_daily_loss=1000)
    said = "No rules count the trades of T1, and there are no trades in Eval."
    assert said in lost_900(j, "T1")["notes"][-1]
    assert said in " ".join(state(j)["notes"]) and said in " ".join(check(j, 20)["reasons"])
    mnq(j, "2026-05-05T10:00", 100)
    assert said not in " ".join(check(j, 20)["reasons"])


def test_an_import_does_not_say_both_before_fees_and_after(j):
    evaluation(j, fee_per_contract=0.5)
    (said,) = [note for note in lost_900(j, "Eval")["notes"] if "fees" in note]
    assert "take off fee_per_contract" in said


def test_a_floor_given_as_a_balance_is_questioned(j):
    assert "If 48000 is the floor, give 2000." in " ".join(evaluation(j, max_drawdown=48_000)["notes"])


def test_a_note_does_not_turn_an_evaluation_fee_into_a_refund(j):
    evaluation(j)
    for amount, note in ((149, "March subscription"), (30, "Non-refundable activation"), (49, "Refund of March")):
        j.call("record_transfer", amount=amount, kind="evaluation_fee", note=note, timestamp="2026-05-01")
    assert state(j)["cost_and_paid"]["USD"]["cost"] == 130


def test_a_payout_from_a_misspelt_account_is_refused(j):
    evaluation(j, max_drawdown=2000)
    assert "Give one of Eval" in refused(j, "record_transfer", amount=500, kind="payout", account="Evl").message


def tradovate(j, day, *accounts):
    """Each account makes 100 on one MNQ, from 10:00 to 10:05."""
    rows = [
        f"{day}{nth}{minute},{account},{side},1,{price},05/{day:02}/2026 10:0{minute}:00,MNQM6,MNQ"
        for nth, account in enumerate(accounts)
        for side, minute, price in (("Buy", 0, 20_000), ("Sell", 5, 20_050))
    ]
    return load(j, "Fill ID,Account,B/S,Quantity,Price,Timestamp,Contract,Product", *rows, name=f"{day}.csv")


def test_a_file_goes_to_the_account_that_was_set_up_under_its_number(j):
    agent = j.for_agent()
    for name in ("APEX001", "APEX002"):
        evaluation(agent, name, max_daily_loss=1000)
    mnq(agent, "2026-05-04T10:05", 100, "APEX001")
    first = tradovate(agent, 4, "APEX001", "APEX002", "APEX003")
    assert (first["account"], first["imported"]) == ("APEX001, APEX002, Tradovate APEX003", 2)
    assert tradovate(agent, 5, "APEX002")["account"] == "APEX002"
    assert [state(j, account=name)["current_equity"] for name in ("APEX001", "APEX002")] == [50_100, 50_200]
    agent.call("undo", commit=first["commit"])
    assert [state(j, account=name)["current_equity"] for name in ("APEX001", "APEX002")] == [50_100, 50_100]


@pytest.mark.parametrize("status", ["open", "closed"])
def test_joining_accounts_counts_a_trade_that_was_told_once(j, status):
    agent = j.for_agent()
    evaluation(agent, max_daily_loss=1000)
    told = {"symbol": "MNQ", "direction": "long", "entry_price": 20_000, "stop_price": 19_975, "lot_size": 1}
    id = agent.call("store_trade_memory", **told, account="Eval", timestamp="2026-05-04T10:00")["memory_id"]
    if status == "closed":
        agent.call("remember_trade", trade_id=id, exit_price=20_050, timestamp="2026-05-04T10:05")
    tradovate(agent, 4, "Eval")
    tradovate(agent, 5, "Eval")
    agent.call("set_account", account="Tradovate Eval", rename="Eval")
    assert not tradovate(agent, 4, "Eval")["committed"]
    listed = j.call("list_trades", account="Eval")["trades"]
    assert [each["pnl_r"] for each in listed] == [None, 2] and listed[1]["memory_id"] == id
    assert (state(j)["current_equity"], state(j)["open_trades"]) == (50_200, [])
    assert j.call("get_filters")["accounts"] == ["Eval"]


def test_an_agent_can_undo_a_rename_until_the_account_has_new_trades(j):
    agent = j.for_agent()
    evaluation(agent, max_daily_loss=1000)
    mnq(agent, "2026-05-04T10:00", -900)
    agent.call("undo", commit=agent.call("set_account", account="Eval", rename="Funded")["commit"])
    assert state(j, "2026-05-04T12:00")["limits"]["max_daily_loss"]["left"] == 100
    tightened = agent.call("set_account", account="Eval", rename="Funded", max_daily_loss=950)["commit"]
    assert "from 950 to 1000" in refused(agent, "undo", commit=tightened).message
    renamed = agent.call("set_account", account="Funded", rename="Live")["commit"]
    mnq(agent, "2026-05-05T10:00", -100, "Live")
    for who in (agent, j):
        assert 'set_account(account="Live", rename="Funded")' in refused(who, "undo", commit=renamed).message


def test_a_future_told_without_its_month_is_one_trade_with_its_imported_copies(j):
    evaluation(j, "APEX001", max_daily_loss=1000)
    told = {"symbol": "MNQ", "direction": "long", "entry_price": 20_000, "stop_price": 19_975, "lot_size": 1}
    told |= {"account": "APEX001", "timestamp": "2026-05-04T10:00"}
    j.call("store_trade_memory", **told)
    imported = tradovate(j, 4, "APEX001", "APEX002")["commit"]
    assert check(j, 20, account=None)["edge"]["pooled_trades"] == 1
    assert not j.call("store_trade_memory", **told)["committed"]
    tradovate(j, 5, "APEX001")
    j.call("undo", commit=imported)
    assert [each["symbol"] for each in state(j, account="APEX001")["open_trades"]] == ["MNQ"]


def test_a_payout_in_a_mistyped_year_is_refused(j):
    j.call("set_account", account="Eval", starting_equity=50_000)
    payout = {"account": "Eval", "kind": "payout", "amount": 1000}
    assert "in the future" in refused(j, "record_transfer", timestamp="2062-03-02", **payout).message
