"""Standard input and output for the MCP library's transport.

Left to itself, it goes to a thread and back for each read, write and flush, which is a fifth of a quick call.
"""

import asyncio
import contextlib
import os
import threading

import anyio
from mcp.os.win32.utilities import rebind_std_handle_to_fd


class Requests(anyio.AsyncFile[str]):
    """Read by one thread that never waits for the server, so a client can always finish sending."""

    def __init__(self) -> None:
        with open(os.devnull, "rb") as nothing:
            super().__init__(open(_claim(0, nothing.fileno()), encoding="utf-8", errors="replace"))  # noqa: SIM115
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        threading.Thread(target=self._listen, args=[asyncio.get_running_loop()], daemon=True).start()

    async def readline(self) -> str:
        return await self._lines.get()

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        with contextlib.suppress(RuntimeError):  # the server has stopped
            try:
                for line in self.wrapped:
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)
            finally:
                loop.call_soon_threadsafe(self._lines.put_nowait, "")


class Replies(anyio.AsyncFile[str]):
    def __init__(self) -> None:
        super().__init__(open(_claim(1, 2), "w", encoding="utf-8", newline="\n"))  # noqa: SIM115

    async def write(self, text: str) -> int:
        return self.wrapped.write(text)

    async def flush(self) -> None:
        self.wrapped.flush()


def _claim(standard: int, stand_in: int) -> int:
    """A private copy of a standard stream. A library or a child that uses the stream then gets the stand-in."""
    private = os.dup(standard)
    os.dup2(stand_in, standard)
    rebind_std_handle_to_fd(standard)
    return private
