"""Playbooks, and the plan for a day."""
