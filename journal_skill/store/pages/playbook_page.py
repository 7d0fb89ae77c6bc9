"""A playbook as a page. Its `rules` are the playbook; its body is the trader's own."""

from collections.abc import Mapping

from ...model.errors import invalid
from ...model.rules.playbook import InUse, Playbook, read_rule, rule_key
from ...model.values import Value

FOLDER, TYPE = "journal/playbooks/", "playbook"
MOST_RULES, LONGEST_RULE = 30, 300


def is_playbook(properties: Mapping[str, Value], path: str) -> bool:
    kind = str(properties.get("type") or "").lower()
    return path.startswith("journal/") and (kind == TYPE or (path.startswith(FOLDER) and "rules" in properties))


def read(properties: Mapping[str, Value], path: str, in_use: InUse) -> Playbook:
    """Without a `strategy`, it is of the one that the page is named for."""
    strategy, rules = properties.get("strategy"), properties.get("rules") or []
    if isinstance(strategy, list) and strategy:
        raise invalid("strategy is a list. Name one strategy, or write `strategy: all`.")
    lines = [line for line in (rules.splitlines() if isinstance(rules, str) else rules) if line.strip()]
    if len(lines) > MOST_RULES or any(len(line) > LONGEST_RULE for line in lines):
        raise invalid(f"it can have {MOST_RULES} rules of {LONGEST_RULE} characters. Put the rest in the page's text.")
    distinct = {rule_key(line): line for line in lines}.values()
    name = str(strategy or path.rpartition("/")[2].removesuffix(".md")).strip()
    return Playbook(path, name, tuple(read_rule(line, in_use) for line in distinct))
