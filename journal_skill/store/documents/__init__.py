"""The text of sources that are not markdown. It is derived, and the source stays as it came."""
