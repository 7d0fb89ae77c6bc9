"""A trade in a few fields, as every reply shows one."""

from ..model.row import Row
from ..model.values import money
from .context import Context
from .registry import Reply

SHOWN = ("symbol", "direction", "strategy", "regime", "session", "agent", "entry_price", "exit_price", "rsi")


def summary(ctx: Context, row: Row, asked_symbol: str | None = None) -> Reply:
    reply: Reply = {"memory_id": row["id"], "path": row["_path"], "time": ctx.clock_text(row["_at"])}
    reply |= {name: row[name] for name in (*SHOWN, "bollinger_position") if name in row}
    if asked_symbol and row["symbol"].casefold() != asked_symbol.casefold():
        reply["other_symbol"] = True
    if "_won" not in row:
        reply |= {
            "status": "hold" if row["status"] == "hold" else "open",
            "time": ctx.clock_text(row["_began"]),
        }
    reply |= {"pnl": money(row.get("pnl")), "pnl_r": row.get("pnl_r"), "currency": row["currency"]}
    return reply | {name: row[f"_{name}"] for name in ("context", "reasoning", "reflection") if f"_{name}" in row}
