"""Commands that only the shell has."""
