"""The operations. A module is imported when one of its operations is first wanted."""

from difflib import get_close_matches
from importlib import import_module

from ..model.errors import JournalError
from .registry import REGISTERED, Operation

CATALOGUE = {
    "journal_init": "start",
    "journal_rules": "start",
    "read_page": "reading",
    "list_pages": "reading",
    "search": "reading",
    "render_page": "rendering",
    "write_page": "writing",
    "edit_page": "writing",
    "attach_file": "attaching",
    "attach_content": "attaching",
    "log": "writing",
    "delete_page": "moving",
    "move_page": "moving",
    "page_history": "history",
    "undo": "history",
    "check_journal": "checking",
    "store_trade_memory": "recording",
    "remember_trade": "recording",
    "recall_similar_trades": "recall",
    "recall_memories": "recall",
    "get_strategy_performance": "performance",
    "get_equity_curve": "charts",
    "get_pnl_calendar": "charts",
    "get_r_distribution": "charts",
    "get_breakdown": "breakdown",
    "list_trades": "trade_list",
    "get_filters": "selection",
    "get_trade_reflection": "reflection",
    "import_trades": "importing",
    "import_content": "importing",
    "record_transfer": "transfers",
    "create_trading_plan": "plans",
    "check_active_plans": "plans",
    "check_trade": "pretrade",
    "replay": "replay",
    "find_patterns": "patterns",
    "get_behavioral_analysis": "behavior",
    "get_agent_state": "state",
    "reflect": "reviews",
    "review_adjustments": "adjustments",
}
"""Each operation's module."""


def find(name: str) -> Operation:
    if name not in CATALOGUE:
        close = get_close_matches(name, CATALOGUE, 1)
        hint = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(CATALOGUE)}."
        raise JournalError("unknown_operation", f"There is no operation {name[:60]!r}. {hint}")
    if name not in REGISTERED:
        import_module(f".{CATALOGUE[name]}", __name__)
    return REGISTERED[name]


def every() -> list[Operation]:
    return [find(name) for name in CATALOGUE]
