"""The journal's git repository."""
