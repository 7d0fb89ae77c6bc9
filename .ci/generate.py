"""Writes docs/reference.md and schema/tools.json from the registry of operations.

python .ci/generate.py
"""

import json
from pathlib import Path

from journal_skill import operations
from journal_skill.interfaces.cli import COMMANDS
from journal_skill.interfaces.mcp import from_registry

INTRO = """# Reference

Generated from the operations by `python .ci/generate.py`.

| Way | Form | A refusal |
| --- | --- | --- |
| Python | `Journal(root).call("search", query="NVDA")` | raises `JournalError`, with `reason` |
| MCP | the tool `search` of `journal mcp` | `isError`, with `{"committed": false, "reason", "message"}` |
| Shell | `journal [--root R] [--json] search NVDA --limit 3` | the message on stderr, and exit status 1 |
| REST | `POST /api/search` of `journal serve` | a 4xx status, with the same JSON |

In the shell, names take hyphens, required arguments go by position, and objects are JSON. An unknown
argument is refused. A reply that is cut short has `next_offset`. A page that should have counted in an
answer, and could not be read, is named under `unreadable`.

The journal is at `--root`, else `JOURNAL_ROOT`, else `~/TradingJournal/<--name, "default">`.
"""


def kind(schema):
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(kind, schema["anyOf"]))
    return f"list of {kind(schema['items'])}" if schema.get("items") else schema.get("type", "object")


def entry(operation):
    traits = ["Writes" if operation.writes else "Reads", *([] if operation.mcp else ["not an MCP tool"])]
    lines = [f"### {operation.name}", "", f"{operation.description} *{'; '.join(traits)}.*"]
    if operation.parameters:
        lines += ["", "| Argument | Type | Default | Meaning |", "| --- | --- | --- | --- |"]
    schemas = operation.schema()["properties"]
    for name, given in operation.parameters.items():
        default = "required" if given.required else "" if given.default is None else f"`{json.dumps(given.default)}`"
        lines.append(f"| `{name}` | {kind(schemas[name])} | {default} | {given.description.replace('|', '/')} |")
    return "\n".join(lines)


def generated():
    commands = "\n".join(f"| `journal {name}` | {text} |" for name, text in COMMANDS.items())
    shell = f"## Shell-only commands\n\nEach takes `--help`.\n\n| Command | Does |\n| --- | --- |\n{commands}"
    entries = "\n\n".join(map(entry, operations.every()))
    tools = ",\n".join(tool.model_dump_json(by_alias=True, exclude_none=True) for tool in from_registry())
    return {
        "docs/reference.md": f"{INTRO}\n{shell}\n\n## Operations\n\n{entries}\n",
        "schema/tools.json": f"[\n{tools}\n]\n",
    }


if __name__ == "__main__":
    for path, text in generated().items():
        (Path(__file__).parents[1] / path).write_text(text, encoding="utf-8")
