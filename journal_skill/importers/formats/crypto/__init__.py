"""Coin exchanges."""
