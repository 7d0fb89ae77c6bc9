"""What the trader believes, and what would prove it wrong."""
