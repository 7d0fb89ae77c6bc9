"""Files, git, and the index that is derived from them."""
