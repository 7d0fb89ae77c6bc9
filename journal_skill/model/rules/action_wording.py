"""Whether an action's wording means skip, reduce or remind. Only a whole phrase is taken to skip or reduce."""

import re
from typing import NamedTuple

FILLER = re.compile(
    r"\b(a|an|the|this|that|these|my|your|any|all|new|more|further|next|please|just|now|completely|entirely)\b"
    r"(?! stop\b(?<!please stop)(?<!just stop))"  # a new stop is an order
)
FOR_A_WHILE = re.compile(r"( for| until)?( rest of)? (today|day|tomorrow|week)$|( for| until| for rest of)( session)?$")
TRADES = (
    r"(trad(e|es|ing)|entry|entries|entering|positions?|orders?|setups?|signals?|strateg(y|ies)|symbols?|session|it)"
)
TAKE = r"(take|taking|open|opening|enter|entering|place|placing)"
SIZE = r"((position|trade|lot|order) )?(sizes?|sizing)|lots?|risk|exposure|quantity|contracts|shares|stake"

SKIPS = re.compile(
    rf"(skip|stop|avoid|pause|halt|disable|block|suspend|cease|quit|pass|pass on)(( {TAKE})? {TRADES})?"
    rf"|(no|reject|refuse|forbid|ban|prohibit|refrain from|abstain from)( {TAKE})? {TRADES}"
    rf"|(do not|dont|never) (trade|enter|{TAKE} {TRADES})|take no {TRADES}"
    rf"|(sit|stay|keep) out( (of )?(market|{TRADES}))?|sit (it|one) out|sit on hands"
    r"|(stand|step) aside|stand down|(stay|walk) away|stay (flat|in cash|on sidelines)"
    r"|done( trading)?|call it|abstain|no go|lock ?out|trading (halt|pause|ban)"
)
REDUCES = re.compile(
    rf"(reduced?|decrease|halve|half)( ({SIZE}|positions?))?( (by|in|to) half)?"
    rf"|(cut|lower|trim|shrink|smaller|small|less|fewer|scale down|scale back) ({SIZE})( (by|in|to) half)?"
    rf"|(trade|go|use|risk|enter)( at| with)? (smaller|small|less|lighter|light|half|reduced)( ({SIZE}))?"
    r"|(smaller|small) (positions?|trades?)|(size|scale) (down|back)|down ?size|size reduction"
)
QUARTERS = re.compile(rf"((trade|go|use)( at)? )?quarter ({SIZE})")

REMINDS = re.compile(r"(remind|reminder|alert|notify|note|warn|warning)\b(?!.*\b(and|then)\b)")
LIMITS_NOTHING = re.compile(
    r"\b(stop (loss\w*|out|orders?|limit|(to|at) (break ?even|be|entry|cost))"
    r"|(move|trail|trailing|tighten|tight|tighter|raise|lower|widen|wider|set|place|use|adjust|check|review|hard"
    r"|break ?even|new|buy|sell)( a| the| my| your)? stops?( loss)?"
    r"|no (actions?|changes?|op)|limit (orders?|buy|sell)|(buy|sell) limit|cut (loss|losses|losers?)"
    r"|(sell|close|exit) (half|third|quarter)|take (half|third|quarter) (off|profits?)|break even)\b"
)
"""Phrases about orders and open trades, which borrow the words below."""
MIGHT_SKIP = re.compile(
    r"\b(skip\w*|stop\w*|avoid\w*|paus\w+|halt\w*|disabl\w+|block\w*|suspend\w*|cease|quit|pass|reject|refuse|forbid\w*"
    r"|ban|prohibit\w*|refrain|abstain|no|not|dont|never|only|wait|sit|aside|away|sidelines?|flat|break|cool\w*"
    r"|lock ?out|freeze|hold off|(stay|keep) out|stand down|(day|time) off|time ?out|paper|shut\w*|notrade"
    r"|deny|veto|cancel (trade|entry)|(log|switch|turn) off|lock (account|platform))\b"
)
MIGHT_REDUCE = re.compile(
    r"\b(reduc\w+|decreas\w+|halve|half|quarter|third|cut|lower|trim|shrink|small\w*|less|fewer|light\w*|tiny|limit"
    r"|cap|max|maximum|min|minimum|minimi[sz]e|restrict|de ?risk|down ?size|(size|scale|slow|dial) (down|back)"
    r"|micros?|(adjust|change|set|scale|fixed) (position |lot )?(size|risk))\b"
)
NAMES_SIZE = re.compile(rf"\b({SIZE})\b")
NAMES_A_PRICE = re.compile(r"\b(stops?|targets?|profits?|sell|close|exit)\b")


class Wording(NamedTuple):
    factor: float | None
    """The share of the size that the words leave by themselves. None where they are not clear."""
    takes_factor: bool
    """Whether a `factor` beside them can only be a share of the size."""


def read_wording(text: str) -> Wording:
    phrase = _phrase(text)
    if SKIPS.fullmatch(phrase):
        return Wording(0.0, takes_factor=False)
    if REDUCES.fullmatch(phrase):
        return Wording(0.5, takes_factor=True)
    if QUARTERS.fullmatch(phrase):
        return Wording(0.25, takes_factor=True)
    rest = "" if REMINDS.match(phrase) else LIMITS_NOTHING.sub("", phrase)
    if MIGHT_SKIP.search(rest):
        return Wording(None, takes_factor=False)
    about_a_price = bool(NAMES_A_PRICE.search(phrase))
    if MIGHT_REDUCE.search(rest):
        return Wording(None, takes_factor=bool(NAMES_SIZE.search(phrase)) and not about_a_price)
    return Wording(1.0, takes_factor=not about_a_price)


def _phrase(text: str) -> str:
    """`Don't trade for the rest of the day` and `dontTrade` are both `dont trade`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", re.sub(r"['\u2019]", "", text)).lower()
    words = " ".join(FILLER.sub("", spaced.replace("don t ", "dont ")).split())
    return FOR_A_WHILE.sub("", words)
