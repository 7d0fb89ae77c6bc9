"""A day to work through."""

import pytest
from support import trade

PATH = "journal/days/2026-05-29.md"


def test_a_day_agrees_with_its_review_and_leads_to_its_neighbours(j):
    for n, days_ago in enumerate((6, 3, 3, 1)):
        trade(j, 10 + n, days_ago, trade_id=f"t{n}")
    j.call("write_page", path="journal/playbooks/Breakout.md", content="---\nrules:\n  - quantity <= 50\n---\n")
    assert str(j.call("get_day")["date"]) == "2026-05-31"
    review = j.call("reflect", date="2026-05-29")
    day = j.call("get_day", date="2026-05-29", limit=1)
    assert (str(day["previous"]), str(day["next"]), day["review"]) == ("2026-05-26", "2026-05-31", review["path"])
    assert (day["net"], day["broken"]) == (23, review["day"]["broken"])
    assert (day["total"], day["next_offset"], day["trades"][0]["rules"][0]["checked"]) == (2, 1, "broken")


def test_an_empty_journal_has_today(j):
    day = j.call("get_day")
    assert (str(day["date"]), day["trades"], day["page"]) == ("2026-06-01", [], None)


@pytest.mark.parametrize("first", ["plan", "notes"])
def test_the_plan_and_the_notes_are_written_in_either_order(j, first):
    parts = {"plan": "## Levels\n\nOnly gaps.", "notes": "Slow."}
    for name in sorted(parts, key=lambda name: name != first):
        j.call("write_day", date="2026-05-29", parts={name: parts[name]})
    expected = "---\ntype: day\n---\n# 2026-05-29\n\n## Levels\n\nOnly gaps.\n\n## Notes\n\nSlow.\n"
    assert (j.root / PATH).read_text() == expected
    assert parts.items() <= j.call("get_day", date="2026-05-29")["page"].items()


def test_the_rest_of_a_days_page_stays_and_a_later_plan_does_not_pass_for_the_first(j, clock):
    text = "---\r\nmood: ok\r\n---\r\n# Monday\r\nGaps.  \r\n## notes\r\nSlow."
    j.call("write_page", path="journal/days/2026-06-01.md", content=text)
    clock.advance(hours=1)
    j.call("store_trade_memory", symbol="AMD", direction="long", entry_price=9)
    clock.advance(hours=1)
    j.call("write_day", date="2026-06-01", parts={"plan": "Anything."})
    written = (j.root / "journal/days/2026-06-01.md").read_bytes().decode()
    assert written == text.replace("Gaps.  ", "\r\nAnything.\r\n")
    assert j.call("get_day")["page"]["plan_before"] == "Gaps."
