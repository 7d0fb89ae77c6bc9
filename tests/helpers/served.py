"""A journal served on a free loopback port, for the length of a test."""

import socket
import threading
from contextlib import contextmanager
from datetime import UTC, datetime

import httpx2
import uvicorn

from journal_skill.interfaces.web.app import create_app
from journal_skill.interfaces.web.uploads import ServedJournal

TOKEN = "a-token-for-tests"
BEARER = {"authorization": f"Bearer {TOKEN}"}


@contextmanager
def serving(root, clock=lambda: datetime.now(UTC), port=0, **options):
    """Gives its address."""
    with ServedJournal(root, clock=clock) as journal, socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(create_app(journal, TOKEN, **options), log_level="warning", ws="none"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            client(address).get("/")  # answered once it has started
            yield address
        finally:
            server.should_exit = True
            thread.join()


def client(address, headers=BEARER):
    return httpx2.Client(base_url=address, headers=headers, trust_env=False, timeout=60)
