"""What every request must pass before anything is read or written."""

import hashlib
import hmac
import ipaddress
from collections.abc import Collection
from pathlib import Path

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...model.errors import JournalError
from ...store.store import LARGEST_FILE
from .replies import refusal

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
LARGEST_JSON = 32 * 2**20
LARGEST_FORM = LARGEST_FILE + 2**20
SIGNED_IN = "journal.signed_in"
"""In a request's scope: whether it comes from the browser that the trader signed in. With the token alone it is a
program's, and so is taken for an agent's."""
SIGNED_OUT = Path(__file__).with_name("static") / "signed-out.html"
SIGN_OUT = "/sign-out"
A_YEAR = 365 * 86400
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"x-dns-prefetch-control", b"off"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
]


class Guard:
    """Browsers send a host's cookies to all its ports, so the cookie opens only the dashboard's own code.
    The journal is reached with the token itself, which the dashboard keeps for its origin alone.

    `names` are the hosts that the server goes by besides loopback. With `any_address` it also goes by any
    IP address, which no other site can point here."""

    def __init__(self, app: ASGIApp, token: str, names: Collection[str], any_address: bool) -> None:
        self._app, self._token, self._any_address = app, token, any_address
        self._names = {*LOOPBACK, *(name.lower() for name in names)}
        self._pass = hmac.new(token.encode(), b"dashboard", hashlib.sha256).hexdigest()
        self._cookie = f"journal-{self._pass[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, added = HTTPConnection(scope), HEADERS
        scope[SIGNED_IN] = _same(request.cookies.get(self._cookie, ""), self._pass)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        try:
            self._check_site(request.headers)
            if scope["path"] == "/" and _same(request.query_params.get("token", ""), self._token):
                added = [*HEADERS, self._set_cookie(self._pass, A_YEAR)]
            elif scope["path"] == SIGN_OUT and scope["method"] == "POST":
                added = [*HEADERS, self._set_cookie("", 0)]
                return await Response(status_code=204)(scope, receive, send_guarded)
            else:
                self._check_token(request)
            receive = _limited(request.headers, receive)
        except JournalError as error:
            response: Response = refusal(error)
            if error.reason == "unauthorized" and scope["path"] == "/":
                response = HTMLResponse(SIGNED_OUT.read_bytes(), 401, {"www-authenticate": "Bearer"})
            return await response(scope, receive, send_guarded)
        await self._app(scope, receive, send_guarded)

    def _set_cookie(self, value: str, seconds: int) -> tuple[bytes, bytes]:
        """Lax, so that a link from another site opens the dashboard. Such a visit can read and change nothing."""
        return b"set-cookie", f"{self._cookie}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax".encode()

    def _check_site(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        name = name if port.isdigit() else host
        if name not in self._names and not (self._any_address and _is_address(name)):
            raise JournalError("forbidden", "This server does not go by that Host. If it should, use --allow-host.")
        if (origin := headers.get("origin")) is not None and origin.lower() not in (
            f"http://{host}",
            f"https://{host}",
        ):
            raise JournalError("forbidden", "Other sites may not call the journal. Use the link that serve printed.")

    def _check_token(self, request: HTTPConnection) -> None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(given.strip(), self._token):
            return
        path = request.scope["path"]
        if not ((path == "/" or path.startswith("/static/")) and request.scope[SIGNED_IN]):
            raise JournalError(
                "unauthorized",
                "The token is missing or wrong. Open the link that journal serve printed, "
                "or send its token as Authorization: Bearer <token>.",
            )


def is_form(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("multipart/form-data")


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True


def _limited(headers: Headers, receive: Receive) -> Receive:
    """Refuses by the stated length before reading, and by the real one while reading."""
    limit, taken = LARGEST_FORM if is_form(headers) else LARGEST_JSON, 0

    def check(length: int) -> None:
        if length > limit:
            raise JournalError(
                "too_large",
                f"A request holds at most {LARGEST_JSON >> 20} MB of JSON, or a file of {LARGEST_FILE >> 20} MB "
                "as multipart/form-data. Split it.",
            )

    async def counted() -> Message:
        nonlocal taken
        message = await receive()
        check(taken := taken + len(message.get("body", b"")))
        return message

    check(int(headers.get("content-length", 0)))
    return counted
