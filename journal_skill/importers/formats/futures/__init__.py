"""The platforms of futures brokers and prop firms."""
