"""Brokers of shares and options."""
