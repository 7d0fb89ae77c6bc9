"""Loading the playbooks, and holding one against the trade in mind."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NotRequired, TypedDict

from ...model.errors import JournalError, invalid
from ...model.rules.playbook import Playbook, for_unnamed, of_strategy
from ...model.values import Value
from ...store.pages import playbook_page
from ...store.pages.page import parse
from ..context import Context

if TYPE_CHECKING:
    from ...analytics.risk.proposal import Proposal
    from ...analytics.risk.situation import Situation


class Checklist(TypedDict):
    broken: list[str]
    confirm: list[str]
    """Plain words, and conditions whose fact was not given."""
    notes: NotRequired[list[str]]


class WithChecklist(TypedDict, total=False):
    playbook: Checklist


class Reading(TypedDict):
    strategy: str
    checked: list[str]
    confirm: list[str]
    notes: list[str]


class WithReading(TypedDict, total=False):
    playbook: Reading


def playbooks(ctx: Context) -> tuple[Playbook, ...]:
    """One that cannot be read is named in the reply."""
    index, found = ctx.store.index, []
    pages = {page.path: page.properties for page in (*index.under(playbook_page.FOLDER), *index.of_type("playbook"))}
    if pages:
        ctx.unreadable |= index.problems(under=playbook_page.FOLDER)
    for path, properties in sorted(pages.items()):
        try:
            found += [_read(ctx, properties, path)] if playbook_page.is_playbook(properties, path) else []
        except JournalError as error:
            ctx.unreadable[path] = f"this playbook is not applied: {error.message}"
    return tuple(found)


def checklist(ctx: Context, situation: "Situation", proposal: "Proposal", stop: float | None) -> WithChecklist:
    if not (every := playbooks(ctx)):
        return {}
    strategy = proposal.setup.categories.get("strategy")
    books = of_strategy(every, strategy)
    rules = {rule.text: rule for book in books for rule in book.rules}.values()
    of_order = {name: value for name, value in (("quantity", proposal.size), ("stop_price", stop)) if value is not None}
    facts = {**of_order, **situation.facts(proposal, {rule.condition.field for rule in rules if rule.condition})}
    found: Checklist = {
        "broken": [rule.text for rule in rules if rule.is_kept(facts) is False],
        "confirm": [rule.text for rule in rules if rule.is_kept(facts) is None],
    }
    if notes := [*_which_applied(every, strategy), *notices(books)]:
        found["notes"] = notes
    return {"playbook": found}


def against_playbook(checked: WithChecklist) -> Iterator[str]:
    if "playbook" in checked and (broken := checked["playbook"]["broken"]):
        yield f"This breaks your playbook: {'; '.join(broken)}."


def how_read(ctx: Context, path: str, text: str) -> WithReading:
    """For the reply to a write, so that no rule is taken the wrong way in silence."""
    if not path.endswith(".md") or "playbook" not in f"{path} {text}".lower():
        return {}
    if not playbook_page.is_playbook(properties := parse(text).properties, path):
        return {}
    try:
        book = _read(ctx, properties, path)
    except JournalError as error:
        raise invalid(f"{path} would not be readable as a playbook: {error.message}") from None
    return {
        "playbook": {
            "strategy": book.strategy,
            "checked": [rule.text for rule in book.rules if rule.condition],
            "confirm": [rule.text for rule in book.rules if not rule.condition],
            "notes": list(notices([book])),
        }
    }


def notices(books: Iterable[Playbook]) -> Iterator[str]:
    for book in books:
        if not book.rules:
            yield f"The playbook of {book.strategy} has no rules. List them under `rules:` in its properties."
        yield from (rule.notice for rule in book.rules if rule.notice)


def on_unnamed(books: Sequence[Playbook], count: int) -> Iterator[str]:
    """What became of so many trades that name no strategy."""
    if count and (strategy := for_unnamed(books)):
        yield f"Trades with no strategy, judged by the playbook of {strategy} since it is the only one: {count}."
    elif count and not all(book.is_for_all for book in books):
        yield f"Trades with no strategy, which no strategy's playbook judges: {count}. Give them one with edit_trades."


def _which_applied(every: Sequence[Playbook], strategy: str | None) -> Iterator[str]:
    named = [book for book in every if not book.is_for_all]
    if not strategy and (only := for_unnamed(every)):
        yield f"No strategy was given, so this is the playbook of {only}."
    elif named and not of_strategy(named, strategy):
        others = ", ".join(book.strategy for book in named[:10])
        yield f"{f'{strategy} has no playbook' if strategy else 'Give strategy_name'}. There are playbooks of {others}."


def _read(ctx: Context, properties: Mapping[str, Value], path: str) -> Playbook:
    from ...analytics.playbooks.judging import OnTrades  # writing any other page needs no numpy

    return playbook_page.read(properties, path, OnTrades(ctx.everything()))
