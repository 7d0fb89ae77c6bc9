"""What is kept under journal/imports: the log of imports, and how sheets are read."""
