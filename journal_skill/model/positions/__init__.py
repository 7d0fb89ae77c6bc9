"""A position is what the trader decided on: the legs of a spread, a roll, or an assignment and its shares."""
