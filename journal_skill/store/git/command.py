"""Running git in the journal's own repository, and never in one that surrounds it."""

import contextlib
import os
import subprocess
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ...model.errors import JournalError

OLDEST = (2, 34)
MANY = 100
"""Paths. Above it, one git is started for them all."""
MOST_ANSWERS = 16
OPTIONS = (
    "core.filesRefLockTimeout=1000",
    "core.longpaths=true",
    "core.quotePath=false",
    "core.safecrlf=false",
    "log.showSignature=false",
    "maintenance.auto=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
)


class GitError(JournalError):
    def __init__(self, command: str, said: bytes) -> None:
        super().__init__("git", f"git {command} failed: {said.decode(errors='replace').strip()[:600]}")


class Git:
    def __init__(self, root: str) -> None:
        self.root = root
        self._pipes: dict[tuple[str, ...], Any] = {}
        self._answers: dict[tuple[tuple[str, ...], bytes], bytes] = {}

    @property
    def folder(self) -> str:
        """Where the repository is. In a worktree or a submodule, .git is a file that says so."""
        dot_git = os.path.join(self.root, ".git")
        if not os.path.isfile(dot_git):
            return dot_git
        with open(dot_git, encoding="utf-8") as pointer:
            return os.path.join(self.root, pointer.read().removeprefix("gitdir:").strip())

    @property
    def common(self) -> str:
        """Where the objects and the configuration are, which a worktree shares with others."""
        pointer = os.path.join(folder := self.folder, "commondir")
        if not os.path.isfile(pointer):
            return folder
        with open(pointer, encoding="utf-8") as file:
            return os.path.join(folder, file.read().strip())

    def start(self, *arguments: str, **environment: str) -> Any:
        """A running git. It is in a session of its own, so that Ctrl-C cannot leave its locks behind."""
        fixed = {
            "GIT_DIR": self.folder,
            "GIT_WORK_TREE": self.root,
            "GIT_INDEX_FILE": os.path.join(self.folder, "index"),
            "GIT_LITERAL_PATHSPECS": str(int("check-ignore" not in arguments)),  # which takes no patterns anyway
            "GIT_TERMINAL_PROMPT": "0",
        }
        durable = "core.fsync=added" if self._command.version_info >= (2, 36) else "core.fsyncObjectFiles=true"
        options = [word for option in (*OPTIONS, durable) for word in ("-c", option)]
        return self._command.execute(
            [self._command.GIT_PYTHON_GIT_EXECUTABLE, *options, *arguments],
            istream=subprocess.PIPE,
            as_process=True,
            env=fixed | environment,
            start_new_session=True,
        )

    def attempt(self, *arguments: str, stdin: bytes = b"", **environment: str) -> tuple[int, bytes, bytes]:
        """The exit status, the output and the complaints, for a command whose status is an answer."""
        process = self.start(*arguments, **environment)
        output, said = process.communicate(stdin)
        return process.returncode, output, said

    def run(self, *arguments: str, stdin: bytes = b"", **environment: str) -> bytes:
        status, output, said = self.attempt(*arguments, stdin=stdin, **environment)
        if status:
            raise GitError(_verb(arguments), said)
        return output

    def settled(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """For a question that names its commits by their ids, so that its answer can be kept."""
        if (question := (arguments, stdin)) not in self._answers:
            if len(self._answers) >= MOST_ANSWERS:
                self._answers.clear()
            self._answers[question] = self.run(*arguments, stdin=stdin)
        return self._answers[question]

    def text(self, *arguments: str, **environment: str) -> str:
        return self.run(*arguments, stdin=b"", **environment).decode(errors="replace").strip()

    def ask(self, command: tuple[str, ...], question: str, lines: int = 1) -> str:
        """The last line of the answer of a git that is kept running, which saves starting one each time."""
        if command not in self._pipes:
            self._pipes[command] = self.start(*command)
        process = self._pipes[command]
        try:
            with contextlib.suppress(OSError):  # it has died, and stderr says why
                process.stdin.write(f"{question}\n".encode())
                process.stdin.flush()
            answer = [process.stdout.readline() for _ in range(lines)][-1]
            if not answer:
                raise GitError(_verb(command), process.stderr.read())
        except BaseException:
            self.close()  # an answer that is left unread would be taken for the next one
            raise
        return str(answer.decode(errors="replace").strip())

    def about(self, command: tuple[str, ...], paths: Sequence[str]) -> list[str]:
        """The line that a command answers for each of these paths."""
        if len(paths) <= MANY:
            return [self.ask(command, f"./{path}") for path in paths]
        asked = "".join(f"./{path}\n" for path in paths).encode()
        _, output, said = self.attempt(*command, stdin=asked)
        if len(answers := output.decode(errors="replace").split("\n")[:-1]) != len(paths):
            raise GitError(_verb(command), said)
        return answers

    def read(self, name: str) -> tuple[str, bytes] | None:
        """The id and the content of an object such as HEAD or commit:path."""
        command = ("cat-file", "--batch")
        header = self.ask(command, name).split()
        if not header[-1].isdigit():
            return None
        try:
            return header[0], self._pipes[command].stdout.read(int(header[-1]) + 1)[:-1]
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        pipes, self._pipes, self._answers = self._pipes, {}, {}
        for process in pipes.values():
            for stream in (process.stdin, process.stdout, process.stderr):
                with contextlib.suppress(OSError):
                    stream.close()
            if os.name != "nt":  # a forked child may hold the pipe open, and git tidies up on this signal
                process.terminate()
        for process in pipes.values():
            process.proc.wait()

    @cached_property
    def _command(self) -> Any:
        needed = f"Install git {OLDEST[0]}.{OLDEST[1]} or later, on the PATH."
        try:
            from git.cmd import Git as Command
        except ImportError:
            raise JournalError("git", f"git was not found. {needed}") from None
        command = Command(self.root)
        if command.version_info < OLDEST:
            raise JournalError("git", f"git {'.'.join(map(str, command.version_info))} is too old. {needed}")
        return command


def _verb(arguments: tuple[str, ...]) -> str:
    return next(word for word in arguments if not word.startswith("-") and "=" not in word)
