"""Long work reported to the MCP client that asked for it."""

import asyncio
import time
from contextvars import ContextVar

from mcp.server.session import ServerSession

INTERVAL = 0.2


class Reporter:
    """One request's progress. MCP wants a figure that only rises, so each stage counts on from the last."""

    def __init__(self, session: ServerSession) -> None:
        self._session, self._loop = session, asyncio.get_running_loop()
        self._stage, self._before, self._total = "", 0, 0
        self._sent, self._due = -1, 0.0

    def report(self, what: str, done: int, total: int) -> None:
        """Called from the operation's thread, which a slow or departed client must not hold up."""
        if what != self._stage:
            self._stage, self._before, self._due = what, self._total, 0.0
        self._total = self._before + total
        if self._before + done > self._sent and (now := time.monotonic()) >= self._due:
            self._sent, self._due = self._before + done, now + INTERVAL
            asyncio.run_coroutine_threadsafe(self._session.report_progress(self._sent, self._total, what), self._loop)


REPORTER: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


def report(what: str, done: int, total: int) -> None:
    """The `progress` of a `Journal` that is served over MCP."""
    if reporter := REPORTER.get():
        reporter.report(what, done, total)
