import pytest
from support import git, refused, trade

SPREAD = """time,symbol,side,quantity,price
2026-05-04 10:00,XYZ260515P00100000,sell,1,3
2026-05-04 10:00,XYZ260515P00095000,buy,1,2
"""
ITS_CLOSE = """2026-05-08 10:00,XYZ260515P00100000,buy,1,1
2026-05-08 10:00,XYZ260515P00095000,sell,1,0.6
"""


def facts(j, id):
    return j.call("get_trade_reflection", trade_id=id)["trade"]


def edit(j, id, **change):
    return j.call("edit_trades", trades=[{"trade_id": id, **change}])


def totals(j, **asked):
    return j.call("get_strategy_performance", **asked)["totals"]


def legs(j, content):
    """The ids of the short leg and the long one."""
    j.call("import_content", name="fills.csv", content=content)
    return [facts(j, f"XYZ260515P00{strike}000")["id"] for strike in ("100", "095")]


def test_each_trade_gets_its_own_change_in_one_commit(j):
    trade(j, 50, trade_id="a", tags=["old", "kept"], properties={"mood": "calm"}, reflection="First.")
    trade(j, 70, trade_id="b", days_ago=2)
    before = git(j.root, "rev-parse", "HEAD")
    changes = [
        {"trade_id": "a", "remove_tags": ["#Old"], "properties": {"Mood": None}, "reflection": "Second."},
        {"trade_id": "b", "properties": {"strategy_name": "Fade", "sleep": 6}},
    ]
    assert j.call("edit_trades", trades=changes, add_tags=["seen it"])["updated"] == 2
    assert (
        git(j.root, "log", "-1", "--format=%P %s") == f"{before} Edit 2 trades: mood, reflection, sleep, strategy, tags"
    )
    a, b = facts(j, "a"), facts(j, "b")
    assert (a["tags"], a["reflection"], "mood" in a) == (["kept", "seen-it"], "First.\n\nSecond.", False)
    assert (b["tags"], b["strategy"], b["sleep"]) == (["seen-it"], "Fade", "6")
    again = j.call("edit_trades", trades=changes, add_tags=["seen it"])
    assert (again["updated"], again["unchanged"], again["committed"]) == (0, 2, False)


def test_changed_prices_are_worked_through(j):
    trade(j, 500, trade_id="t")
    (result,) = edit(j, "t", properties={"exit_price": 110, "stop_price": 95, "fees": 2})["results"]
    assert (result["pnl"], result["pnl_r"], totals(j)) == (998, 1.996, {"USD": 998})
    assert edit(j, "t", properties={"lot_size": 10})["results"][0]["pnl"] == 98
    assert edit(j, "t", properties={"stop_price": None})["results"][0]["pnl_r"] is None
    assert j.call("check_journal", kind="contradiction")["problems"] == []


def test_a_new_stop_on_an_open_trade_leaves_its_r_alone(j):
    j.call("store_trade_memory", symbol="NVDA", direction="long", entry_price=100, stop_price=95, trade_id="t")
    assert "last_stop" in edit(j, "t", properties={"stop_price": 99})["note"]
    assert edit(j, "t", properties={"exit_price": 110, "quantity": 10})["results"][0]["pnl_r"] == 2


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ({"trade_id": "nowhere", "add_tags": ["x"]}, "no trade nowhere"),
        ({"properties": {"exit_price": 90, "pnl": 500}}, "loses"),
        ({"properties": {"exit_price": "a lot"}}, "number"),
        ({"properties": {"quantity": 0}}, "above zero"),
        ({"properties": {"confidence": 80}}, "0 to 1"),
        ({"properties": {"entry_price": None}}, "cannot be removed"),
        ({"properties": {"status": None}}, "cannot be removed"),
        ({"properties": {"status": "open"}}, "follows from"),
        ({"properties": {"closed": "2062-01-01"}}, "future"),
        ({"properties": {"id": "c"}}, "kept by the tools"),
        ({"properties": {"tags": ["x"]}}, "add_tags"),
        ({"properties": {"a": {"b": 1}}}, "flat"),
        ({"properties": {"thesis": "nowhere"}}, "no page"),
    ],
)
def test_one_bad_change_stops_them_all_and_is_named(j, bad, said):
    trade(j, 50, trade_id="a")
    trade(j, 70, trade_id="b")
    bad = {"trade_id": "b"} | bad
    message = refused(j, "edit_trades", trades=[{"trade_id": "a", "add_tags": ["x"]}, bad]).message
    assert said in message
    assert message.startswith(("b: ", "There is no trade nowhere"))


def test_a_filter_takes_open_and_closed_trades_and_no_others(j):
    trade(j, 50, trade_id="old", days_ago=40)
    trade(j, 50, trade_id="new")
    trade(j, 50, trade_id="amd", symbol="AMD")
    j.call("store_trade_memory", symbol="NVDA", direction="short", entry_price=120, trade_id="open")
    assert j.call("edit_trades", symbol="NVDA", since="2026-05-01", add_tags=["may"])["updated"] == 2
    assert [id for id in ("old", "new", "amd", "open") if "tags" in facts(j, id)] == ["new", "open"]
    assert j.call("edit_trades", where=["direction = short"], properties={"mood": "calm"})["updated"] == 1
    assert j.call("edit_trades", symbol="TSLA", add_tags=["x"])["note"] == "No trade matches."


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"add_tags": ["x"]}, "every trade"),
        ({"add_tags": ["x"], "where": []}, "every trade"),
        ({"symbol": "NVDA"}, "Nothing is to change"),
        ({"symbol": "NVDA", "properties": {"exit_price": 0}}, "one trade"),
        ({"symbol": "NVDA", "trades": [{"trade_id": "t"}], "add_tags": ["x"]}, "not both"),
        ({"trades": [{"trade_id": "open"}], "close_expired": True}, "no option that has expired"),
    ],
)
def test_a_change_that_may_hit_more_than_was_meant_is_refused(j, asked, said):
    trade(j, 50, trade_id="t")
    j.call("store_trade_memory", symbol="NVDA261218C00100000", direction="long", entry_price=5, trade_id="open")
    assert said in refused(j, "edit_trades", **asked).message


def test_an_empty_list_changes_nothing(j):
    trade(j, 50)
    assert j.call("edit_trades", trades=[], add_tags=["x"])["updated"] == 0


def test_words_reach_the_other_leg_and_figures_do_not(j):
    short, long = legs(j, SPREAD + ITS_CLOSE)
    change = {"strategy": "Put spread", "mood": "calm", "delta": 0.3, "exit_price": 0.9}
    reply = edit(j, short, properties=change, add_tags=["income"], reflection="Early.")
    assert (reply["updated"], reply["legs_and_copies"], totals(j)) == (2, 1, {"USD": 70})
    other = facts(j, long)
    assert [other.get(name) for name in (*change, "tags")] == ["Put spread", "calm", None, 0.6, ["income"]]
    changes = [{"trade_id": id, "properties": {"mood": id}} for id in (short, long)]
    j.call("edit_trades", trades=changes)
    assert [facts(j, id)["mood"] for id in (short, long)] == [short, long]


def test_a_leg_shows_its_position_until_it_is_parted_from_it(j):
    short, long = legs(j, SPREAD + ITS_CLOSE)
    position = j.call("get_trade_reflection", trade_id=long)["position"]
    assert {leg["memory_id"]: leg["pnl"] for leg in position["legs"]} == {short: 200, long: -140}
    assert (position["net"], position["status"]) == (60, "closed")
    assert j.call("get_trade_reflection", trade_id=long, as_of="2026-05-05")["position"]["net"] is None
    assert edit(j, long, properties={"position": "hedge"})["updated"] == 1
    assert "position" not in j.call("get_trade_reflection", trade_id=short)
    assert j.call("get_trade_reflection", trade_id="XYZ")["trade"]["id"] in (short, long)


def test_words_reach_a_copy_in_another_account(j):
    for account in ("one", "two"):
        trade(j, 50, trade_id=account, account=account, entry_timestamp="2026-05-31T14:00")
    assert edit(j, "one", add_tags=["copied"])["updated"] == 2
    assert (facts(j, "two")["tags"], facts(j, "two")["account"]) == (["copied"], "two")


@pytest.mark.parametrize("by_id", [False, True])
def test_expired_options_close_at_zero_on_their_last_day(j, by_id):
    ids = legs(j, SPREAD + "2026-05-04 11:00,ABC261218C00050000,buy,1,4\n")
    asked = {"trades": [{"trade_id": id, "properties": {"exit_price": 0}} for id in ids]}
    asked = asked if by_id else {"close_expired": True}
    assert j.call("edit_trades", **asked)["updated"] == 2
    assert totals(j, since="2026-05-15", until="2026-05-15") == {"USD": 100}
    assert j.call("get_strategy_performance")["open_trades"] == 1
    assert j.call("edit_trades", **asked)["updated"] == 0


def test_tagging_178_trades_takes_two_calls(j):
    rows = [
        f"2026-{1 + n // 40:02}-{1 + n % 20:02} {9 + n % 40 // 20}:00,NVDA,long,100,{101 + n},1" for n in range(178)
    ]
    j.call(
        "import_content", name="t.csv", content="\n".join(["date,symbol,side,entry price,exit price,quantity", *rows])
    )
    listed = j.call("list_trades", limit=200)["trades"]
    changes = [{"trade_id": row["memory_id"], "add_tags": [f"set-{n % 3}"]} for n, row in enumerate(listed)]
    assert j.call("edit_trades", trades=changes)["updated"] == 178
