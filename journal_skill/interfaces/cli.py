"""The `journal` command. Only the command that is asked for is imported."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import orjson

from .. import operations
from ..model.errors import JournalError, invalid
from ..operations.registry import Operation
from ..store.paths import default_root
from . import faults, terminal

if TYPE_CHECKING:
    from ..journal import Journal

COMMANDS = {
    "demo": "Build a journal of simulated trades in a new folder, and show what it knows.",
    "sync": "Fetch new fills from a broker, once or every minute.",
    "mcp": "Serve the journal to Claude and other agents, over MCP on stdio.",
    "serve": "Serve the dashboard, REST and MCP over HTTP, on this machine.",
    "setup": "Connect Claude Code, Claude Desktop, Cursor or OpenClaw to this journal.",
    "share": "Keep one journal on many machines: commit, merge with a git remote, and push.",
    "remove-source": "Delete a source that was filed by mistake, and say what history and remotes still hold.",
}
"""What the shell has besides the operations. Each is a module in `commands`, with
`configure(parser)` and `run(options, journal)`, which may return a reply to show. `mcp` has `run(root)`."""


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise invalid(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None, *, when_loaded: Callable[[], None] = lambda: None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its threads are slow to start
    shared = Parser(add_help=False, prog="journal")
    shared.add_argument("--root", help="the journal's folder (default: JOURNAL_ROOT, or ~/TradingJournal/NAME)")
    shared.add_argument("--name", help="which journal under ~/TradingJournal (default: default)")
    shared.add_argument("--json", action="store_true", help="print the reply as JSON")
    as_json = False
    try:
        options, words = shared.parse_known_args(argv)
        as_json = options.json
        if not words or words[0] in ("-h", "--help", "help"):
            print(_overview(shared))
            return 0
        run = _command(words[0], words[1:], options)
        when_loaded()
        reply = run(Path(options.root or default_root(options.name)))
        if reply is not None and as_json:
            sys.stdout.buffer.write(orjson.dumps(reply, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
        elif reply is not None:
            terminal.show(words[0].replace("-", "_"), reply)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except Exception as raised:
        error = raised if isinstance(raised, JournalError) else faults.internal(raised)
        print(terminal.inert(error.message), file=sys.stderr)
        if as_json:
            print(orjson.dumps(error.reply()).decode())
        return 1
    return 0


def _command(name: str, words: list[str], options: argparse.Namespace) -> Callable[[Path], Any]:
    if name in COMMANDS:
        module = import_module(f".commands.{name.replace('-', '_')}", __package__)
        parser = Parser(prog=f"journal {name}", description=COMMANDS[name])
        module.configure(parser)
        parser.parse_args(words, options)
        return module.run if name == "mcp" else _in_journal(lambda journal: module.run(options, journal))
    operation = operations.find(name.replace("-", "_"))
    given = vars(_parser(operation).parse_args(words))
    return _in_journal(lambda journal: journal.call(operation.name, **given), one_call=True)


def _in_journal(work: Callable[["Journal"], Any], *, one_call: bool = False) -> Callable[[Path], Any]:
    from ..journal import Journal

    def run(root: Path) -> Any:
        with terminal.progress_bar() as progress, Journal(root, progress=progress, one_call=one_call) as journal:
            return work(journal)

    return run


def _parser(operation: Operation) -> Parser:
    """Required arguments go by position, and so may the first of an operation that requires none."""
    parser = Parser(
        prog=f"journal {operation.name.replace('_', '-')}",
        description=operation.description,
        argument_default=argparse.SUPPRESS,
    )
    schemas, parameters = operation.schema()["properties"], list(operation.parameters.values())
    for parameter in parameters:
        kind, flag = schemas[parameter.name].get("type"), f"--{parameter.name.replace('_', '-')}"
        default = "" if parameter.default in (None, ..., False) else f" (default: {parameter.default})"
        settings: dict[str, Any] = {"help": (parameter.description + default).replace("%", "%%")}
        if kind == "boolean":
            settings |= {"action": "store_true"}
        elif kind in ("object", "array"):
            settings |= {"type": _json_or_list}
        elif parameter.name in ("content", "message", "new"):
            settings |= {"type": _text_or_stdin, "help": f"{settings['help']}; - reads standard input"}
        parser.add_argument(parameter.name if parameter.required else flag, **settings)
    if parameters and parameters[0].name in ("symbol", "path", "period", "id") and not parameters[0].required:
        parser.add_argument(parameters[0].name, nargs="?", help=f"the same as --{parameters[0].name}")
    return parser


def _json_or_list(text: str) -> Any:
    if not text.lstrip().startswith(("{", "[")):
        return [item.strip() for item in text.split(",")]
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise argparse.ArgumentTypeError(f"not JSON ({error})") from None


def _text_or_stdin(text: str) -> str:
    return sys.stdin.buffer.read().decode() if text == "-" else text


def _overview(shared: Parser) -> str:
    described = {op.name.replace("_", "-"): op.description for op in operations.every()} | COMMANDS
    lines = [f"  {name:26}{text.partition('. ')[0].rstrip('.')}" for name, text in described.items()]
    usage = shared.format_help().replace("[--json]", "[--json] COMMAND ...", 1)
    return "\n".join([usage, "commands (each takes --help):", *lines])
