"""Keeping passwords, keys and other programs' settings out of the journal, whose history `share` pushes."""
