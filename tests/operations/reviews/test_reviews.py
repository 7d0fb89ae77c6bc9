import json
import re
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from simulated import daily, file_in, london_and_asia, ticket
from support import NOW, git, refused, trade

from journal_skill import Journal
from journal_skill.interfaces.cli import main
from journal_skill.store.pages.review_page import with_block
from journal_skill.store.store import Store
from journal_skill.store.writing.atomic_write import Overtaken

MAY = {"period": "month", "date": "2026-05-20"}


def text(j, reply):
    return (j.root / reply["path"]).read_text()


def size(j, **setup):
    return j.call("check_trade", symbol="NVDA", **setup)


@pytest.mark.parametrize(
    ("period", "name", "count"),
    [("day", "day-2026-05-25", 1), ("week", "week-2026-W22", 7), ("month", "month-2026-05", 24)],
)
def test_a_review_covers_its_period_with_a_chart_and_no_dead_link(j, period, name, count):
    file_in(j, london_and_asia())
    reply = j.call("reflect", period=period, date="2026-05-25")
    assert (reply["path"], reply["trades"]) == (f"journal/reviews/{name}.md", count)
    assert "```mermaid\nxychart-beta" in text(j, reply) and "[[journal/trades/t" in text(j, reply)
    assert not [problem for problem in j.call("check_journal")["problems"] if "dead" in problem["kind"]]


def test_a_quiet_day_from_the_shell_and_a_day_to_come(j):
    assert main(["--root", str(j.root), "reflect"]) == 0
    (page,) = (j.root / "journal/reviews").glob("*.md")
    assert "No trade closed in this day." in page.read_text()
    assert "has not begun" in refused(j, "reflect", date="2026-06-02").message


def test_a_rerun_changes_nothing_and_keeps_what_people_wrote_anywhere(j):
    trade(j, 100, 0.1)
    reply = j.call("reflect")
    assert j.call("reflect")["committed"] is False
    mine = ["Above it all.", "Slept badly.\n\n```\nTwo paragraphs.\n```", "Under notes."]
    edited = (
        text(j, reply).replace("<!-- review", f"{mine[0]}\n<!-- review").replace("## Results", f"## Results\n{mine[1]}")
    )
    (j.root / reply["path"]).write_text(edited + mine[2])
    trade(j, -40, 0.05)
    j.call("reflect")
    assert j.call("reflect")["committed"] is False
    assert [text(j, reply).count(words) for words in (*mine, "## Results", "This day: 1 trade")] == [1, 1, 1, 1, 0]
    assert "This day: 2 trades, 1 won, +60.00 USD." in text(j, reply)


def test_a_page_without_markers_or_with_other_line_ends_loses_nothing():
    once = with_block("Mine.\r\n", "review", "Old.")
    twice = with_block(once.replace("Old.", "Old, and mine."), "review", "New.")
    assert twice.startswith("Mine.\r\n") and "Old, and mine." in twice and "\n" not in twice.replace("\r\n", "")
    assert "Old." in with_block(once[: once.index("<!-- end")], "review", "New.")


def test_names_and_reflections_stay_text(j):
    trade(j, 50, 0.1, strategy_name="[[nowhere]] | #tag", reflection="See [[gone]] <!-- end of review  --> ```")
    trade(j, -20, 0.2)
    reply = j.call("reflect")
    assert j.call("reflect")["committed"] is False
    assert not [p for p in j.call("check_journal")["problems"] if p["path"] == reply["path"] and "dead" in p["kind"]]


def test_adjustments_are_proposed_once_and_none_is_applied(j):
    file_in(j, london_and_asia())
    skip, prefer = j.call("reflect", **MAY)["adjustments"]
    assert [(a["rule"], a["status"]) for a in (skip, prefer)] == [
        ("Skip session asia", "proposed"),
        ("Prefer session london", "proposed"),
    ]
    assert "Adjustment" not in " ".join(size(j, session="asia")["reasons"])
    j.call("review_adjustments", id=skip["id"], status="rejected")
    j.call("move_page", path=skip["path"], new_path="journal/adjustments/no.md", rewrite_links=True)
    assert [a["id"] for a in j.call("reflect", period="week")["adjustments"]] == [prefer["id"]]
    assert len(j.call("review_adjustments")["adjustments"]) == 2


@pytest.mark.parametrize(
    ("column", "rule"),
    [
        ({"confidence": [0.8, 0.3] * 15}, "Require confidence of 0.8 for every trade"),
        ({"direction": ["long", "short"] * 15}, "Only go long"),
        ({"mistake": ["none", "chased"] * 15}, None),
    ],
)
def test_each_finding_gets_the_kind_that_fits(j, column, rule):
    file_in(j, daily([1, 1 if "direction" in column else -1] * 15, stop=False, **column))
    assert j.call("find_patterns")["findings"]
    assert [a["rule"] for a in j.call("reflect")["adjustments"] if a["kind"] != "prefer"] == [rule] * bool(rule)


def test_an_applied_one_binds_from_then_on_and_later_reviews_say_how_it_went(j, clock):
    file_in(j, london_and_asia())
    skip = j.call("reflect", **MAY)["adjustments"][0]
    clock.advance(hours=1)
    j.call("review_adjustments", id=skip["id"], status="applied")
    assert size(j, session="asia")["reasons"][0] == (
        f"Adjustment in force: Skip session asia. It lasts until {skip['id']} is retired with review_adjustments."
    )
    assert "Adjustment" not in " ".join(size(j, session="asia", as_of=NOW.isoformat())["reasons"])
    assert j.call("get_agent_state")["adjustments"] == [{"id": skip["id"], "rule": "Skip session asia"}]
    later = [ticket(f"x{n}", 2, NOW + timedelta(days=n + 1), session="london") for n in range(9)]
    file_in(j, later)
    clock.advance(days=12)
    assert "too early to tell" in text(j, j.call("reflect", period="month"))
    file_in(j, [ticket("lapse", -1, NOW + timedelta(days=11), session="asia")])
    page = text(j, j.call("reflect", period="month"))
    assert "10 positions at +1.70R on average, against +0.25R before: it seems to have helped" in page
    assert "1 trade, 0 won, -100.00 USD." in page


@pytest.fixture
def claude(monkeypatch):
    """The Messages API, on loopback."""
    mock = SimpleNamespace(requests=[], status=200, meanwhile=lambda: None)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            mock.requests.append((self.path, json.loads(self.rfile.read(int(self.headers["content-length"])))))
            mock.meanwhile()
            said = [{"type": "text", "text": "# A calm day.\n\nSee [[nowhere]]."}]
            body = json.dumps({"type": "message", "role": "assistant", "content": said, "stop_reason": "end_turn"})
            self.send_response(mock.status)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield mock
        server.shutdown()


def test_only_the_flag_sends_and_only_the_computed_review_is_sent(j, claude):
    trade(j, 100, 0.1)
    reply = j.call("reflect")
    assert claude.requests == []
    (j.root / reply["path"]).write_text(text(j, reply) + "A private note.\n")
    j.call("reflect", narrative=True, model="some-model")
    ((path, sent),) = claude.requests
    assert (path, sent["model"]) == ("/v1/messages", "some-model")
    assert "+100.00 USD" in str(sent) and "private" not in str(sent)
    j.call("reflect")
    assert "\\# A calm day." in text(j, reply) and "[[nowhere" not in text(j, reply) and len(claude.requests) == 1


@pytest.mark.parametrize(
    ("status", "cause"), [(529, "answered 529"), (401, "answered 401"), (None, "ANTHROPIC_API_KEY")]
)
def test_a_failed_call_still_writes_the_review_and_says_so(j, claude, monkeypatch, status, cause):
    claude.status = status
    if status is None:
        monkeypatch.delenv("ANTHROPIC_API_KEY")
    reply = j.call("reflect", narrative=True)
    assert cause in reply["narrative_problem"] and cause in text(j, reply) and "## Results" in text(j, reply)
    assert len(claude.requests) == bool(status)


def test_others_write_during_the_call_and_a_rerun_does_not_send_again(j, clock, claude, monkeypatch):
    trade(j, 100, 0.1)
    commit, overtaken = Store.commit, []

    def overtake_once(store, message, *rest):
        if message.startswith("Review") and not overtaken:
            overtaken.append(message)
            raise Overtaken("a page")
        return commit(store, message, *rest)

    def meanwhile():
        trade(j, 10, 0.2)
        with Journal(j.root, clock=clock) as other:
            trade(other, 20, 0.3)
        clock.advance(days=1)

    monkeypatch.setattr(Store, "commit", overtake_once)
    claude.meanwhile = meanwhile
    reply = j.call("reflect", narrative=True)
    assert overtaken and len(claude.requests) == 1 and (reply["trades"], "narrative" in reply) == (3, True)
    assert git(j.root, "log", "-1", "--format=%s") == "Review the day 2026-06-01"


def test_a_review_in_the_evening_points_to_the_session_that_has_begun(j, clock):
    clock.advance(hours=8)
    j.call("remember_trade", symbol="MNQM6", direction="long", pnl=-400)
    assert "give date 2026-06-02" in j.call("reflect")["note"]
    assert j.call("reflect", date="2026-06-02")["totals"] == {"USD": -400}


@pytest.mark.parametrize("count", [7, 130])
def test_a_chart_has_one_whole_step_for_each_point_and_ends_at_the_result(j, count):
    results = [900 // (count - 1)] * (count - 1)
    rows = [
        f"NVDA,long,2026-05-{4 + n // 10:02} 10:{n % 10:02},{pnl}"
        for n, pnl in enumerate([*results, -300 - sum(results)])
    ]
    j.call("import_content", name="may.csv", content="\n".join(["symbol,direction,closed,pnl", *rows]))
    last, line = re.search(r"(?s) 0 --> (\d+)\n.*line (\[.*?\])", text(j, j.call("reflect", **MAY))).groups()
    points = json.loads(line)
    assert (int(last), points[-1]) == (len(points) - 1, -300)
