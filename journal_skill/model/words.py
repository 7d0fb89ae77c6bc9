"""Free text as the words that search and recall compare."""

import re
from functools import lru_cache

from Stemmer import Stemmer

CJK = re.compile(r"([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff])")
WORD = re.compile(r"[^\W_]+")
FILLER = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be but by did do does for from had has have how i if in into is it its me my of "
        "or s so t that the their then there this to was we were what when which who why will with",
    )
)


def spaced(text: str) -> str:
    """Chinese, Japanese and Korean run their words together, so each character stands as a word."""
    return text if text.isascii() else CJK.sub(r" \1 ", text)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return str(Stemmer("english", 0).stemWord(word))  # a Stemmer cannot be shared between threads


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(spaced(text).casefold()) if word not in FILLER]


def shortened(text: str, most: int = 200) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
