"""What a setup is expected to make, and the size that this allows."""
