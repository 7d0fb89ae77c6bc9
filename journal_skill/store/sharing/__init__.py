"""One journal on many machines."""
