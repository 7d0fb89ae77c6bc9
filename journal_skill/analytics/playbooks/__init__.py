"""The rules of playbooks and plans, held against the trades that were taken."""
