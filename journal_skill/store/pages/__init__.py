"""Each kind of page, read from and written to markdown."""
