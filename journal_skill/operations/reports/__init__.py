"""Results, charts, lists and patterns."""
