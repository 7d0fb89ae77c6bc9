"""Brokers' APIs, which are only ever read. What they return is saved as a statement and imported like any file.

Each provider is a module with `feeds(options)`.
"""

PROVIDERS = ("mt5", "binance", "bybit", "alpaca", "ibkr")
