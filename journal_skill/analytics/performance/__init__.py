"""What was made and lost."""
