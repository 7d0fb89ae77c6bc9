"""The server on standard input and output, and what it does between calls."""

import json
import subprocess
import sys

import anyio
from mcp import Client
from stdio_client import over_stdio

from journal_skill import Journal
from journal_skill.analytics.edge import estimate
from journal_skill.interfaces import mcp_idle
from journal_skill.interfaces.mcp import server

SETUP = {"symbol": "NVDA", "strategy_name": "Breakout"}
NOISY = """
import sys
from journal_skill import Journal
from journal_skill.interfaces.mcp import serve_stdio

class Noisy(Journal):
    def call(self, name, /, **arguments):
        print("noise", repr(sys.stdin.read()), flush=True)
        return super().call(name, **arguments)

journal = Noisy(sys.argv[1])
serve_stdio(lambda: journal)
"""


def a_trade(n):
    return SETUP | {"direction": "long", "pnl": 50 * n - 120, "pnl_r": n / 2 - 1.2, "timestamp": f"2026-01-{n:02}"}


def test_what_a_library_prints_or_reads_does_not_touch_the_conversation(root):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    page = {"name": "write_page", "arguments": {"path": "journal/a.md", "content": "止损 " * 100_000}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", NOISY, root], **pipes) as served:
        for id, (method, params) in enumerate([("initialize", hello), ("tools/call", page)]):
            request = json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}, ensure_ascii=False)
            served.stdin.write(b"\xff is no message\n" + request.encode() + b"\n")
            served.stdin.flush()
            assert not json.loads(served.stdout.readline())["result"].get("isError")
        rest, said = served.communicate(timeout=60)
    assert (served.returncode, rest) == (0, b"") and b"noise ''" in said
    assert (root / "journal/a.md").read_text(encoding="utf-8").count("止损") == 100_000


def test_the_edge_is_fitted_in_the_pause_after_a_write_only_for_one_who_checks(j, monkeypatch):
    fitted, model = [], estimate.Model
    monkeypatch.setattr(estimate, "Model", lambda trades, *more: fitted.append(len(trades)) or model(trades, *more))

    async def converse():
        async with Client(server(lambda: j, idle=mcp_idle.Idle(lambda: j))) as client:
            await client.call_tool("remember_trade", a_trade(1))
            await client.call_tool("check_trade", SETUP)
            await client.call_tool("remember_trade", a_trade(2))
            with anyio.fail_after(30):
                while fitted != [1, 2]:
                    await anyio.sleep(0.01)
            await client.call_tool("remember_trade", a_trade(3))
            await anyio.sleep(20 * mcp_idle.PAUSE)

    anyio.run(converse)
    assert fitted == [1, 2]


def test_a_server_that_worked_ahead_answers_as_a_new_one_does(root):
    answers = []

    async def converse(_, call):
        for n in range(1, 5):
            await call("check_trade", **SETUP)
            await call("remember_trade", **a_trade(n))
            await anyio.sleep(20 * mcp_idle.PAUSE)
        min(root.glob("journal/trades/**/*.md")).unlink()
        answers.append(await call("check_trade", **SETUP))

    over_stdio(root, converse)
    with Journal(root) as restarted:
        assert answers == [restarted.call("check_trade", **SETUP) | {"is_error": False}]
    assert answers[0]["edge"]["trades"] == 3


def test_the_tools_are_listed_before_the_journal_is_loaded():
    script = "import sys, journal_skill.interfaces.cli, journal_skill.interfaces.commands.mcp; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "journal_skill.interfaces.mcp" in loaded and not {"journal_skill.store.store", "numpy"} & set(loaded)
