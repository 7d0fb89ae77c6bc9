"""Setting up accounts, and showing where they stand."""
