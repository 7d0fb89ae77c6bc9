"""Files of bars, as charting programs and exchanges save them."""
