"""Findings: groups of trades that differ from the rest, after allowing for how many groups were tried."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...model.rules.condition import Where
from ..facts import meeting
from ..table.labels import Floats, Mask
from ..table.positions import outcomes, positions
from ..table.trades import Trades
from .candidates import CHOSEN, Candidate, Family, search
from .significance import Contrast, Difference, tail

LEAST_TRADES = 10
FALSE_ALARMS = 0.06
"""A bound on the share of records with no pattern that get a finding."""
TIER_SHARES = (0.65, 0.25, 0.1)
LEAK_SHARE = 0.75
"""Of a group's allowance, for its being worse: wrongly dropping a setup costs less than wrongly trusting one."""
ON_ITS_OWN = 0.002
MOST_FINDINGS, MOST_WEIGHED, MOST_OF_ONE = 12, 60, 5


class Finding(NamedTuple):
    where: Where
    members: Mask
    """Of positions, as is `others`, which they were compared with."""
    others: Mask
    effect: float
    p: float
    """Corrected for the number of groups tried."""


class Patterns(NamedTuple):
    findings: list[Finding]
    """Leaks first."""
    tried: int
    left_out: list[str]


class _Lead(NamedTuple):
    p: float
    family: int
    candidate: Candidate
    difference: Difference


def patterns(closed: Trades) -> Patterns:
    return closed.memo("patterns", lambda: _patterns(closed))


def _patterns(closed: Trades) -> Patterns:
    if len(closed) < LEAST_TRADES:
        return Patterns([], 0, [])
    of, first = outcomes(closed), closed[positions(closed).first]
    families, left_out = search(first, of)
    leads = sorted(_leads(families, closed), key=lambda lead: (families[lead.family].tier, lead.p))
    stated: list[tuple[int, Finding]] = []
    for p, number, candidate, difference in leads[:MOST_WEIGHED]:
        among = families[number].among
        among = np.arange(len(of.r)) if among is None else among
        members, others = np.zeros((2, len(of.r)), bool)
        members[among[candidate.members]] = others[among] = True
        others &= ~members
        # Values of one property are each stated. Anything else must add to what is stated already.
        known = [f.members[among] for n, f in stated if n != number or (f.members & members).any()]
        bar = ON_ITS_OWN
        if families[number].tier == 2:  # and a pair must add to its two parts
            if p and any(condition.field not in CHOSEN for condition in candidate.where):
                bar = min(bar, FALSE_ALARMS * difference.p / p)  # by as much as a finding needs, for such are many
            known += [meeting(first, (condition,))[among] for condition in candidate.where]
        if _adds(members[among], known, difference, bar):
            stated.append((number, Finding(candidate.where, members, others, difference.effect, p)))
            if candidate.opposite:
                stated.append((number, Finding(candidate.opposite, others, members, -difference.effect, p)))
    strongest = sorted((f for _, f in stated), key=lambda f: -abs(f.effect) * np.sqrt(f.members.sum()))
    findings = sorted(strongest[:MOST_FINDINGS], key=lambda finding: finding.effect > 0)
    return Patterns(findings, sum(len(family.candidates) for family in families), left_out)


def _leads(families: list[Family], closed: Trades) -> Iterator[_Lead]:
    """Bonferroni's correction, with the allowance shared by tier, then by property, then by value."""
    tiers, whole = Counter(family.tier for family in families), Contrast(outcomes(closed))
    for number, (tier, candidates, among) in enumerate(families):
        contrast = whole if among is None else Contrast(outcomes(closed), among)
        share = TIER_SHARES[tier] / sum(TIER_SHARES[used] for used in tiers) / tiers[tier] / len(candidates)
        passed = []
        for candidate in candidates:
            if difference := contrast.of(candidate.members):
                side = 0.5 if candidate.opposite else LEAK_SHARE if difference.effect < 0 else 1 - LEAK_SHARE
                if (p := difference.p / (share * side)) <= FALSE_ALARMS:
                    passed.append(_Lead(p, number, candidate, difference))
        yield from sorted(passed, key=lambda lead: lead.p)[:MOST_OF_ONE]


def _adds(members: Mask, known: list[Mask], difference: Difference, bar: float) -> bool:
    """Whether the difference stands once the known groups are regressed out."""
    if not known:
        return True
    basis = np.array([np.ones(len(members)), *known], float)
    both = np.array([members, difference.scores], float)
    rest: Floats = both - np.linalg.lstsq(basis @ basis.T, basis @ both.T, rcond=None)[0].T @ basis
    own, scores = rest
    if min(own @ own, scores @ scores) < 1e-6:
        return False
    z = own @ scores * np.sqrt((len(members) - len(basis)) / (own @ own) / (scores @ scores))
    return tail(z * np.sign(difference.effect)) < bar
