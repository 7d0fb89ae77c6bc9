"""A journal of simulated trades, built through the public operations."""

from .story import Demo, build

__all__ = ["Demo", "build"]
