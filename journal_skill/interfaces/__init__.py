"""Translations between the outside and `Journal.call`. No logic of their own."""
