"""Whether a call tells of a trade or an exit that is already recorded."""
