"""Finding the past trades that bear on a setup."""
