"""Brokers' files and people's sheets, read into a `model.statement.Statement`. No I/O: they are given bytes."""
