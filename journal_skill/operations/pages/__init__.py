"""Reading, writing and checking pages."""
