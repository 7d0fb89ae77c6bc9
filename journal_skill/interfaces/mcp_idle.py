"""Using the pause after a write, while the agent thinks, for work that its next call would have to wait for."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import Any

from .. import operations
from ..journal import Journal

PAUSE = 0.005
"""Seconds. A program that sends call after call sends the next one sooner, and is not held up."""
CHECK = "check_trade"


class Idle:
    """What it works out is kept only until a page changes, like all that a call works out, so no answer differs."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._timer: asyncio.TimerHandle | None = None
        self._checked: dict[str, Any] | None = None
        """The last trade that was checked since there was such a pause."""

    @contextlib.contextmanager
    def ended_by(self, name: str, arguments: dict[str, Any]) -> Iterator[None]:
        """Around each call of a tool."""
        self._cancel()
        yield
        if name == CHECK:
            self._checked = arguments
        elif operations.find(name).writes:
            self._cancel()
            self._timer = asyncio.get_running_loop().call_later(PAUSE, self._begin)

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _begin(self) -> None:
        checked, self._checked = self._checked, None
        asyncio.get_running_loop().run_in_executor(None, self._prepare, checked)

    def _prepare(self, checked: dict[str, Any] | None) -> None:
        """Whoever checks one trade will check the next. Any check that states the same fields uses the same model
        of the edge, so asking again fits it to the new record."""
        with contextlib.suppress(Exception):  # the next call meets the same fault, and reports it
            self._journal.catch_up()
            if checked:
                self._journal.call(CHECK, **checked)
