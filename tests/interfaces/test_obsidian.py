"""The home page, the views and the templates. Obsidian itself is not run."""

import re

import pytest
import yaml
from support import git

from journal_skill.store import templates
from journal_skill.store.pages import links
from journal_skill.store.pages.page import parse, set_properties

STARTING = templates.starting_files()
BASES = {path: yaml.safe_load(text) for path, text in STARTING.items() if path.endswith(".base")}
STATEMENT = r'file\.inFolder\("journal"\)|note\.(type|status) == "[a-z]+"|file\.hasLink\(this\.file\)'


def statements(filters):
    ((joined, parts),) = filters.items()
    assert joined in ("and", "or", "not")
    return parts


def test_a_new_journal_has_no_problem_and_no_dead_link(j):
    j.call("journal_init")
    assert j.call("check_journal")["problems"] == []
    found = [link.target for text in STARTING.values() for link in links.links(parse(text))]
    assert len(found) > 5
    assert [target for target in found if not {target, f"{target}.md"} & STARTING.keys()] == []


def test_the_home_page_embeds_views_that_exist():
    embeds = re.findall(r"!\[\[(.+)#(.+)\]\]", STARTING["Trading home.md"])
    assert {path for path, _ in embeds} == BASES.keys()
    for path, name in embeds:
        assert name in [view["name"] for view in BASES[path]["views"]]


@pytest.mark.parametrize("path", BASES)
def test_a_base_keeps_to_the_documented_syntax_and_to_the_journal(path):
    base = BASES[path]
    assert base.keys() <= {"filters", "properties", "views"}
    assert 'file.inFolder("journal")' in base["filters"]["and"]
    for view in base["views"]:
        assert view.keys() <= {"type", "name", "limit", "filters", "groupBy", "order", "sort", "summaries"}
        for statement in statements(base["filters"]) + statements(view.get("filters", {"and": []})):
            assert re.fullmatch(STATEMENT, statement)
        if "summaries" in view:
            assert view["groupBy"]["property"] == "note.currency"


def test_templates_count_as_nothing(j):
    j.call("journal_init")
    for kind in ("trade", "thesis", "ticker", "source"):
        assert j.call("list_pages", type=kind) == {"pages": [], "total": 0}
    assert j.call("list_pages", where={"status": "open"})["total"] == 0
    performance = j.call("get_strategy_performance")
    assert (performance["total_closed_trades"], performance["open_trades"]) == (0, 0)
    assert "unreadable" not in performance


def test_the_agent_gets_the_templates_as_the_trader_has_them(j):
    assert "## Wrong if" in j.call("journal_rules")["templates"]["thesis.md"]
    j.call("journal_init")
    (j.root / "page-templates/thesis.md").write_text("Mine")
    assert j.call("journal_rules")["templates"]["thesis.md"] == "Mine"


def test_a_trade_written_from_the_template_counts(j):
    j.call("journal_init")
    text = STARTING["page-templates/trade.md"].replace("{{date:YYYY-MM-DD}}T{{time:HH:mm}}", "2026-05-04T09:45")
    typed = {"status": "closed", "symbol": "MU", "direction": "long", "pnl": 12.5}
    (j.root / "journal/trades/mu.md").write_text(set_properties(text, typed, ""))
    assert j.call("get_strategy_performance")["totals"] == {"USD": 12.5}
    assert j.call("check_journal")["problems"] == []


def test_a_vaults_own_files_stay_as_they_are(j, root):
    own = ["Trading home.md", "Home.md", "views/Trades.base", "page-templates/thesis.md", ".obsidian/app.json"]
    for path in own:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(b"mine\r\n")
    j.call("journal_init")
    assert [(root / path).read_bytes() for path in own] == [b"mine\r\n"] * len(own)
    assert "views/Theses.base" in git(root, "ls-files")
