import socket

import pytest

from journal_skill import Journal


@pytest.fixture
def serve(monkeypatch):
    """Makes a mock the only address that can be looked up, and ends it after the test."""
    resolve, servers = socket.getaddrinfo, []

    def start(server):
        def only_the_mock(host, port, *more, **named):
            assert (host, port) == server.server_address
            return resolve(host, port, *more, **named)

        monkeypatch.setattr(socket, "getaddrinfo", only_the_mock)
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
        assert not server.broken


@pytest.fixture
def j(root):
    with Journal(root) as journal:
        yield journal
