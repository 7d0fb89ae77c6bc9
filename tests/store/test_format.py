"""tests/frozen/format-1 is a journal as format 1 wrote it. It is never edited: every version must open it."""

import pytest
from fuzzing import FROZEN, assert_answers, thawed
from support import files, refused, trade


@pytest.fixture
def j(root):
    with thawed(root) as journal:
        yield journal


def test_every_page_is_read_and_none_is_changed(j, root):
    assert_answers(j)
    assert j.call("check_journal")["counts"] == {"conflict": 1}
    assert {path.relative_to(root): content for path, content in files(root).items()} == {
        path.relative_to(FROZEN): content for path, content in files(FROZEN).items()
    }
    kinds = {page["type"] for page in j.call("list_pages", prefix="journal/", limit=100)["pages"]}
    assert kinds >= {"trade", "ticker", "thesis", "account", "plan", "adjustment", "review", "conflict"}


def test_its_figures_stand(j):
    performance = j.call("get_strategy_performance")
    assert "unreadable" not in performance
    assert (performance["total_closed_trades"], performance["totals"]) == (5, {"USD": 757 + 78 - 30, "EUR": -50})
    parts = j.call("get_trade_reflection", trade_id="closed-in-parts")["trade"]
    assert [(fill["side"], fill["quantity"], fill["price"]) for fill in parts["fills"]] == [
        ("buy", 100, 100),
        ("sell", 40, 104),
        ("sell", 60, 110),
    ]
    assert (parts["pnl_r"], parts["mood"], parts["reflection"]) == (1.892, "calm", "Did not chase. 止损 held.")
    assert j.call("get_agent_state")["current_equity"] == 25_000 + 1000 + 805 - 58.58  # 50 EUR at the ECB's rate


def test_its_rules_and_links_still_hold(j):
    assert len(j.call("check_active_plans", symbol="NVDA", price=94)["triggered"]) == 1
    (adjustment,) = j.call("review_adjustments")["adjustments"]
    assert (adjustment["status"], adjustment["where"]) == ("applied", {"strategy": "Fade"})
    assert j.call("read_page", path="nvda-8-k")["backlinks"] == ["journal/theses/nvda-demand.md"]


def test_it_can_be_carried_on(j):
    for name in ("fills.csv", "trades.csv"):
        again = j.call("import_trades", path=f"raw/statements/{name}", account="main")
        assert (again["imported"], again["updated"]) == (0, 0)
    assert j.call("remember_trade", trade_id="still-open", exit_price=118)["pnl"] == 20
    assert "None." in j.call("read_page", path="journal/index.md")["content"]
    assert trade(j, 5)["committed"]


@pytest.mark.parametrize("name", ["journal_init", "list_pages", "get_strategy_performance"])
def test_a_newer_format_is_refused_by_name(j, root, name):
    (root / "settings.md").write_text("---\nformat: 2\n---\n")
    error = refused(j, name)
    assert error.reason == "newer_format" and "format 2" in error.message
