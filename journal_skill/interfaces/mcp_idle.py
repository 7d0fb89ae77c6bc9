"""Using the pauses after the start and after a write for work that the agent's next call would have to wait for."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from .. import operations

if TYPE_CHECKING:
    from ..journal import Journal

PAUSE = 0.005
"""Seconds. A program that sends call after call sends the next one sooner, and is not held up."""
CHECK = "check_trade"
EVERYDAY = ("journal_rules", "get_agent_state", CHECK, "remember_trade", "recall_memories", "search")


class Idle:
    """What it works out is kept only until a page changes, like all that a call works out, so no answer differs."""

    def __init__(self, opened: Callable[[], "Journal"]) -> None:
        self._opened = opened
        self._timer: asyncio.TimerHandle | None = None
        self._checked: dict[str, Any] | None = None
        """The last trade that was checked since there was such a pause."""

    def expect_calls(self) -> None:
        """Once a client has asked for the tools."""
        self._after_pause(_load_code)

    @contextlib.contextmanager
    def ended_by(self, name: str, arguments: dict[str, Any]) -> Iterator[None]:
        """Around each call of a tool."""
        self._cancel()
        yield
        if name == CHECK:
            self._checked = arguments
        elif operations.find(name).writes:
            journal = self._opened()
            self._after_pause(lambda: self._prepare(journal))

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _after_pause(self, work: Callable[[], None]) -> None:
        def attempt() -> None:
            with contextlib.suppress(Exception):  # the next call meets the same fault, and reports it
                work()

        self._cancel()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(PAUSE, loop.run_in_executor, None, attempt)

    def _prepare(self, journal: "Journal") -> None:
        """Whoever checks one trade will check the next. Any check that states the same fields uses the same model
        of the edge, so asking again fits it to the new record."""
        checked, self._checked = self._checked, None
        journal.catch_up()
        if checked:
            journal.call(CHECK, **checked)


def _load_code() -> None:
    """It touches no file of the journal."""
    for name in EVERYDAY:
        operations.find(name).schema()
