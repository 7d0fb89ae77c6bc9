import pytest
from support import trade

from journal_skill import Journal

PAGES = {
    "fx": "Don't chase EUR/USD after the news.",
    "filing": "The 8-K from $AAPL moved the S&P. See BRK.B.",
    "chinese": "今天触发了止损单。",
    "running": "Momentum is running on fumes.",
    "run": "A bank run, and options.",
    "ons": "ONS reported.",
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    with Journal(tmp_path_factory.mktemp("shelf")) as journal:
        for number, text in enumerate(PAGES.values()):
            journal.call("write_page", path=f"journal/notes/{number}.md", content=text)
        yield journal


def found(journal, query, **more):
    return [hit["path"] for hit in journal.call("search", query=query, **more)["results"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("don't chase EUR/USD", {"fx"}),
        ("8-K", {"filing"}),
        ("$AAPL", {"filing"}),
        ("S&P", {"filing"}),
        ("止损", {"chinese"}),
        ("runs", {"running", "run"}),
        ("runni*", {"running"}),
        ("ONS", {"ons"}),
        ('"bank run"', {"run"}),
        ('"run bank"', set()),
        ("run NOT bank", {"running"}),
        ("(chase OR fumes) momentum AND run", {"running"}),
        ("why did I chase the yen?", {"fx"}),
        ("fumes OR", {"running"}),
        ('"fumes', {"running"}),
        ("fumes) (", {"running"}),
        ("title:fumes", set()),
        ("NOT", set()),
        ("* ^ \0", set()),
        ("", set()),
    ],
)
def test_queries(shelf, query, expected):
    paths = {f"journal/notes/{list(PAGES).index(name)}.md" for name in expected}
    assert set(found(shelf, query, prefix="journal/notes/")) == paths


def test_snippets_show_the_match_as_it_was_written(shelf):
    assert shelf.call("search", query="止损")["results"][0]["snippet"] == PAGES["chinese"]


def test_title_outranks_tags_which_outrank_the_body(j):
    pages = {"c": "# One\nzebra", "b": "---\ntags: [zebra]\n---\n# Two\nx", "a": "---\ntitle: Zebra\n---\n# Three\nx"}
    for name, text in pages.items():
        j.call("write_page", path=f"journal/{name}.md", content=text)
    assert found(j, "zebra") == ["journal/a.md", "journal/b.md", "journal/c.md"]
    assert found(j, "zebra", tag="zebra") == ["journal/b.md"]
    assert found(j, "zebra", limit=1, offset=2) == ["journal/c.md"]


@pytest.mark.parametrize("way", ["", "portable", "compare"])
def test_hand_edits_show_in_the_very_next_answer(j, monkeypatch, way):
    monkeypatch.setenv("JOURNAL_WATCH", way)
    j.call("write_page", path="journal/tickers/MU.md", content="# MU\n")
    page = j.root / trade(j, 50)["path"]
    assert found(j, "MU") == ["journal/tickers/MU.md"]
    (j.root / "journal/tickers/MU.md").unlink()
    assert found(j, "MU") == []
    for pnl in range(51, 60):
        page.write_text(page.read_text().replace(f"pnl: {pnl - 1}", f"pnl: {pnl}"))
        assert j.call("get_strategy_performance")["totals"] == {"USD": pnl}
    (j.root / "journal/new/deep").mkdir(parents=True)
    (j.root / "journal/new/deep/x.md").write_text("quokka")
    assert found(j, "quokka") == ["journal/new/deep/x.md"]
    (j.root / "journal/new").rename(j.root / "journal/old")
    assert found(j, "quokka") == ["journal/old/deep/x.md"]


@pytest.mark.parametrize("harm", [lambda file: file.unlink(), lambda file: file.write_bytes(b"junk" * 2000)])
def test_the_index_is_rebuilt(j, harm):
    trade(j, 50, reflection="quokka")
    before = j.call("search", query="quokka"), j.call("recall_memories", symbol="NVDA")
    j.close()
    for file in j.root.glob(".journal-fts*"):
        harm(file)
    assert (j.call("search", query="quokka"), j.call("recall_memories", symbol="NVDA")) == before
    assert before[0]["results"]
