"""MetaTrader 4 and 5."""
