"""Statistics as pure numpy functions. The time is always an argument."""
