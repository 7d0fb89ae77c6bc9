"""What breaking each rule came to."""

from collections.abc import Sequence

import numpy as np

from ...model.rules.playbook import Playbook
from ..performance.groups import MOST_GROUPS, UNSET, Grouping
from ..performance.results import Part, Results
from ..table.record import Record
from .judging import KEPT, judged


def by_rule_broken(results: Results, playbooks: Sequence[Playbook], whole: Record, most: int = MOST_GROUPS) -> Grouping:
    """The costliest first, then the trades that broke any and those that kept all. One that broke several counts in
    each. Cost is in the journal's currency, without amounts that have no rate."""

    def made(group: tuple[str, Part]) -> float:
        return float(np.nansum(results.converted.values[group[1].exits]))

    found = judged(results.trades, playbooks, whole)
    rules = sorted(((text, results.part(mask)) for text, mask in found.broken.items()), key=made)
    overall = [
        (name, results.part(mask))
        for name, mask in found.overall().items()
        if mask.any() or (name == KEPT and found.covered.any())
    ]
    rest = [(UNSET, results.part(mask))] if (mask := ~found.covered & ~found.broke_any).any() else []
    return Grouping([*rules[:most], *overall, *rest], len(rules) + len(overall))
