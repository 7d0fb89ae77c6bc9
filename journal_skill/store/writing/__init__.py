"""One crash-safe commit for each write."""
