"""Bytes to tables, and cells to numbers, times and symbols."""
