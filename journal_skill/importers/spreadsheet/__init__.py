"""A sheet that somebody keeps themselves, in no broker's layout."""
