"""Running git in the journal's own repository, and never in one that surrounds it."""

import contextlib
import os
import subprocess
from functools import cached_property
from typing import Any

from ..model.errors import JournalError

OPTIONS = (
    "core.fsync=added",
    "core.filesRefLockTimeout=1000",
    "core.quotePath=false",
    "core.safecrlf=false",
    "log.showSignature=false",
    "maintenance.auto=false",
)


class GitError(JournalError):
    def __init__(self, command: str, said: bytes) -> None:
        super().__init__("git", f"git {command} failed: {said.decode(errors='replace').strip()[:600]}")


class Git:
    def __init__(self, root: str) -> None:
        self.root = root
        self._pipes: dict[tuple[str, ...], Any] = {}

    @property
    def folder(self) -> str:
        """Where the repository is. In a worktree or a submodule, .git is a file that says so."""
        dot_git = os.path.join(self.root, ".git")
        if not os.path.isfile(dot_git):
            return dot_git
        with open(dot_git, encoding="utf-8") as pointer:
            return os.path.join(self.root, pointer.read().removeprefix("gitdir:").strip())

    def start(self, *arguments: str, **environment: str) -> Any:
        """A running git. It is in a session of its own, so that Ctrl-C cannot leave its locks behind."""
        fixed = {
            "GIT_DIR": self.folder,
            "GIT_WORK_TREE": self.root,
            "GIT_INDEX_FILE": os.path.join(self.folder, "index"),
            "GIT_LITERAL_PATHSPECS": "1",
            "GIT_TERMINAL_PROMPT": "0",
        }
        options = [word for option in OPTIONS for word in ("-c", option)]
        return self._command.execute(
            [self._command.GIT_PYTHON_GIT_EXECUTABLE, *options, *arguments],
            istream=subprocess.PIPE,
            as_process=True,
            env=fixed | environment,
            start_new_session=True,
        )

    def run(self, *arguments: str, stdin: bytes = b"", **environment: str) -> bytes:
        process = self.start(*arguments, **environment)
        output, said = process.communicate(stdin)
        if process.returncode:
            raise GitError(_verb(arguments), said)
        return bytes(output)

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
        pipes, self._pipes = self._pipes, {}
        for process in pipes.values():
            with contextlib.suppress(OSError, ValueError):
                process.communicate()

    @cached_property
    def _command(self) -> Any:
        try:
            from git.cmd import Git as Command
        except ImportError:
            raise JournalError("git", "git was not found. Install git 2.36 or later, on the PATH.") from None
        return Command(self.root)


def _verb(arguments: tuple[str, ...]) -> str:
    return next(word for word in arguments if not word.startswith("-") and "=" not in word)
