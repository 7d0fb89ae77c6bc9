"""Telling a property that restates the outcome from one that was known at entry."""

import re

import numpy as np

from ..table import stats
from ..table.labels import Floats, Ints, Mask
from ..table.positions import Outcomes
from .significance import ranks

AFTERWARDS = re.compile(
    r"\b(outcomes?|results?|wins?|won|winner|loss(es)?|lost|loser|w l|p n? ?l|pn?l|profit(able)?|returns?|roi|gains?|"
    r"net|gross|reali[sz]ed|exit(ed)?|closed?|closing|mae|mfe|excursion|drawdown|run ?up|balance|equity|cumulative|"
    r"duration|held|hold(ing)?|pips|points|ticks|r|rr|commissions?|swap|fees?|funding|tax(es)?|proceeds)\b"
)
BEFOREHAND = re.compile(r"\b(prev(ious)?|prior|last|yesterday|planned|expected|target|earnings|entry)\b")
VERDICTS = re.compile(
    r"\b(w|l|be|tp|sl|so|win(s|ner)?|won|los(s|e|er|t)|profit|gain|break ?even|scratch|stop(ped)?|target|green|red)\b"
)
BEYOND_BELIEF = 80
"""With this many positions, nothing known at entry tells every win from every loss."""


def named_for_outcome(field: str) -> bool:
    words = _words(field)
    return bool(AFTERWARDS.search(words)) and not BEFOREHAND.search(words)


def is_verdict(value: str, won: Mask) -> bool:
    """A label such as Win, [sl] or stopped-out, on trades that went one way."""
    return bool(VERDICTS.search(_words(value))) and abs(float(won.mean()) - 0.5) >= 0.4


def labels_restate(codes: Ints, won: Mask) -> bool:
    codes, won = codes[codes >= 0], won[codes >= 0]
    counts, wins = np.bincount(codes), np.bincount(codes, won)
    common = counts >= 5
    total, fewer = counts[common].sum(), min(wins[common].sum(), (counts - wins)[common].sum())
    return bool(total >= BEYOND_BELIEF and np.minimum(wins, counts - wins)[common].sum() < 0.05 * fewer)


def numbers_restate(values: Floats, of: Outcomes) -> bool:
    """Whether they follow the result too closely, or part wins from losses, to have been known before."""
    known = ~np.isnan(values)
    order, won = ranks(values[known]), of.won[known]
    if len(order) < (BEYOND_BELIEF if len(np.unique(order)) <= 3 else BEYOND_BELIEF // 2):
        return False
    parted = min(won.sum(), (~won).sum()) >= 10 and abs(order[won].mean() - order[~won].mean()) > 0.48
    return bool(parted or abs(stats.correlation(order, ranks(of.r[known]))) > 0.85)


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.lower())
