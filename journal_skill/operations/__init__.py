"""The operations. A module is imported when one of its operations is first wanted."""

from difflib import get_close_matches
from importlib import import_module

from ..model.errors import JournalError
from .registry import REGISTERED, Operation

CATALOGUE = {
    "journal_init": "pages.start",
    "journal_rules": "pages.start",
    "get_settings": "pages.settings",
    "edit_settings": "pages.settings",
    "read_page": "pages.reading",
    "list_pages": "pages.finding",
    "search": "pages.finding",
    "render_page": "pages.rendering",
    "newest_pages": "pages.browsing",
    "search_marked": "pages.browsing",
    "open_page": "pages.editor",
    "merge_edits": "pages.editor",
    "save_page": "pages.editor",
    "restore_page": "pages.editor",
    "write_page": "pages.writing",
    "edit_page": "pages.writing",
    "attach_file": "pages.attaching",
    "attach_content": "pages.attaching",
    "log": "pages.writing",
    "delete_page": "pages.moving",
    "move_page": "pages.moving",
    "page_history": "pages.history",
    "undo": "pages.history",
    "get_revision": "pages.revision",
    "check_journal": "pages.check_journal",
    "store_trade_memory": "trades.remember_trade",
    "remember_trade": "trades.remember_trade",
    "edit_trades": "trades.edit_trades",
    "recall_similar_trades": "advice.recall",
    "recall_memories": "advice.recall",
    "get_strategy_performance": "reports.performance",
    "get_equity_curve": "reports.charts",
    "get_pnl_calendar": "reports.calendar",
    "get_r_distribution": "reports.charts",
    "get_breakdown": "reports.breakdown",
    "list_trades": "reports.list_trades",
    "browse_trades": "journaling.browse",
    "get_labels": "journaling.labels",
    "get_trade_sheet": "journaling.sheet",
    "revise_trades": "journaling.revise",
    "correct_trade": "journaling.revise",
    "add_to_trade": "journaling.revise",
    "attach_screenshots": "journaling.screenshots",
    "get_day": "journaling.day",
    "write_day": "journaling.day",
    "get_filters": "reports.selection",
    "get_trade_reflection": "trades.reflection",
    "import_trades": "imports.import_trades",
    "import_content": "imports.import_trades",
    "get_sheet_columns": "imports.sheet_columns",
    "import_prices": "prices.import_prices",
    "import_price_content": "prices.import_prices",
    "export_trades": "exports.export_trades",
    "export_content": "exports.export_trades",
    "record_transfer": "accounts.transfers",
    "set_account": "accounts.set_account",
    "get_candles": "prices.candles",
    "edit_account": "accounts.set_account",
    "list_accounts": "accounts.list_accounts",
    "list_price_needs": "prices.list_needs",
    "create_trading_plan": "advice.plans",
    "check_active_plans": "advice.plans",
    "list_plans": "advice.plans",
    "check_trade": "advice.check_trade",
    "get_check_fields": "advice.check_fields",
    "replay": "advice.replay",
    "what_if": "advice.what_if",
    "list_rule_facts": "advice.rule_facts",
    "forecast": "advice.forecast",
    "find_patterns": "reports.patterns",
    "get_behavioral_analysis": "reports.behavior",
    "get_habits": "reports.habits",
    "get_agent_state": "advice.state",
    "reflect": "reviews.reflect",
    "review_theses": "reviews.review_theses",
    "review_adjustments": "advice.adjustments",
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
