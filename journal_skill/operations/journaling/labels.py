"""The words that trades are sorted by: tags, strategies, theses and the trader's own properties."""

from typing import TypedDict

from ...analytics.table.trades import Trades
from ...model.rules.playbook import BROKE
from ...model.theses.thesis import has_ended
from ...model.trade import PROPERTIES, PROSE
from ...model.trade_edits.edits import LAST_STOP
from ..context import Context
from ..registry import operation
from ..routine.playbooks import playbooks
from ..trades import find_thesis
from ..trades.arguments import FIELD_OF

MOST_OFFERED = 60
DESCRIBING = (
    *("strategy", "thesis", "agent", "confidence", "regime", "session"),
    *("atr_d1", "rsi", "bollinger_position", "volatility", "mae", "mfe"),
)
NO_LABELS = {*PROPERTIES, *PROSE, *FIELD_OF, "type", "fills", BROKE, LAST_STOP}.difference(DESCRIBING)


class InUse(TypedDict):
    tags: list[str]
    strategies: list[str]
    """With those that have a playbook and no trade yet."""
    properties: dict[str, list[str]]
    """The values of each. One that holds numbers has none."""
    theses: list[str]
    """The paths of those that are live."""


def is_label(name: str) -> bool:
    """Whether a property describes a trade, so that setting it changes none of its figures."""
    return name not in NO_LABELS and not name.startswith("_")


@operation(mcp=False)
def get_labels(ctx: Context) -> InUse:
    """The tags, strategies, properties and theses in use, the most used first, to offer while one types."""
    trades = ctx.everything()
    planned = [book.strategy for book in playbooks(ctx) if not book.is_for_all]
    theses = find_thesis.present(ctx.store.index)
    return {
        "tags": trades.labels("tags").most_used_items(MOST_OFFERED),
        "strategies": list(dict.fromkeys([*trades.strategy.most_used(MOST_OFFERED), *planned])),
        "properties": trades.memo("labels in use", lambda: _properties(trades)),
        "theses": sorted(path for path, properties in theses.items() if not has_ended(properties)),
    }


def _properties(trades: Trades) -> dict[str, list[str]]:
    worded = {name: trades.labels(name) for name in trades.text_fields() if is_label(name)}
    names = sorted(worded.keys() - {"strategy", "thesis"}, key=lambda name: (-worded[name].known.sum(), name))
    found = {name: worded[name].most_used_items(MOST_OFFERED) for name in names[:MOST_OFFERED]}
    return found | {name: [] for name in trades.number_fields() if is_label(name) and name not in worded}
