"""What earlier pages say of an instrument."""

from ...model.instruments.instrument import instrument
from ..table.record import Record


def stated_multiplier(record: Record, symbol: str, currency: str) -> float | None:
    """The one that all of a contract's pages state. Only this is sure enough to be written on another."""
    pages = record.pages[
        record.pages.contract.matches(instrument(symbol).name) & record.pages.currency.matches(currency)
    ]
    stated = set(pages.multiplier[pages.multiplier > 0].tolist())
    return stated.pop() if len(stated) == 1 else None


def share_currency(record: Record, symbol: str) -> str | None:
    """That of a share's trades in which a point was worth 1, if they agree."""
    pages = record.pages[record.pages.contract.matches(instrument(symbol).name) & (record.pages.multiplier == 1)]
    currencies = pages[pages.unquoted != 1].currency.names
    return currencies[0] if len(currencies) == 1 else None
