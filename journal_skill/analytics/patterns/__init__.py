"""Findings, habits and lessons."""
