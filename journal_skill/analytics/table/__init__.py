"""The books: every trade as numpy columns, grouped into positions, with its money by date."""
