"""Registering the MCP server with an agent's application, and installing the skill."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from ..model.errors import JournalError, invalid
from ..store.templates import shipped

SKILL = "trading-journal/SKILL.md"
Entry = dict[str, Any]


class Client(NamedTuple):
    title: str
    file: Path
    skills: Path | None
    keys: tuple[str, ...] = ("mcpServers",)
    """Where in the file the servers are."""
    by_command: bool = False
    """Claude Code rewrites its file as it runs, so only its own command may change it."""
    shadowed: Path | None = None
    """What the client reads for as long as `file` does not exist."""


def known() -> dict[str, Client]:
    home = Path.home()

    def place(variable: str, default: Path) -> Path:
        return Path(os.environ.get(variable) or default).expanduser()

    settings = {
        "darwin": home / "Library/Application Support",
        "win32": place("APPDATA", home / "AppData/Roaming"),
    }.get(sys.platform, place("XDG_CONFIG_HOME", home / ".config"))
    claude = place("CLAUDE_CONFIG_DIR", home) / ".claude.json", place("CLAUDE_CONFIG_DIR", home / ".claude") / "skills"
    openclaw = place("OPENCLAW_CONFIG_PATH", place("OPENCLAW_STATE_DIR", home / ".openclaw") / "openclaw.json")
    openclaw_skills = place("OPENCLAW_STATE_DIR", home / ".agents") / "skills"
    return {
        "claude-code": Client("Claude Code", *claude, by_command=True),
        "claude-desktop": _claude_desktop(settings, place("LOCALAPPDATA", home / "AppData/Local")),
        "cursor": Client("Cursor", home / ".cursor/mcp.json", home / ".cursor/skills"),
        "openclaw": Client("OpenClaw", openclaw, openclaw_skills, ("mcp", "servers")),
    }


def _claude_desktop(settings: Path, local: Path) -> Client:
    """Installed on Windows as an MSIX package, it keeps its settings inside that package."""
    file = "Claude/claude_desktop_config.json"
    if sys.platform == "win32" and (package := min(local.glob("Packages/Claude_*"), default=None)):
        return Client("Claude Desktop", package / "LocalCache/Roaming" / file, None, shadowed=settings / file)
    return Client("Claude Desktop", settings / file, None)


def register(client: Client, name: str, root: Path) -> str:
    """Says what was done. An entry of ours keeps whatever else the user has set in it."""
    # -P: a client starts the server in any project's folder, whose modules must not be imported
    launch = {"command": sys.executable, "args": ["-P", "-m", "journal_skill", "--root", str(root), "mcp"]}
    config, servers = _read(client, {name: launch})
    old = servers.get(name)
    if old is not None and not _is_ours(old):
        raise invalid(f"{client.file} has another server called {name}. Give this one a name with --server.")
    new = (old or {}) | launch
    if new == old and client.file.exists():
        return f"{name} is already in {client.file}"
    if client.by_command:
        _register_with_claude(name, old, new)
    else:
        servers[name] = new
        _replace(client.file, json.dumps(config, indent=2, ensure_ascii=False) + "\n")
    return (
        f"{name} updated in {client.file}; it ran {shlex.join(_words(old))}"
        if old
        else f"{name} added to {client.file}"
    )


def install_skill(folder: Path) -> str:
    file, text = folder / SKILL, shipped(f"skills/{SKILL}")
    if not file.exists():
        _replace(file, text)
    elif file.read_bytes() != text.encode():
        return f"{file} differs from this version's, and was kept. To replace it, delete it and run this again."
    return str(file)


def _read(client: Client, wanted: Entry) -> tuple[Entry, Entry]:
    """The whole configuration, and the servers within it."""
    file = next((file for file in (client.file, client.shadowed) if file and file.exists()), None)
    content = file.read_bytes() if file else b""
    try:
        config = servers = json.loads(content) if content.strip() else {}
        for key in client.keys:
            servers = servers.setdefault(key, {}) if isinstance(servers, dict) else None
        if not isinstance(servers, dict):
            raise ValueError("it has no object for the servers")
    except ValueError as error:
        raise invalid(
            f"{file} was left as it is, since it cannot be read as plain JSON ({error}). "
            f"Mend it and retry, or add this under {'.'.join(client.keys)} yourself:\n{json.dumps(wanted)[1:-1]}"
        ) from None
    return config, servers


def _words(entry: Entry) -> list[str]:
    return [str(word) for word in (entry.get("command", ""), *(entry.get("args") or ()))]


def _is_ours(entry: object) -> bool:
    words = _words(entry) if isinstance(entry, dict) else []
    return "mcp" in words and any(Path(word).stem in ("journal", "journal_skill") for word in words[:-1])


def _register_with_claude(name: str, old: Entry | None, new: Entry) -> None:
    """`claude mcp add` refuses a name that is taken, so an earlier entry is removed, and put back on failure."""
    if old is None:
        _claude("add", name, "--", *_words(new))
        return
    _claude("remove", name)
    try:
        _claude("add-json", name, json.dumps(new))
    except JournalError:
        _claude("add-json", name, json.dumps(old))
        raise


def _claude(verb: str, *arguments: str) -> None:
    if (program := shutil.which("claude")) is None:
        raise JournalError("not_found", "There is no `claude` command on PATH. Install Claude Code, then retry.")
    command = [program, "mcp", verb, "--scope", "user", *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if done.returncode:
        said = (done.stderr or done.stdout).strip()
        raise JournalError("io", f"`claude mcp {verb}` failed: {said}\nMend that, then retry.")


def _replace(file: Path, text: str) -> None:
    """Whole or not at all. A link into someone's dotfiles stays a link, and a private file stays private."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        new = Path(folder, file.name)
        with new.open("wb") as out:
            out.write(text.encode(errors="backslashreplace"))
            out.flush()
            os.fsync(out.fileno())
        if file.exists():
            shutil.copymode(file, new)
        new.replace(file)
