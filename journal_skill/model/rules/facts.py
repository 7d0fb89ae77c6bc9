"""The names that every journal's conditions can test. Any property of the user's own can be tested too."""

from collections.abc import Iterable

LABELS = ("symbol", "underlying", "strategy", "direction", "regime", "session", "agent", "account")
NUMBERS = ("price", "atr_d1", "rsi", "bollinger_position", "volatility", "confidence")


FROM_RECORD = (
    "trades_today",
    "losses_today",
    "pnl_today",
    "consecutive_losses",
    "consecutive_wins",
    "minutes_since_loss",
    "size_vs_usual",
    "drawdown_pct",
)
"""Numbers, as known just before the entry. `drawdown_pct` is a fraction, and `minutes_since_loss` is infinite
where there has been no loss."""

LABEL_FACTS = (*LABELS, "weekday")
NUMBER_FACTS = (*NUMBERS, "hour", *FROM_RECORD)
FACTS = (*LABEL_FACTS, *NUMBER_FACTS)

MAY_BE_OWN = ("underlying", "price", *FROM_RECORD)
"""A trade's page may use these names for something else, such as `underlying: 431.5` for a price."""

ALIASES = {"strategy_name": "strategy", "entry_price": "price", "atr": "atr_d1", "side": "direction", "day": "weekday"}


def usual_name(name: str) -> str:
    """The fact that an argument's name or a trader's shorthand stands for."""
    name = name.strip().lower().removeprefix("context_")
    return ALIASES.get(name, name)


def to_give(lacking: Iterable[str]) -> str:
    """What a trader supplies so that these facts are known."""
    given_as = {"size_vs_usual": "lot_size", "quantity": "lot_size", "drawdown_pct": "a starting equity"}
    return " and ".join(dict.fromkeys(given_as.get(name, name) for name in lacking))
