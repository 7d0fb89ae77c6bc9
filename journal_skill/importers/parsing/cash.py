"""What a row of cash is, where a broker says so only in words."""

import re

from ...model.account import TransferKind

WORDS: tuple[tuple[re.Pattern[str], TransferKind], ...] = (
    (re.compile(r"(?<!no )(?<!incl )\b(fees?|commissions?)$"), "fee"),
    (re.compile(r"\b(deposits?|withdraw\w*|transfer|wire)\b"), "transfer"),
    (re.compile(r"withh[eo]ld|\b(tax|wht)\b"), "withholding"),
    (re.compile(r"\b(fees?|commissions?)\b"), "fee"),
    (re.compile(r"\b(dividends?|div)\b"), "dividend"),
    (re.compile(r"\binterest\b"), "interest"),
)
"""The first that is found counts: a wire's fee is a fee, and the tax on a dividend is no dividend."""


def kind_in(text: str) -> TransferKind | None:
    words = " ".join(re.findall(r"[a-z]+", text[:300].lower()))
    return next((kind for pattern, kind in WORDS if pattern.search(words)), None)
