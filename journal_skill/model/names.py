"""File names that are valid on every system and that Obsidian can link to."""

import hashlib
import re
import unicodedata

FORBIDDEN = re.compile(r'[#|^:\[\]*"\\/<>?\x00-\x1f\x7f]|%%')
RESERVED = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(\.|$)", re.IGNORECASE)
LONGEST_STEM = 60
STATEMENTS = "raw/statements/"


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFC", text).casefold()


def digest(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def safe_name(text: str) -> str:
    """`text` as a file name without its extension: EUR/USD gives EUR-USD, and CON gives _CON."""
    name = FORBIDDEN.sub("-", unicodedata.normalize("NFC", text))[:LONGEST_STEM].strip(" .-")
    return f"_{name}" if not name or RESERVED.match(name) else name


def ticker_path(symbol: str) -> str:
    return f"journal/tickers/{safe_name(symbol.upper())}.md"


def wikilink(path: str) -> str:
    return f"[[{path.removesuffix('.md')}]]"


def is_statement_link(link: str | None) -> bool:
    return (link or "").startswith(f"[[{STATEMENTS}")
