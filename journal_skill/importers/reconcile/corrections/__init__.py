"""What a file changes in what earlier ones said: their accounts, their clocks and their rows."""
