"""Bars, and the hours in which their markets trade."""
