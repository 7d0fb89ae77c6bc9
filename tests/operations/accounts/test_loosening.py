import pytest
from prop_accounts import by_hand, evaluation, mnq, page_of, room
from stdio_client import over_stdio
from support import refused

PATH = "journal/accounts/Eval.md"
RULES = {
    "max_daily_loss": 1000,
    "max_drawdown": 2000,
    "drawdown_type": "end_of_day",
    "drawdown_locks_at": 50_000,
    "consistency_pct": 50,
    "max_quantity": 5,
    "fee_per_contract": 0.5,
    "day_starts": "18:00 America/New_York",
}
LOOSER = [
    *({"max_daily_loss": 1001}, {"max_drawdown": 2500}, {"drawdown_locks_at": 49_000}, {"consistency_pct": 60}),
    *({"max_quantity": 6}, {"starting_equity": 51_000}, {"starting_equity": 49_000}, {"currency": "JPY"}),
    *({"day_starts": "11:00 America/New_York"}, {"day_starts": "18:00 Asia/Tokyo"}, {"fee_per_contract": 0}),
]


@pytest.fixture
def agent(j):
    evaluation(j, **RULES)
    mnq(j, "2026-06-01T10:00", -900)
    return j.for_agent()


def forbidden(agent, name, **arguments):
    error = refused(agent, name, **arguments)
    assert error.reason == "forbidden", error
    return error.message


@pytest.mark.parametrize("change", LOOSER, ids=str)
def test_only_the_trader_loosens(j, agent, change):
    assert next(iter(change)) in forbidden(agent, "set_account", account="eval", **change)
    assert PATH in forbidden(agent, "edit_page", path=PATH, properties=change)
    assert j.call("set_account", account="Eval", **change)["committed"]


def test_an_agent_tightens_and_cannot_undo_it(j, agent):
    tighter = {"max_daily_loss": 500, "drawdown_type": "trailing", "drawdown_locks_at": 50_100, "max_quantity": 2}
    commit = agent.call("set_account", account="Eval", **tighter)["commit"]
    assert "max_daily_loss from 500 to 1000" in forbidden(agent, "undo", commit=commit)
    forbidden(agent, "set_account", account="Eval", drawdown_type="end_of_day")
    assert j.call("undo", commit=commit)["committed"]


def test_no_way_of_being_rid_of_the_page_is_open(j, agent):
    text, version = (agent.call("read_page", path=PATH)[name] for name in ("content", "version"))
    forbidden(agent, "delete_page", path=PATH)
    forbidden(agent, "move_page", path=PATH, new_path="journal/notes/Eval.md")
    forbidden(agent, "move_page", path=PATH, new_path="journal/accounts/Eval.txt")
    forbidden(agent, "undo", commit=j.call("page_history", path=PATH)["commits"][-1]["commit"])
    for name in (*RULES.keys() - {"drawdown_type", "drawdown_locks_at"}, "starting_equity", "type"):
        forbidden(agent, "edit_page", path=PATH, properties={name: None})
    for properties in ({"type": "note"}, {"account": "Other"}, {"max_daily_loss": "lots"}, {"day_starts": "dawn"}):
        forbidden(agent, "edit_page", path=PATH, properties=properties)
    forbidden(agent, "write_page", path=PATH, content="# Eval\n", version=version)
    forbidden(agent, "edit_page", path=PATH, section="Transfers", new="| Time | Amount |\n|-|-|\n| soon | 1 |")
    forbidden(agent, "write_page", path="journal/accounts/zz.md", content=text.replace("1000", "5000"))
    forbidden(agent, "write_page", path="journal/accounts/zz.md", content="---\ntype: account\naccount: EVAL\n---\n")


def test_a_page_cannot_be_passed_off_as_a_sync_programs_copy(agent):
    agent.call("set_account", account="Other")
    forbidden(agent, "move_page", path=PATH, new_path="journal/accounts/Other (conflicted copy 2026-06-01).md")


def test_a_real_copy_can_be_deleted_and_cannot_be_promoted(j, agent):
    copy = "journal/accounts/Eval (conflicted copy 2026-06-01).md"
    (j.root / copy).write_text(page_of(j).read_text().replace("1000", "1500"))
    forbidden(agent, "delete_page", path=PATH)
    assert agent.call("delete_page", path=copy)["committed"]


def test_the_journals_limits_cannot_be_raised_on_an_accounts_page(agent):
    forbidden(agent, "edit_page", path=PATH, properties={"risk_per_trade_pct": 2})
    new = "---\ntype: account\nmax_daily_loss_pct: 50\n---\n"
    forbidden(agent, "write_page", path="journal/accounts/New.md", content=new)
    assert agent.call("edit_page", path=PATH, properties={"risk_per_trade_pct": 0.25})["committed"]
    forbidden(agent, "edit_page", path=PATH, properties={"risk_per_trade_pct": None})


def test_a_slip_of_the_traders_is_theirs_to_mend(j, agent):
    by_hand(j, "max_daily_loss:", "max_dailyloss:")
    forbidden(agent, "edit_page", path=PATH, properties={"max_dailyloss": None})
    by_hand(j, "max_dailyloss: 1000", "max_daily_loss: [1000")
    forbidden(agent, "delete_page", path=PATH)


def test_a_reset_is_the_traders_to_record(j, agent):
    assert "reset" in forbidden(agent, "record_transfer", amount=80, kind="reset", account="Eval")
    commit = j.call("record_transfer", amount=80, kind="reset", account="Eval")["commit"]
    forbidden(agent, "undo", commit=commit)


def test_what_loosens_nothing_goes_on(j, agent):
    agent.call("record_transfer", amount=500, kind="payout")
    agent.call("edit_page", path=PATH, section="Notes", new="Flat by 16:00.")
    agent.call("set_account", account="Eval", profit_target=3000)
    agent.call(
        "edit_trades", trades=[{"trade_id": mnq(j, "2026-06-01T10:30", -50), "properties": {"exit_price": 20_010}}]
    )
    agent.call("move_page", path=PATH, new_path="journal/accounts/firms/Eval.md")
    agent.call("set_account", account="Eval", rename="Funded")
    forbidden(agent, "set_account", account="Funded", rename="Live", max_daily_loss=1500)
    assert len(agent.call("list_trades", account="Funded")["trades"]) == 2


def test_blanks_are_filled_only_where_that_loosens_nothing(j):
    agent = j.for_agent()
    agent.call("journal_init", starting_equity=10_000)
    mnq(j, "2026-06-01T14:00Z", -200)
    forbidden(agent, "set_account", account="Eval", starting_equity=1e6)
    forbidden(agent, "set_account", account="Eval", day_starts="14:30")
    agent.call("set_account", account="Eval", starting_equity=10_000, max_drawdown=2000)
    forbidden(agent, "set_account", account="Eval", drawdown_type="static")
    forbidden(agent, "set_account", account="Eval", drawdown_locks_at=10_000)
    forbidden(agent, "set_account", account="Eval", day_starts="02:00")
    forbidden(agent, "journal_init", currency="JPY")
    forbidden(agent, "journal_init", timezone="Asia/Tokyo")
    assert agent.call("journal_init", currency="USD")["committed"]


def test_the_settings_are_tightened_in_one_call(j, agent):
    commit = agent.call("edit_page", path="settings.md", properties={"max_daily_loss_pct": 2})["commit"]
    assert j.call("journal_rules")["settings"]["max_daily_loss_pct"] == 2
    forbidden(agent, "undo", commit=commit)
    for properties in ({"max_daily_loss_pct": 2.5}, {"max_daily_loss_pct": None}, {"timezone": "UTC"}, {"mine": 1}):
        forbidden(agent, "edit_page", path="settings.md", properties=properties)
    forbidden(agent, "edit_page", path="settings.md", section="Settings", new="None.")
    refused(agent, "delete_page", path="settings.md")
    refused(j, "edit_page", path="settings.md", properties={"max_daily_loss_pct": "much"})
    assert j.call("edit_page", path="settings.md", properties={"max_daily_loss_pct": 4})["committed"]


def test_a_client_of_mcp_is_the_agent(j, agent):
    async def conversation(_, call):
        assert (await call("set_account", account="Eval", max_daily_loss=1500))["reason"] == "forbidden"
        assert (await call("set_account", account="Eval", max_daily_loss=500))["committed"]

    over_stdio(j.root, conversation)


@pytest.mark.parametrize("when", ["2026-05-01", "2026-05-05T09:00", "2026-05-07"])
@pytest.mark.parametrize(("results", "left"), [((2500, -900, -900), 700), ((-900, -900, -900), 0)])
def test_a_deposit_buys_no_room_under_a_lock_and_undoes_no_breach(j, when, results, left):
    evaluation(j, max_drawdown=2000, drawdown_type="end_of_day", drawdown_locks_at=50_000)
    for day, pnl in enumerate(results, 4):
        mnq(j, f"2026-05-0{day}T10:00", pnl)
    j.for_agent().call("record_transfer", amount=10_000, timestamp=when)
    assert room(j, "max_drawdown")[1] == left
