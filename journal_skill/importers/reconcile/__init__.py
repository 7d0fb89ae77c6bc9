"""From a statement to trades: what it repeats, which fills belong together, and what the pages already say."""
