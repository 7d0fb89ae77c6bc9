"""Two of a platform's reports of one period, which divide its fills so differently that they cannot be paired."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ....model.errors import JournalError
from ....model.imports.imported import LoggedItem, Origin, counted, file_name
from ....model.statement import Execution
from .draft import Draft, in_words

PLATFORMS = frozenset({"sierra", "ninjatrader", "topstepx", "tradovate", "ibkr"})
"""Each report of theirs has every fill of a closed trade."""
HALF_HOUR, ZONES_APART = 1800, 14 * 3600


def refuse_unpaired(draft: Draft, new: Sequence[LoggedItem], paired: set[str]) -> None:
    """`new` are the rows that repeat nothing, and `paired` the keys of the entries that other rows do repeat."""
    if not new or draft.treat_as == "new" or draft.synced or not draft.asks:
        return
    file = new[0].origin
    if _platform(file) not in PLATFORMS:
        return
    unpaired: dict[Hashable, list[tuple[Origin, Execution]]] = defaultdict(list)
    for entry in counted(draft.known()):
        if isinstance(entry.item, Execution) and entry.key not in paired and _is_other_report(entry.origin, file):
            unpaired[entry.item.symbol, entry.item.fill.side].append((entry.origin, entry.item))
    for item in (row.item for row in new if isinstance(row.item, Execution)):
        for other, twin in unpaired.get((item.symbol, item.fill.side), ()):
            if _is_same_order(item, twin, max(file.grain, other.grain, 1)):
                raise JournalError(
                    "ambiguous",
                    f"{file_name(other)} is another report of this period, and not all their fills can be paired, such "
                    f"as {in_words(item)}. They would count twice, so nothing was changed. Give each file its "
                    "timezone, or keep to one report: export the days after it, or undo its import. If these are "
                    'other trades, import again with treat_as="new".',
                    {"treat_as": None, "timezone": None},
                )


def _platform(file: Origin) -> str:
    return file.format.partition("-")[0]


def _is_other_report(other: Origin, file: Origin) -> bool:
    """A report that names no account is in one that has the platform's name."""
    if other.format == file.format or _platform(other) != _platform(file):
        return False
    return other.may_share_account(file) or any(o.folded_account.startswith("sierra chart") for o in (other, file))


def _is_same_order(one: Execution, other: Execution, grain: float) -> bool:
    """At one moment, or at one price and a whole time zone apart."""
    apart = abs((one.fill.time - other.fill.time).total_seconds())
    if apart < min(grain, 60):
        return True
    off_the_zone = abs(apart - HALF_HOUR * round(apart / HALF_HOUR))
    alike = abs(one.fill.price - other.fill.price) <= abs(one.fill.price) / 2000
    return alike and apart <= ZONES_APART and off_the_zone < min(grain, 60)
