import pytest
from support import trade

FIGURES = "symbol: AMD\nclosed: 2026-05-04\npnl: -500\n"


def named(j, path, text):
    trade(j, 5)
    (j.root / path).parent.mkdir(parents=True, exist_ok=True)
    (j.root / path).write_text(text)
    reply = j.call("get_strategy_performance")
    assert reply["totals"] == {"USD": 5}
    return {page["path"]: page["why"] for page in reply.get("unreadable", [])}.get(path)


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        ("journal/trades/2026/05/a.md", f"---\ntype: trades\n{FIGURES}---\n", "'trades'"),
        ("journal/trades/a.md", f"---\ntype: trdae\n{FIGURES}---\n", "'trdae'"),
        ("journal/a.md", f"---\ntype: closed trade\n{FIGURES}---\n", "'closed trade'"),
        ("journal/trades/a.md", f"---\nType: trade\n{FIGURES}---\n", "no `type: trade`"),
        ("journal/a.md", f"---\n{FIGURES}---\n", "no `type: trade`"),
        ("journal/trades/a.md", f"\n# A\n---\ntype: trade\n{FIGURES}---\n", "not at the top"),
        ("journal/trades/a.md.txt", f"---\ntype: trade\n{FIGURES}---\n", "Rename"),
        ("Untitled.md", f"---\ntype: trade\n{FIGURES}---\n", "outside journal/"),
    ],
)
def test_a_page_that_looks_like_a_trade_is_named(j, path, text, why):
    assert why in named(j, path, text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("journal/trades/2026/05/a.md", f"---\ntype: note\n{FIGURES}---\n"),
        ("journal/trades/2026/05/a.md", "---\ntype: lesson\nsymbol: AMD\n---\n"),
        ("journal/trades/2026/05/chart.png", "x"),
        ("raw/a.md", f"---\ntype: trade\n{FIGURES}---\n"),
        ("Mine/a.md", f"---\n{FIGURES}---\n"),
    ],
)
def test_other_pages_are_left_in_peace(j, path, text):
    assert named(j, path, text) is None
