"""The plans, adjustments and playbooks that do not do what their pages seem to say."""

from dataclasses import replace

from ..context import Context
from ..routine.playbooks import notices, playbooks
from .adjustments import adjustments, why_it_cannot_fire
from .stored_rules import stored_plans, untestable


def rule_problems(ctx: Context) -> list[tuple[str, str, str]]:
    """The kind, path and message of each. A page whose frontmatter is broken is left to `Index.problems`."""
    ctx = replace(ctx, unreadable={})
    (active, expired), known, books = stored_plans(ctx, None), adjustments(ctx), playbooks(ctx)
    broken = ctx.store.index.problems()
    found = [("unreadable", path, why) for path, why in ctx.unreadable.items() if path not in broken]
    for end, path in expired:
        how = "To renew it, change expires. To let it go, set status: expired."
        found.append(("expired_plan", path, f"It expired on {end.astimezone(ctx.zone).date()}. {how}"))
    found += [("unclear_action", plan.path, plan.action.notice) for plan in active if plan.action.notice]
    found += [("untestable_rule", plan.path, why) for plan in active if (why := untestable(ctx, plan.tests))]
    found += [("untestable_rule", rule.path, why) for rule in known if (why := why_it_cannot_fire(ctx, rule))]
    found += [("untestable_rule", book.path, why) for book in books for why in notices([book])]
    return found
