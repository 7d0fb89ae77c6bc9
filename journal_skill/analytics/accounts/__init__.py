"""An account against its rules: floors, rooms, breaches, progress and odds."""
