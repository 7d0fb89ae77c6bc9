"""Which thesis a trade rests on."""

import re
from collections.abc import Mapping, Sequence

from ...model.instruments.instrument import instrument
from ...model.names import fold, safe_name
from ...model.theses.thesis import has_ended
from ...model.trade import Trade
from ...model.values import Value
from ...store.index.index import Index
from ...store.theses.thesis_page import FOLDER, symbols_in

Theses = Mapping[str, Mapping[str, Value]]
"""Their properties, by path."""


def present(index: Index) -> Theses:
    return {path: properties for path, _, properties in (*index.under(FOLDER), *index.of_type("thesis"))}


def live_for(index: Index, symbol: str) -> str | None:
    """The symbol's live thesis, if it has just one."""
    found = live_about(present(index), symbol)
    return found[0] if len(found) == 1 else None


def live_about(theses: Theses, symbol: str) -> list[str]:
    """Those about the symbol itself, or else about its underlying or a contract on it."""
    live = {path: subjects(path, properties) for path, properties in theses.items() if not has_ended(properties)}
    spelled = fold(safe_name(symbol))
    exact = [path for path, names in live.items() if spelled in (fold(safe_name(name)) for name in names)]
    return exact or [path for path, names in live.items() if any(_related(symbol, name) for name in names)]


def is_about(path: str, properties: Mapping[str, Value], symbol: str) -> bool:
    spelled = fold(safe_name(symbol))
    return any(fold(safe_name(name)) == spelled or _related(symbol, name) for name in subjects(path, properties))


def bearing_on(index: Index, new: Sequence[Trade]) -> set[str]:
    """The pages that may later be asked for as the thesis at entry of these trades. The user's own notes are not
    among them, since the tools never commit those."""
    linked = {index.resolve(target_of(link)) for link in {trade.thesis for trade in new} if link}
    unlinked = any(trade.thesis is None and trade.source for trade in new)
    found = linked | {*present(index)} if unlinked else linked
    return {path for path in found if path and path.startswith("journal/")}


def target_of(link: str) -> str:
    return link.strip("[]").partition("|")[0].partition("#")[0]


def _related(one: str, other: str) -> bool:
    return instrument(one).answers_to(other) or instrument(other).answers_to(one)


def subjects(path: str, properties: Mapping[str, Value]) -> set[str]:
    """What a thesis may be about: its file's name, and the symbols or the ticker pages that it names."""
    names = [path.removesuffix(".md"), *symbols_in(properties)]
    return {*names[1:], *(re.sub(r".*/|\|.*|[][]", "", name) for name in names)} - {""}
