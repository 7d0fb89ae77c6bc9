import pytest
from books import performance
from import_support import load
from prop_accounts import evaluation, mnq, page_of, state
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
