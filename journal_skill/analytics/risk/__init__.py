"""Open risk, limits, and the advice before a trade."""
