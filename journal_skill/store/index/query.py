"""What people type, as an FTS5 query. Whatever is not well-formed syntax is taken as plain words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...model.errors import invalid
from ...model.words import FILLER, WORD, spaced
from .sought import Sought

TOKEN = re.compile(r'"[^"]*"\*?|[()]|[^\s()"]+')
CURLY_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»＂", '"'))
OPERATORS = {"AND", "OR", "NOT"}
MOST_TERMS = 100
DEEPEST = 8


class Query(NamedTuple):
    match: str
    spelled: list[re.Pattern[str]]
    """What a page must hold to the letter, because stemming cannot tell: ONS is not "on"."""
    sought: Sought
    """Finds the place for a snippet."""
    any_term: str
    """Finds the place in a document whose words are on different pages."""
    loose: bool = False


def readings(text: str) -> Iterator[Query]:
    """The query as it stands; then, for plain words such as a question, any of those that carry meaning."""
    tokens = _tokens(text := text.translate(CURLY_QUOTES))
    boolean = bool(OPERATORS & set(tokens)) and _well_formed(tokens)
    terms = [t for t in tokens if t not in "()" and not (boolean and t in OPERATORS)]
    if not terms:
        return
    sought, any_term = Sought(terms), " OR ".join(map(_phrase, terms))
    if boolean:
        yield Query(_joined(tokens), [], sought, any_term)
        return
    yield Query(" AND ".join(map(_phrase, terms)), list(filter(None, map(_spelling, terms))), sought, any_term)
    plain_words = len(terms) > 1 and not re.search(r'"|\w\*', text)
    if plain_words and (meant := list(filter(_carries_meaning, terms))):
        yield Query(" OR ".join(map(_phrase, meant)), [], sought, any_term, loose=True)


def sought_by(text: str) -> Sought | None:
    return next((query.sought for query in readings(text)), None)


def _tokens(text: str) -> list[str]:
    tokens = [t for t in TOKEN.findall(text.replace("AND NOT ", "NOT ")) if t in "()" or WORD.search(t)]
    if len(tokens) > MOST_TERMS or len(text) > 2000:
        raise invalid(f"The query is too long. Use at most {MOST_TERMS} words and 2,000 characters.")
    return tokens


def _carries_meaning(term: str) -> bool:
    return term.isupper() or term.lower().strip("?.,!") not in FILLER


def _phrase(term: str) -> str:
    words = " ".join(WORD.findall(spaced(term)))
    if not term.endswith("*"):
        return f'"{words}"'
    # The index holds stems, and a prefix may run past the stem: runni* must find "running" under "run".
    shorter = [words[:end] for end in range(max(3, len(words) - 5), len(words)) if words.isalpha()]
    return "(" + " OR ".join([f'"{words}"*', *(f'"{stem}"' for stem in shorter)]) + ")"


def _spelling(term: str) -> re.Pattern[str] | None:
    if re.fullmatch(r"[A-Za-z]+\*", term):
        return re.compile(rf"(?<![^\W_]){term[:-1]}", re.IGNORECASE)
    if re.fullmatch(r"[A-Za-z][+-]", term):  # a grade
        return re.compile(rf"(?<![^\W_]){re.escape(term)}(?![^\W_])", re.IGNORECASE)
    if re.fullmatch(r"\$?[A-Z]{2,4}S", term):
        return re.compile(rf"(?<![^\W_]){term.lstrip('$')}(?![^\W_])", re.IGNORECASE)
    return None


def _well_formed(tokens: list[str]) -> bool:
    depth, after_term = 0, False
    for token in tokens:
        if (token in OPERATORS or token == ")") and not after_term:
            return False
        depth += (token == "(") - (token == ")")
        if not 0 <= depth <= DEEPEST:
            return False
        after_term = token not in OPERATORS and token != "("
    return after_term and depth == 0


def _joined(tokens: list[str]) -> str:
    parts, after_term = [], False
    for token in tokens:
        syntax = token in OPERATORS or token in "()"
        if after_term and (token == "(" or not syntax):
            parts.append("AND")
        parts.append(token if syntax else _phrase(token))
        after_term = token == ")" or not syntax
    return " ".join(parts)
