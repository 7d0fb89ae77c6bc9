"""Fetching bars. Each source has `bars(request)`, and what it gives is imported like any file of bars."""
