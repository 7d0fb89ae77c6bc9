import json
import subprocess
import sys

import pytest
from stdio_client import over_stdio
from support import git, trade

from journal_skill.interfaces.cli import main


def test_a_real_client_keeps_a_journal_across_a_restart(root, tmp_path):
    (tmp_path / "chart.png").write_bytes(b"\x89PNG")

    async def first(client, call):
        tools = (await client.list_tools()).tools
        listed = json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])
        assert len(tools) <= 38
        assert len(listed) <= 34_000
        hints = {tool.name: tool.annotations for tool in tools}
        assert hints["search"].read_only_hint
        assert [name for name, hint in hints.items() if hint.open_world_hint is not False] == ["reflect"]
        assert hints["delete_page"].destructive_hint
        await call("write_page", path="raw/filings/8k.md", content="Guidance raised.")
        thesis = await call("write_page", path="journal/theses/nvda.md", content="Quokka demand: [[8k]]")
        assert thesis["dead_links"] == []
        opened = await call("store_trade_memory", symbol="NVDA", direction="buy", entry_price=100, lot_size=10)
        await call("remember_trade", trade_id=opened["memory_id"], exit_price=105)
        await call("attach_file", source=str(tmp_path / "chart.png"))
        wrong = await call("search", query="x", limt=3)
        assert (wrong["is_error"], wrong["committed"], wrong["reason"]) == (True, False, "invalid")

    async def second(client, call):
        assert (await call("search", query="quokka"))["results"][0]["path"] == "journal/theses/nvda.md"
        memory = (await call("recall_memories", symbol="NVDA"))["memories"][0]
        assert memory["pnl"] == 50
        assert "Quokka" in (await call("get_trade_reflection", trade_id=memory["memory_id"]))["thesis_at_entry"]
        assert (await client.call_tool("read_page", {"path": "chart.png"})).content[1].mime_type == "image/png"

    over_stdio(root, first)
    over_stdio(root, second)
    assert git(root, "status", "--porcelain") == ""
    assert git(root, "log", "--reverse", "--format=%s").splitlines() == [
        "Create the journal",
        "File raw/filings/8k.md",
        "Write journal/theses/nvda.md",
        "Open NVDA long at 100",
        "Close NVDA long: +50 USD",
        "File raw/media/chart.png",
    ]


def test_the_shell_shows_tables_json_and_refusals(root, capsys):
    def run(*words):
        return main(["--root", str(root), *words]), *capsys.readouterr()

    loss = ["--direction", "long", "--entry-price", "100", "--exit-price", "90", "--pnl", "-1234.5"]
    assert run("remember-trade", "NVDA", *loss, "--strategy-name", "[red]\\x", "--tags", "a,b")[0] == 0
    assert json.loads(run("get-strategy-performance", "--json")[1])["totals"] == {"USD": -1234.5}
    table = run("get-strategy-performance")[1]
    assert "[red]\\x" in table
    assert "-1,234.5" in table
    assert "NVDA" in run("recall-memories", "--symbol", "NVDA")[1]
    assert run("read-page", "NVDA")[1].endswith("# NVDA\n")
    for words, said in [(["serch"], "search"), (["search"], "query"), (["search", "x", "--limit", "y"], "integer")]:
        status, out, error = run(*words)
        assert (status, out) == (1, "")
        assert said in error
    assert "remember-trade" in run("--help")[1]


def test_a_search_from_the_shell_imports_nothing_heavy(j):
    j.call("journal_init")
    code = "import sys; from journal_skill.interfaces.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    words = ["--root", j.root, "--json", "search", "x"]
    loaded = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True).stdout.split()
    assert "sqlite3" in loaded
    assert not {"numpy", "mcp", "git", "rich", "lxml", "starlette"} & set(loaded)


@pytest.mark.parametrize("width", [80, 120])
def test_tables_fit_the_terminal_with_figures_and_ids_whole(j, capsys, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    words = {"strategy_name": "Earnings breakout", "stop_price": 95, "reflection": "Held through the gap. " * 8}
    ids = [trade(j, pnl, **words)["memory_id"] for pnl in (1234.5, -20.25)]
    for command, whole in [("list-trades", ids), ("recall-memories", ids), ("get-strategy-performance", [])]:
        main(["--root", str(j.root), command])
        out = capsys.readouterr().out
        assert all(text in out for text in [*whole, "1,234.5", "-20.25"])
        assert max(map(len, out.splitlines())) <= width
