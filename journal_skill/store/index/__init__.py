"""The disposable SQLite index of the pages."""
