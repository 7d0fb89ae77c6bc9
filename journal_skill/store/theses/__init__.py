"""Theses as their pages state them, today and in the past."""
