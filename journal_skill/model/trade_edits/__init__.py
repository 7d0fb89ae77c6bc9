"""The changes that can be made to a trade."""
