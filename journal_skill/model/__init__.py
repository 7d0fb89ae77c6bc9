"""Frozen records and the rules that bind their fields. No I/O."""
