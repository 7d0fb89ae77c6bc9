"""A broker's cash ledger: a row for each trade, event and payment. A format says what its columns and actions mean."""
