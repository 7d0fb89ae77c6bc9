"""Bringing in files of trades."""
