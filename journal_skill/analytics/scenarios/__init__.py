"""What a rule would have done to the past, and what the next trades may bring."""
