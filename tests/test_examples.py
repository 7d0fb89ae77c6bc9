import json
import runpy
import tempfile
from pathlib import Path

import yaml

from journal_skill import Journal
from journal_skill.interfaces.cli import Parser
from journal_skill.interfaces.commands import serve

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_bot_learns_where_its_edge_is_in_a_journal_of_its_own(tmp_path, root, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("JOURNAL_ROOT", str(root))
    bot = runpy.run_path(str(EXAMPLES / "bot.py"))
    assert not root.exists()
    with Journal(capsys.readouterr().out.splitlines()[-1], clock=lambda: bot["now"]) as journal:
        record = journal.call("get_strategy_performance")
        assert (record["total_closed_trades"], record["open_trades"]) == (100, 0)
        assert journal.call("get_strategy_performance", group_by="tags")["groups"]["paper"]["total_pnl"] in (0, None)
        good, bad = (journal.call("check_trade", **bot["setup"] | {"context_regime": r}) for r in bot["WIN_RATE"])
        assert good["edge"]["expectancy_r"] > 0 > bad["edge"]["expectancy_r"]


def test_the_container_is_private_and_starts_a_command_that_exists():
    service = yaml.safe_load((EXAMPLES / "compose.yaml").read_text())["services"]["journal"]
    steps = [line.split(" ", 1) for line in (EXAMPLES / "Dockerfile").read_text().splitlines() if line[:1].isupper()]
    program, command, *words = json.loads(dict(steps)["CMD"])
    serve.configure(parser := Parser())
    assert (program, command) == ("journal", "serve")
    assert service["ports"] == [f"127.0.0.1:8765:{parser.parse_args(words).port}"]
    assert service["environment"]["JOURNAL_TOKEN"].startswith("${JOURNAL_TOKEN:?")
    assert dict(steps)["USER"] not in ("root", "0")
    copied = [name for step, rest in steps if step == "COPY" for name in rest.split()[:-1]]
    assert copied and all((EXAMPLES.parent / name).exists() for name in copied)
