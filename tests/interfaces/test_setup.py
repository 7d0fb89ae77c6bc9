import json
import os
import sys
from types import SimpleNamespace

import anyio
import pytest
from mcp import Client, StdioServerParameters

from journal_skill.interfaces import clients
from journal_skill.interfaces.cli import main

FAKE_CLAUDE = """
import json, pathlib, sys
file = pathlib.Path.home() / ".claude.json"
config = json.loads(file.read_text()) if file.exists() else {}
servers = config.setdefault("mcpServers", {})
mcp, verb, flag, scope, name, *rest = sys.argv[1:]
assert (mcp, flag, scope) == ("mcp", "--scope", "user")
if "unwelcome" in " ".join(rest):
    sys.exit("not allowed by policy")
if verb == "remove":
    del servers[name]
elif name in servers:
    sys.exit("that name is taken")
elif verb == "add":
    assert rest[0] == "--"
    servers[name] = {"type": "stdio", "command": rest[1], "args": rest[2:], "env": {}}
else:
    servers[name] = json.loads(rest[0])
file.write_text(json.dumps(config))
"""
CLIENTS = ["claude-code", "claude-desktop", "cursor", "openclaw"]
OTHER = {"command": "npx", "args": ["café"], "env": {"KEY": "kept"}}

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for claude is a script with a #! line")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, where the only `claude` is a stand-in."""
    for name in ("CLAUDE_CONFIG_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_STATE_DIR", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    home = tmp_path / "home"
    (home / "bin").mkdir(parents=True)
    (home / "bin/claude").write_text(f"#!{sys.executable}{FAKE_CLAUDE}")
    (home / "bin/claude").chmod(0o755)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    return home


def configuration(client, servers):
    nested = {"mcp": {"servers": servers}} if client == "openclaw" else {"mcpServers": servers}
    return {"theme": "dark", "id": 2**70} | nested


def write(client, content):
    file = clients.known()[client].file
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(configuration(client, content)), "utf-8")
    return file


def servers_of(client):
    config = json.loads(clients.known()[client].file.read_bytes())
    return config.get("mcp", {}).get("servers") or config["mcpServers"]


def everything(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize("client", CLIENTS)
def test_it_adds_one_server_and_a_second_run_changes_nothing(client, home, tmp_path):
    file = write(client, {"other": OTHER})
    assert main(["--root", "my journal", "setup", client]) == 0
    entry = servers_of(client)["journal"]
    assert json.loads(file.read_bytes()) == configuration(client, {"other": OTHER, "journal": entry})
    assert os.path.isabs(entry["command"])
    assert entry["args"][-3:] == ["--root", str(tmp_path / "my journal"), "mcp"]
    before = everything(home)
    assert main(["--root", "my journal", "setup", client]) == 0
    assert everything(home) == before


@pytest.mark.parametrize(
    ("client", "file", "skills"),
    [
        ("claude-code", ".claude.json", ".claude"),
        ("cursor", ".cursor/mcp.json", ".cursor"),
        ("openclaw", ".openclaw/openclaw.json", ".agents"),
    ],
)
def test_where_each_client_looks(client, file, skills, home):
    assert main(["setup", client]) == 0
    skill = home / skills / "skills/trading-journal/SKILL.md"
    assert set(everything(home)) == {home / "bin/claude", home / file, skill}
    assert "name: trading-journal" in skill.read_text()


def test_the_registered_command_serves_that_journal_from_any_folder(j, tmp_path):
    j.call("write_page", path="journal/theses/a", content="# Only here\n")
    (tmp_path / "orjson.py").write_text("raise SystemExit('a project shadowed a dependency')")
    main(["--root", str(j.root), "setup", "cursor"])

    async def ask():
        async with Client(StdioServerParameters(**servers_of("cursor")["journal"], env=dict(os.environ))) as client:
            return await client.call_tool("read_page", {"path": "a"})

    assert "Only here" in anyio.run(ask).content[0].text


@pytest.mark.parametrize("client", CLIENTS)
def test_another_root_replaces_ours_and_keeps_its_other_settings(client, tmp_path, capsys):
    write(client, {"journal": {"command": "journal", "args": ["mcp"], "env": {"A": "b"}}})
    assert main(["--root", "new", "setup", client]) == 0
    entry = servers_of(client)["journal"]
    assert str(tmp_path / "new") in entry["args"] and entry["env"] == {"A": "b"}
    assert "it ran journal mcp" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("client", CLIENTS)
def test_someone_elses_server_of_that_name_stays(client, capsys):
    write(client, {"journal": OTHER})
    assert main(["setup", client]) == 1
    assert "--server" in capsys.readouterr().err
    assert main(["setup", client, "--server", "trades"]) == 0
    assert servers_of(client)["journal"] == OTHER and "trades" in servers_of(client)


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("content", ['{\n// mine\n"a": 1}', '{"a": ', "[]", '{"mcpServers": [], "mcp": 3}'])
def test_a_file_that_cannot_be_read_is_left_alone(client, content, home, capsys):
    file = write(client, content)
    before = everything(home)
    assert main(["setup", client]) == 1
    assert everything(home) == before
    message = capsys.readouterr().err
    assert str(file) in message and '"journal": {"command"' in message


@pytest.mark.parametrize("content", ["", "\ufeff{}"])
def test_an_empty_file_or_a_byte_order_mark_is_no_obstacle(content):
    write("claude-desktop", content)
    assert main(["setup", "claude-desktop"]) == 0
    assert list(servers_of("claude-desktop")) == ["journal"]


def test_a_link_stays_a_link_and_a_private_file_private(home):
    file = write("cursor", {})
    real = file.rename(home / "dotfile.json")
    real.chmod(0o600)
    file.symlink_to(real)
    assert main(["setup", "cursor"]) == 0
    assert file.is_symlink() and "journal_skill" in real.read_text() and real.stat().st_mode & 0o777 == 0o600


def test_an_edited_skill_is_kept(home, capsys):
    main(["setup", "cursor"])
    skill = home / ".cursor/skills/trading-journal/SKILL.md"
    skill.write_text("mine")
    assert main(["setup", "cursor"]) == 0
    assert skill.read_text() == "mine" and "was kept" in capsys.readouterr().out


def test_when_claude_refuses_the_earlier_entry_is_put_back(capsys):
    main(["setup", "claude-code"])
    before = servers_of("claude-code")
    assert main(["--root", "unwelcome", "setup", "claude-code"]) == 1
    assert servers_of("claude-code") == before and "not allowed by policy" in capsys.readouterr().err


def test_without_claude_nothing_is_installed(home, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(home))
    assert main(["setup", "claude-code"]) == 1
    assert "Install Claude Code" in capsys.readouterr().err and not (home / ".claude").exists()


def test_a_root_that_is_not_a_journal_is_refused(home, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers/tax.txt").write_text("")
    assert main(["--root", "papers", "setup", "cursor"]) == 1
    assert not (home / ".cursor").exists()


def test_openclaws_own_folder_takes_the_skill(home, monkeypatch):
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(state := home / "claw"))
    assert main(["setup", "openclaw"]) == 0
    assert set(everything(state)) == {state / "openclaw.json", state / "skills/trading-journal/SKILL.md"}


def test_claude_desktop_as_a_windows_package_keeps_the_servers_that_it_had(home, monkeypatch):
    monkeypatch.setattr(clients, "sys", SimpleNamespace(platform="win32", executable=sys.executable))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "Local"))
    usual = write("claude-desktop", {"other": OTHER})
    assert usual == home / "AppData/Roaming/Claude/claude_desktop_config.json"
    (package := home / "Local/Packages/Claude_abc123").mkdir(parents=True)
    assert main(["setup", "claude-desktop"]) == 0
    written = json.loads((package / "LocalCache/Roaming/Claude/claude_desktop_config.json").read_bytes())
    assert list(written["mcpServers"]) == ["other", "journal"]
