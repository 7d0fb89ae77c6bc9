"""Writing on a trade by hand."""

from base64 import b64encode

import pytest
from support import git, refused, trade

PLAYBOOK = "---\nrules:\n  - quantity <= 50\n  - rsi < 70\n  - Wait for the retest\n---\n"


def sheet(j, id="t"):
    return j.call("get_trade_sheet", trade_id=id)


def revise(j, id="t", **change):
    return j.call("revise_trades", trade_ids=[id], **change)


@pytest.mark.parametrize("words", ["Too early, again.", "Other words.", "", "Too early\n\n## Fills\n```", "x" * 9000])
def test_a_note_reads_back_as_it_was_rewritten(j, words):
    trade(j, 50, trade_id="t", reflection="Too early", reasoning="A gap.")
    revise(j, notes={"reflection": words})
    assert sheet(j)["notes"] == {"context": "", "reasoning": "A gap.", "reflection": words}


def test_subheadings_that_someone_wrote_in_a_note_stay_so_unless_they_would_swallow_the_page(j):
    path = trade(j, 50, trade_id="t", reflection="Fine.")["path"]
    j.call("edit_page", path=path, section="Reasoning", new="### Daily\n\nA gap.\n\n```\nlevels\n```")
    revise(j, notes={"reasoning": "### Daily\n\nA wide gap.\n\n```\nlevels\n```"})
    assert "\n### Daily\n\nA wide gap.\n\n```\n" in (j.root / path).read_text()
    revise(j, notes={"reasoning": "### Daily\n\n```\nlevels"})
    assert sheet(j)["notes"]["reasoning"] == "### Daily\n\n```\nlevels"
    assert sheet(j)["notes"]["reflection"] == "Fine."


def test_other_legs_follow_but_keep_notes_of_their_own(j):
    for id, symbol, words in (("t", "KO", "Same."), ("b", "PEP", "Same."), ("c", "KDP", "Its own.")):
        trade(j, 10, trade_id=id, symbol=symbol, reflection=words, properties={"position": "basket"})
    revise(j, notes={"reflection": "New."}, add_tags=["late"])
    assert [sheet(j, id)["notes"]["reflection"] for id in "tbc"] == ["New.", "New.", "Its own."]
    assert sheet(j, "c")["tags"] == ["late"]


def test_labels_are_set_and_removed_and_then_offered(j):
    trade(j, 50, trade_id="t", tags=["a", "b"], properties={"mood": "calm", "seen": ["x", "y"], "sleep": 7})
    trade(j, 60, 2, trade_id="u", tags=["b"])
    j.call("edit_page", path="t", properties={"tags": ["a", "b", "by hand"]})
    revise(j, remove_tags=["by hand"], properties={"Mood": "", "seen": "x, z", "strategy": "Gap"})
    assert sheet(j)["properties"] == {"strategy": "Gap", "seen": "x, z", "sleep": "7"}
    labels = j.call("get_labels")
    assert (labels["tags"], labels["properties"]) == (["b", "a"], {"seen": ["x", "z"], "sleep": []})


@pytest.mark.parametrize("name", ["pnl", "Fees", "lot_size", "status", "last_stop", "account"])
def test_no_label_changes_a_figure(j, name):
    trade(j, 50, trade_id="t")
    assert name.lower() in str(refused(j, "revise_trades", trade_ids=["t"], properties={name: "5"}))


def test_conditions_are_checked_and_words_are_ticked(j):
    trade(j, 50, trade_id="t")
    trade(j, 50, 2, trade_id="u", lot_size=50, exit_price=101, rsi=60)
    j.call("write_page", path="journal/playbooks/Breakout.md", content=PLAYBOOK)
    assert [rule["checked"] for rule in sheet(j)["rules"]] == ["broken", "unknown", None]
    assert [rule["checked"] for rule in sheet(j, "u")["rules"]] == ["kept", "kept", None]
    revise(j, "u", broke={"Wait for the retest": True})
    assert [rule["admitted"] for rule in sheet(j, "u")["rules"]] == [False, False, True]
    assert j.call("list_trades", where=["broke = Wait for the retest"])["total"] == 1
    revise(j, "u", broke={"wait for the retest.": False})
    assert "broke" not in j.call("get_trade_reflection", trade_id="u")["trade"]


def test_a_correction_is_worked_through_and_a_first_stop_is_no_move(j):
    entry = {"symbol": "AMD", "direction": "long", "entry_price": 100, "lot_size": 10, "stop_price": 90}
    j.call("store_trade_memory", trade_id="t", **entry)
    j.call("correct_trade", trade_id="t", figures={"stop_price": "95", "last_stop": "101"})
    j.call("remember_trade", trade_id="t", exit_price=110)
    [result] = j.call("correct_trade", trade_id="t", figures={"exit_price": "115"})["results"]
    assert (result["pnl"], result["pnl_r"], sheet(j)["figures"]["last_stop"]) == (150, 3, "101")
    for figures in ({"exit_price": "1,5"}, {"last_stop": "x"}, {"mood": "calm"}, {"entry_price": ""}):
        assert next(iter(figures)) in str(refused(j, "correct_trade", trade_id="t", figures=figures))


def test_screenshots_are_filed_and_shown_in_one_commit_and_only_once(j):
    trade(j, 50, trade_id="t", reflection="Fine.")
    pictures = [{"name": "image.png", "content": b64encode(data).decode()} for data in (b"\x89PNG1", b"\x89PNG2")]
    filed = j.call("attach_screenshots", trade_id="t", pictures=pictures)
    assert set(git(j.root, "show", "--name-only", "--format=").split()) == {filed["path"], *filed["pictures"]}
    assert (sheet(j)["html"].count("<img"), sheet(j)["notes"]["reflection"]) == (2, "Fine.")
    assert not j.call("attach_screenshots", trade_id="t", pictures=pictures[:1])["committed"]
    assert "PNG" in str(refused(j, "attach_screenshots", trade_id="t", pictures=[{"name": "a.csv", "content": "eA=="}]))


@pytest.mark.parametrize(
    "figures", [{"stop_price": "105"}, {"stop_price": "100"}, {"entry_price": "94"}, {"direction": "short"}]
)
def test_a_correction_cannot_leave_the_first_stop_past_the_entry_with_the_old_r(j, figures):
    trade(j, 1000, trade_id="t", stop_price=95)
    assert "cannot start with its stop" in str(refused(j, "correct_trade", trade_id="t", figures=figures))
    [result] = j.call("correct_trade", trade_id="t", figures=figures | {"stop_price": ""})["results"]
    assert result.get("pnl_r") is None


@pytest.mark.parametrize(("direction", "net"), [("long", 188), ("short", -192)])
def test_an_addition_is_on_the_side_of_the_entry(j, direction, net):
    entry = {"entry_price": 100, "lot_size": 10, "timestamp": "2026-05-28T10:00"}
    j.call("store_trade_memory", symbol="AMD", direction=direction, trade_id="t", **entry)
    j.call("add_to_trade", trade_id="t", price=107, quantity=30, fees=2)
    assert sheet(j)["still_held"] == 40
    early = {"exit_price": 110, "lot_size": 5, "exit_timestamp": "2026-05-27T10:00"}
    assert "cannot come before the entry" in str(refused(j, "remember_trade", trade_id="t", **early))
    assert j.call("remember_trade", trade_id="t", exit_price=110)["pnl"] == net
    assert "is closed" in str(refused(j, "add_to_trade", trade_id="t", price=1, quantity=1))
