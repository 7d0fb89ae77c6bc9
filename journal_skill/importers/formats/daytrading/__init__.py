"""Day traders' brokers and charting platforms."""
