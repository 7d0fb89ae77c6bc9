"""Which files have text to be derived, and that text."""

import hashlib
import posixpath
from dataclasses import dataclass
from typing import Literal

from ...model.names import STATEMENTS

Kind = Literal["pdf", "web", "message", "text"]
KINDS: dict[str, Kind] = {
    ".pdf": "pdf",
    ".htm": "web",
    ".html": "web",
    ".xhtml": "web",
    ".mht": "message",
    ".mhtml": "message",
    ".eml": "message",
    ".txt": "text",
    ".vtt": "text",
    ".srt": "text",
}
FIGURES_ONLY = (STATEMENTS, "raw/data/prices/")
LARGEST = 100 * 2**20
TOO_LARGE = f"It is over the limit of {LARGEST >> 20} MB for reading. File the part that matters."


def kind_of(path: str) -> Kind | None:
    return KINDS.get(posixpath.splitext(path)[1].lower())


def is_searched(path: str) -> bool:
    """Whether `search` reads the words of this file, which is not markdown."""
    return kind_of(path) is not None and not path.startswith(FIGURES_ONLY)


@dataclass(frozen=True)
class Source:
    kind: Kind
    content: bytes

    @property
    def digest(self) -> str:
        return f"{self.kind}:{hashlib.sha256(self.content).hexdigest()}"


@dataclass(frozen=True)
class Document:
    pages: list[str]
    """All but a PDF have one. There are none if it has no text that can be read."""
    problem: str | None = None
    """Why this is not all of its text, and what to do."""
    timed_out_after: float | None = None
    """Seconds. With more, it might be read."""

    @property
    def with_page_numbers(self) -> str:
        return "\n\n".join(f"[Page {number}]\n{text}" for number, text in enumerate(self.pages, 1))

    @property
    def without_text(self) -> list[int]:
        return [number for number, page in enumerate(self.pages, 1) if not page]
