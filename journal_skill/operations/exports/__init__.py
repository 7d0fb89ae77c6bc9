"""Trades as a file, for an accountant or another journal."""
