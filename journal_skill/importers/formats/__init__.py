"""One module for each format, with `identify(source) -> bool` and `extract(source) -> Statement`."""
