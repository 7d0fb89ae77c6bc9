"""Recording and changing trades."""
