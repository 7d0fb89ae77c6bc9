"""What earlier pages and a told result show of a trade's multiplier and currency."""
