"""Finding the recorded trade that a call tells again, so that it counts once."""
