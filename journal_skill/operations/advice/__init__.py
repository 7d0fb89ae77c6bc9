"""What the journal says before a trade."""
