"""Going through trades by hand, as the dashboard does: finding them, and writing on them."""
