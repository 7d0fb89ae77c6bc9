"""What followed a thesis: the price, and whether conviction has meant anything."""
