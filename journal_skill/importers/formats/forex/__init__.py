"""Forex and CFD histories, other than MetaTrader's own."""
