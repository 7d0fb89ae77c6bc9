"""Finding out which files have changed, without looking at them all where that can be proved needless."""
