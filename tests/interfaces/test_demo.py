import csv
import json
import tempfile
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest
import yaml
from support import NOW, files, git

from journal_skill import Journal
from journal_skill.interfaces.cli import main
from journal_skill.interfaces.demo import build, story, tour
from journal_skill.store.pages.page import parse


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return build(tmp_path_factory.mktemp("demo"), now=NOW)


@pytest.fixture
def call(demo):
    with Journal(demo.root, clock=lambda: NOW) as journal:
        yield journal.call


def pages(demo):
    return [parse(file.read_text(encoding="utf-8")) for file in (demo.root / "journal").rglob("*.md")]


def test_it_is_a_sound_journal(demo, call):
    assert call("check_journal")["problems"] == [] and git(demo.root, "status", "--short") == ""
    reflection = call("get_trade_reflection", trade_id=demo.open_trade)
    assert "double ordering" in reflection["thesis_changes"] and "double ordering" not in reflection["thesis_at_entry"]
    assert ElementTree.parse(demo.root / reflection["sources"][0]).getroot().tag.endswith("svg")


def test_every_trade_thesis_and_source_says_that_it_is_simulated(demo):
    labelled = ["simulated" in page.get("tags") for page in pages(demo) if page.get("type") in ("trade", "thesis")]
    sources = [b"simulated" in file.read_bytes() for file in (demo.root / "raw").rglob("[!.]*.*")]
    assert labelled and sources and all(labelled + sources)
    assert "Simulated" in (demo.root / "journal/index.md").read_text(encoding="utf-8")


def test_the_tour_shows_the_journals_own_figures(demo, capsys):
    tour.show(demo)
    shown = capsys.readouterr().out
    with (demo.root / "raw/statements/simulated-trades.csv").open() as sheet:
        reversal = sum(float(row["pnl"]) for row in csv.DictReader(sheet) if row["strategy"] == "Reversal")
    later = [page for page in pages(demo) if page.get("closed") > demo.reviewed.isoformat()]
    assert 0 < len(later) < len(demo.ideas)
    for expected in (f"{reversal:+,.2f}", f"{sum(float(page.get('pnl')) for page in later):+,.2f}", str(demo.root)):
        assert expected in shown
    assert "revenge trading" in shown and "Held through earnings" in shown


def test_it_has_bars_that_fit_its_trades_and_a_thesis_that_proved_wrong(demo, call, capsys):
    trades = call("list_trades", symbol=story.SYMBOL, status="closed", limit=10)["trades"]
    assert all(call("get_trade_reflection", trade_id=trade["memory_id"])["excursion"] for trade in trades)
    [wrong] = call("review_theses", status="invalidated")["theses"]
    assert wrong["verdict"] == "wrong" and (wrong["price"]["change_pct"] < 0) == (wrong["direction"] == "long")
    tour.show(demo)
    shown = capsys.readouterr().out
    assert f"{wrong['price']['change_pct']:+.1f}%" in shown and "from its bars" in shown


def test_an_idea_is_priced_as_the_journal_prices_it(demo, j):
    for idea in {idea.setup["direction"]: idea for idea in demo.ideas}.values():
        assert j.call("remember_trade", **idea.taken(idea.shares))["pnl"] == idea.pnl


def test_the_views_name_properties_that_real_pages_have(demo):
    known = {}
    templates = (parse(file.read_text()) for file in (demo.root / "page-templates").iterdir())
    for page in [*pages(demo), *templates]:
        known.setdefault(page.get("type"), {"target_price", "last_stop", "broke"}).update(page.properties)
    for file in (demo.root / "views").iterdir():
        base = yaml.safe_load(file.read_text())
        for view in base["views"]:
            (kind,) = [kind for kind in known if f'note.type == "{kind}"' in str([base["filters"], view])]
            named = {*view["order"], *(key["property"] for key in view.get("sort", ()))}
            assert {name for name in named if not name.startswith("file.")} <= known[kind]


@pytest.mark.parametrize("days", range(7))
def test_the_story_is_over_before_it_is_told(days):
    now = datetime(2026, 3, 7, 5, 30, tzinfo=UTC) + timedelta(days=days)
    last = story._trading_days(now)[-1].replace(hour=18)
    assert last.weekday() == 4 and now - timedelta(days=8) < last < now


def test_it_ignores_journal_root_and_a_second_run_gets_its_own_folder(j, tmp_path, monkeypatch, capsys):
    j.call("journal_init")
    before = files(j.root)
    monkeypatch.setenv("JOURNAL_ROOT", str(j.root))
    (tmp_path / ".hidden").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / ".hidden"))
    roots = set()
    for _ in range(2):
        assert main(["--json", "demo"]) == 0
        roots.add(json.loads(capsys.readouterr().out)["root"])
    assert len(roots - {str(j.root)}) == 2 and files(j.root) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--root", "journal"], "not empty"),
        (["--root", "journal/raw/new"], "inside the journal"),
        (["--root", "mine"], "your own journal"),
        (["--name", "default"], "your own journal"),
    ],
)
def test_it_never_writes_into_a_real_journal(j, tmp_path, monkeypatch, capsys, options, cause):
    j.call("journal_init")
    j.close()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("JOURNAL_ROOT", "mine")
    before = set(tmp_path.rglob("*"))
    assert main([*options, "demo"]) == 1
    assert cause in capsys.readouterr().err and set(tmp_path.rglob("*")) == before


def test_the_review_found_the_level_that_proved_a_thesis_wrong(call):
    wrong = call("review_theses", status="invalidated")["theses"][0]
    assert wrong["verdict"] == "wrong" and (wrong["price"]["change_pct"] < 0) == (wrong["direction"] == "long")
    assert "BRYNT traded at" in call("read_page", path=wrong["path"])["content"]
