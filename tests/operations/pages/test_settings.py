import pytest
from support import refused

from journal_skill import Journal, JournalError


def test_settings_can_be_read_and_saved_before_there_is_a_journal(root):
    with Journal(root) as journal:
        assert not journal.call("get_settings")["exists"]
        with pytest.raises(JournalError, match="not a time zone"):
            journal.call("edit_settings", timezone="Mars")
        assert not (root / "settings.md").exists()
        journal.call("edit_settings", currency="eur", starting_equity=2500, risk_per_trade_pct=2)
        settings = journal.call("journal_rules")["settings"]
        assert (settings["currency"], settings["starting_equity"], settings["risk_per_trade_pct"]) == ("EUR", 2500, 2)


def test_broken_settings_are_shown_as_written_and_can_be_mended(j):
    j.call("edit_settings", starting_equity=1000)
    file = j.root / "settings.md"
    file.write_text(file.read_text().replace("starting_equity: 1000", "starting_equity: lots"))
    found = j.call("get_settings")
    assert found["settings"]["starting_equity"] == "lots" and "starting_equity" in found["problem"]
    j.call("edit_settings", clear=["starting_equity"])
    assert j.call("get_settings")["problem"] is None


@pytest.mark.parametrize("change", [{"risk_per_trade_pct": 5}, {"clear": ["max_trades_per_day"]}])
def test_an_agent_cannot_loosen_a_limit(j, change):
    j.call("edit_settings", max_trades_per_day=3)
    with pytest.raises(JournalError, match="never loosen"):
        j.for_agent().call("edit_settings", **change)


def test_a_limit_that_cannot_be_meant_is_refused(j):
    for limit in ({"risk_per_trade_pct": 150}, {"max_daily_loss_pct": 1000}, {"max_trades_per_day": 2.5}):
        assert next(iter(limit)) in refused(j, "edit_settings", **limit).message
        assert next(iter(limit)) in refused(j, "edit_account", account="Eval", **limit).message
    assert j.call("edit_settings", max_drawdown_pct=100, max_trades_per_day=3)["committed"]
