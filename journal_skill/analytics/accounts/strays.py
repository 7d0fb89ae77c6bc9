"""Trades that no rules count, because a file names their account otherwise than the trader did."""

from collections.abc import Iterator, Sequence

from ...model.account import is_backtest, is_misspelling
from ...model.names import fold
from ..table.finances import Finances
from ..table.record import Record

MOST_NAMED = 5
WAY_OUT = 'If they are one account, call set_account(account="{}", rename="{}"). If not, give {} a starting_equity.'


def is_stray(finances: Finances, name: str) -> bool:
    """Whether nobody has set this account up, in a journal where others have rules."""
    page = finances.account(name)
    return bool(finances.ruled) and not is_backtest(name) and not (page and (page.rules or page.starting_equity))


def uncounted(finances: Finances, traded: Sequence[str]) -> Iterator[str]:
    """`traded` is the accounts that have trades."""
    strays, ruled = [name for name in traded if is_stray(finances, name)], [each.name for each in finances.ruled]
    pairs = [(stray, name) for name in ruled for stray in strays if _may_mean(stray, name)]
    yield from (_question(*pair) for pair in pairs[:MOST_NAMED])
    paired, in_use = {name for pair in pairs for name in pair}, set(map(fold, traded))
    strays = [name for name in strays if name not in paired][:MOST_NAMED]
    idle = [name for name in ruled if name not in paired and fold(name) not in in_use][:MOST_NAMED]
    if strays and idle:
        yield (
            f"No rules count the trades of {', '.join(strays)}, and there are no trades in {', '.join(idle)}. "
            "Where two of these are one account, call set_account on the first with rename."
        )


def lacks_its_trades(record: Record, traded: Sequence[str]) -> Iterator[str]:
    """Of an account with rules and no trades, whose room would seem untouched while they are under another name."""
    if len((record.timeless or record).trades) or not record.account:
        return
    for other in traded:
        if is_stray(record.finances, other) and _is_brokers_name(other, record.account):
            yield _question(other, record.account)


def _may_mean(stray: str, name: str) -> bool:
    return _is_brokers_name(stray, name) or is_misspelling(stray, name)


def _is_brokers_name(stray: str, name: str) -> bool:
    """As `Tradovate APEX-1` is of `APEX-1`."""
    return fold(stray).endswith(f" {fold(name)}")


def _question(stray: str, name: str) -> str:
    return f"The rules of {name} do not count the trades of {stray}. {WAY_OUT.format(stray, name, stray)}"
