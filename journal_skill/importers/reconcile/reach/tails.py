"""The fills that a change can bear on: those of its symbol and account, since nothing was last held."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ....model.imports.imported import ImportLog, LoggedItem, counted
from ....model.imports.unread import Flat, Stream
from ....model.statement import Execution
from ..build_trades import stream_of
from ..fill_matching import flat_moments


class Tail(NamedTuple):
    entries: list[LoggedItem]
    """As they are logged."""
    resumed: bool
    """Whether earlier ones are left out."""


def tail(log: ImportLog, added: ImportLog, stream: Stream, since: float) -> Tail:
    """Enough to match the stream from that time on, without and with what is added, as all of it would be."""
    flat = log.unread.flat_before(stream, since)
    entries = _logged(log, stream, flat)
    if flat and _moments(entries, flat) is None:
        flat, entries = None, _logged(log, stream, None)
    moments = _moments(entries, flat) or []
    log.unread.remember_flat(stream, (moment for moment in moments if moment != flat))
    if flat := max((moment for moment in moments if moment.time < since), default=None):
        entries = _logged(log, stream, flat)
        if _moments(entries, flat) is not None and _moments(_changed(entries, added, stream), flat) is not None:
            return Tail(entries, resumed=True)
    return Tail(_logged(log, stream, None), resumed=False)


def _logged(log: ImportLog, stream: Stream, flat: Flat | None) -> list[LoggedItem]:
    log.load(keys := log.unread.in_stream(stream, flat.time if flat else -math.inf))
    return list(counted(log.in_order(keys)))


def _changed(entries: Iterable[LoggedItem], added: ImportLog, stream: Stream) -> list[LoggedItem]:
    now = {entry.key: entry for entry in entries} | added.entries
    return [entry for entry in counted(now.values()) if entry.key not in added.dropped and stream_of(entry) == stream]


def _moments(entries: list[LoggedItem], start: Flat | None) -> list[Flat] | None:
    """None if what came before `start` bears on these, or they on it. Fills in two currencies are matched apart."""
    currencies = {entry.item.currency for entry in entries if isinstance(entry.item, Execution)}
    currencies = (currencies | {start.currency if start else None}) - {None}
    if len(currencies) > 1 or (times := flat_moments(entries, resumed=start is not None)) is None:
        return None
    return [Flat(time, next(iter(currencies), None)) for time in times]
