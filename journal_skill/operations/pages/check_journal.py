"""What is wrong with the journal."""

from collections import Counter
from typing import Annotated, NotRequired, TypedDict

from ...store import checks
from ...store.index import trade_queries
from ..accounts.problems import account_problems
from ..advice.rule_problems import rule_problems
from ..arguments import Limit, Offset
from ..context import Context
from ..registry import operation


class Problem(TypedDict):
    kind: str
    path: str
    message: str


class Checkup(TypedDict):
    problems: list[Problem]
    counts: dict[str, int]
    next_offset: NotRequired[int]


@operation()
def check_journal(
    ctx: Context, kind: Annotated[str | None, "Only this kind"] = None, limit: Limit = 50, offset: Offset = 0
) -> Checkup:
    """Find unreadable pages, duplicate or contradictory trades, changed or uncited sources, conflicts,
    expired options, broken rules, dead links, orphans, and theses older than their newest source."""
    every = [*map(checks.Problem._make, rule_problems(ctx)), *account_problems(ctx), *_expired_options(ctx)]
    every += checks.problems(ctx.store)
    every.sort(key=lambda problem: problem.kind == "expired_plan")  # the least grave
    found = [problem for problem in every if kind in (None, problem.kind)]
    reply: Checkup = {
        "problems": [{"kind": p.kind, "path": p.path, "message": p.message} for p in found[offset : offset + limit]],
        "counts": Counter(problem.kind for problem in found),
    }
    if offset + limit < len(found):
        reply["next_offset"] = offset + limit
    return reply


def _expired_options(ctx: Context) -> list[checks.Problem]:
    what = "and has no closing row. Import the statement, record its exit, or close it at zero with edit_trades."
    rows = trade_queries.expired_options(ctx.store.index, ctx.now.timestamp())
    return [checks.Problem("expired", row.path, f"It expired on {row.instrument.expiry}, {what}") for row in rows]
