"""journal serve"""

import contextlib
import ipaddress
import socket
import threading
from argparse import ArgumentParser, Namespace
from urllib.parse import quote

import uvicorn

from ...journal import Journal
from ...model.errors import JournalError, invalid
from .. import mcp_progress
from ..web.app import create_app
from ..web.token import load_token
from ..web.uploads import ServedJournal


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8765, help="0 takes a free one (default: 8765)")
    parser.add_argument(
        "--host", default="127.0.0.1", help="where to listen; 0.0.0.0 in a container (default: loopback)"
    )
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name by which clients reach this server"
    )


def run(options: Namespace, journal: Journal) -> None:
    try:
        token = load_token()
    except OSError as error:
        raise JournalError("io", f"The token cannot be stored ({error}). Set JOURNAL_TOKEN.") from None
    served = ServedJournal(journal.root, progress=mcp_progress.report)
    with served, _listening(options.host, options.port) as listener:
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        host = (
            "127.0.0.1" if bound == "0.0.0.0" else "[::1]" if bound == "::" else f"[{bound}]" if ":" in bound else bound
        )
        app = create_app(served, token, [host, options.host, *options.allow_host], not address.is_loopback)
        print(f"Serving {served.root}. This link signs your browser in:")
        print(f"http://{host}:{port}/?token={quote(token, safe='')}")
        print("REST is at /api/<operation> and MCP at /mcp, with that token as Bearer. Ctrl+C stops.", flush=True)
        # No access log: the link holds the token.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, ws="none", proxy_headers=False, server_header=False
        )
        threading.Thread(target=_warm, args=[served], daemon=True).start()
        uvicorn.Server(config).run([listener])


def _warm(journal: Journal) -> None:
    """Load the trades while the user opens the link. Whatever is wrong, the first request will say."""
    with contextlib.suppress(JournalError):
        journal.call("get_filters")


def _listening(host: str, port: int) -> socket.socket:
    if not host or not 0 <= port <= 65535:
        raise invalid("Give --host an address, and --port a number from 0 to 65535.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise JournalError("io", f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own
    return listener
