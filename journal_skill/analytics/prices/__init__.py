"""What the market did: around each trade, since, and beside the account."""
