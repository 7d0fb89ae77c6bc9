"""GET requests that wait out throttling and dropped connections, and whose errors hold no key."""

import hashlib
import hmac
import logging
import os
import time
from collections.abc import Callable, Mapping
from typing import Any, Self
from urllib.parse import quote_plus, urlencode

import httpx2
import orjson

from ..model.errors import JournalError, invalid

ATTEMPTS = 6
LONGEST_WAIT = 120
LOOPBACK = ("127.0.0.1", "::1", "localhost")

Query = Mapping[str, str | int]

logging.getLogger("httpx2").setLevel(logging.WARNING)  # at INFO it logs each URL, where a token may be


class Unavailable(JournalError):
    """A failure that passes. `wait` is how many seconds the broker asks to be left alone."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__("unavailable", message)
        self.wait = wait


def key(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not value:
        raise JournalError("no_key", f"{name} is not set. Put it in the environment, then sync again.")
    if not (value.isascii() and value.isprintable()):
        raise JournalError("no_key", f"{name} has a character that no key has. Copy it from the broker again.")
    return value


def key_mark(name: str) -> str:
    return hashlib.sha256(os.environ.get(name, "").strip().encode()).hexdigest()[:8]


def signature(secret: str, text: str) -> str:
    return hmac.new(secret.encode(), text.encode(), hashlib.sha256).hexdigest()


class Api:
    """One broker's server. A subclass says how requests are signed and how replies are read."""

    broker: str

    def __init__(self, variable: str, default: str, *secrets: str) -> None:
        try:
            url = httpx2.URL(os.environ.get(variable) or default)
        except httpx2.InvalidURL:
            url = httpx2.URL()
        if not url.host or not (url.scheme == "https" or (url.scheme == "http" and url.host in LOOPBACK)):
            raise invalid(f"{variable} must be an https address such as {default}, because keys are sent to it.")
        self._client = httpx2.Client(base_url=url, timeout=30, trust_env=url.host not in LOOPBACK)
        self._secrets = secrets
        self._ahead = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def now(self) -> int:
        """The time on the broker's clock, once that is set: a signature is refused if it is a second ahead."""
        return time.time_ns() // 1_000_000 + self._ahead

    def set_clock(self, now: int) -> None:
        self._ahead += now - self.now()

    def get(self, path: str, query: Query | None = None) -> Any:
        """With a query, even an empty one, the request is signed. Each attempt is signed afresh."""
        for attempt in range(ATTEMPTS):
            try:
                text, headers = ("", {}) if query is None else self.sign(urlencode(query))
                return self.read(self._client.get(f"{path}?{text}" if text else path, headers=headers))
            except httpx2.RequestError as error:
                failure = Unavailable(f"{self.broker} could not be reached ({type(error).__name__}).")
            except Unavailable as error:
                failure = error
            if failure.wait > LONGEST_WAIT or attempt == ATTEMPTS - 1:
                break
            time.sleep(max(failure.wait, 2**attempt))
        when = f"in {failure.wait:.0f} seconds" if failure.wait else "later"
        raise Unavailable(f"{self._hide(failure.message)} Sync again {when}; nothing is lost.", failure.wait)

    def sign(self, query: str) -> tuple[str, dict[str, str]]:
        """The query as it is sent, and the headers."""
        raise NotImplementedError

    def read(self, response: httpx2.Response) -> Any:
        return self.parse(response, orjson.loads)

    def parse(self, response: httpx2.Response, parser: Callable[[bytes], Any]) -> Any:
        status = response.status_code
        if status in (418, 429) or status >= 500:
            raise Unavailable(f"{self.broker} is busy (HTTP {status}).", self.asked_to_wait(response))
        if status != 200:
            raise self.refusal(f"HTTP {status} {response.text}")
        try:
            return parser(response.content)
        except (ValueError, SyntaxError):
            raise Unavailable(f"{self.broker} sent a reply that cannot be read.") from None

    def asked_to_wait(self, response: httpx2.Response) -> float:
        """In seconds, or 0 if the broker does not say."""
        wait = response.headers.get("Retry-After", "")
        return int(wait) if wait.isdecimal() else 0

    def refusal(self, why: str) -> JournalError:
        said = " ".join(self._hide(why).split())[:200]
        return JournalError(
            "refused", f"{self.broker} refused ({said}). Check that the key is current and may read this account."
        )

    def _hide(self, text: str) -> str:
        """A server may quote the request back."""
        for secret in self._secrets:
            text = text.replace(secret, "***").replace(quote_plus(secret), "***")
        return text
